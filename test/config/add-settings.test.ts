import { expect, test } from "vitest";
import { parse } from "yaml";
import { addSettings } from "../../src/config/add-settings.js";

const EXTRA = { test: "rake test", env: { MODE: "theirs", PORT: "1" } };

test.each([
  ["", {}],
  ["# Only a comment", {}],
  ["worth:    20 # dollars\r\n", { worth: 20 }],
])("settings are added below what is there, which keeps its bytes: %j", (text, own) => {
  const added = addSettings(text, EXTRA, "Found");
  expect([added.startsWith(text), parse(added)]).toEqual([true, { ...own, ...EXTRA }]);
});

test.each([
  "# Ours\ntest: make check # slow\nenv:\n  MODE: ours # careful\n",
  '# Ours\n{ "test": "make check", "env": { "MODE": "ours" } }\n',
  "test: make check\nenv: { MODE: ours }\n...\n",
])("a user's values and comments win: %j", (text) => {
  const added = addSettings(text, EXTRA, "Found");
  expect(parse(added)).toEqual({ test: "make check", env: { MODE: "ours", PORT: "1" } });
  for (const comment of text.match(/# \w+/g) ?? []) expect(added).toContain(comment);
});

test("a key with nothing after it is filled", () => {
  expect(parse(addSettings("env:\n  # MODE: off\n", EXTRA, "Found"))).toEqual(EXTRA);
});
