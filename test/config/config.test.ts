import { truncateSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { loadConfig } from "../../src/config/load.js";
import { InputError } from "../../src/domain/errors.js";
import { expectRefusal } from "../support/capped.js";
import { temporaryFolder, writeFiles } from "../support/folders.js";
import { testRepository } from "../support/repository.js";

async function load(files, file) {
  await using folder = temporaryFolder();
  writeFiles(folder.path, files);
  const sources = { root: join(folder.path, "repo"), env: { HOME: folder.path } };
  return await loadConfig({ ...sources, file: file && join(folder.path, file) });
}

test("no file, an empty file and an empty key all give the defaults", async () => {
  const defaults = await load({});
  expect(defaults.caps.steps).toBeGreaterThan(0);
  expect(await load({ "repo/mergerate.yaml": "" })).toEqual(defaults);
  expect(await load({ "repo/mergerate.yaml": "\ufeffagents:\r\n  # none yet\r\n" })).toEqual(defaults);
});

test("the repository's agents join the user's own", async () => {
  const config = await load({
    ".config/mergerate/config.yaml": "agents: { mine: { command: a } }\nlimits: { memoryMb: 99 }",
    "repo/mergerate.yaml": "agents: { ours: { command: b } }",
  });
  expect(Object.keys(config.agents)).toEqual(["mine", "ours"]);
  expect(config.limits.memoryMb).toBe(99);
});

test("a file in the repository cannot grant anything of the host, even through --config", async () => {
  const limits = "limits: { memoryMb: 99 }";
  await expect(load({ "repo/mergerate.yaml": limits })).rejects.toThrow(
    "no file in the repository may set it",
  );
  await expect(load({ "repo/ci/m.yaml": limits }, "repo/ci/m.yaml")).rejects.toThrow(
    "no file in the repository",
  );
  expect((await load({ "own.yaml": limits }, "own.yaml")).limits.memoryMb).toBe(99);
});

test.each([
  ["agents: [unclosed", /Cannot read .*mergerate\.yaml/],
  ["agnets: {}", /unknown setting "agnets"/],
  ["agents: { a: { modle: x } }", /unknown setting "agents.a.modle"/],
  ["caps: { usd: lots }", /caps.usd is "lots"/],
  ["- a list", /the file is \[ 'a list' \]/],
  ["caps:\n\tusd: 2", /line 2: Tabs are not allowed/],
  ["caps:\n  usd:\u00a02", /line 2 has a no-break space/],
  ["caps: &self { usd: *self }", /caps.usd is .*Circular/],
  ["caps: *absent", /Unresolved alias/],
])("a broken file is explained: %s", async (text, message) => {
  await expect(load({ "repo/mergerate.yaml": text })).rejects.toThrow(message);
});

test.each([
  ["agents: { a: { modle: x } }", 'Did you mean "model"?'],
  ["caps: { UDS: 1 }", "steps, usd, seconds"],
  ["agents: { a: { flags: [--turns, 30] } }", "Put it in quotation marks."],
  ["public: yes", "Write true or false."],
])("the mend is named: %s", async (text, next) => {
  await expect(load({ "repo/mergerate.yaml": text })).rejects.toMatchObject({
    next: expect.stringContaining(next),
  });
});

test("a file that is no YAML is not quoted, since it may hold a key", async () => {
  const error = await load({ "repo/mergerate.yaml": "env: { KEY: sk-planted" }).catch((thrown) => thrown);
  expect(error.message).toMatch(/line 1/);
  expect(error.message).not.toContain("sk-planted");
});

test("of two files, neither is passed over unseen", async () => {
  await expect(load({ "repo/mergerate.yaml": "", "repo/mergerate.yml": "" })).rejects.toThrow(
    "There is both",
  );
});

test("variables keep their digits, in any encoding and with any line endings", () => {
  const value = fc.oneof(
    fc.stringMatching(/^\d{1,25}(\.\d{1,3})?$/),
    fc.constantFrom("1e3", "0x1F", "True", "café"),
  );
  const saving = [fc.constantFrom("\n", "\r\n", "\r"), fc.constantFrom("utf8", "utf16le")];
  return fc.assert(
    fc.asyncProperty(value, ...saving, async (text, newline, encoding) => {
      const file = Buffer.from(["\ufeff# Ours", "env:", `  VALUE: ${text}`].join(newline), encoding);
      expect((await load({ "repo/mergerate.yaml": file })).env).toEqual({ VALUE: text });
    }),
    { seed: 1, numRuns: 40 },
  );
});

test("any text is a configuration or an input error", () => {
  const unit = fc.constantFrom(
    ...'\n :-[]{},1"!?',
    "env: ",
    "caps: ",
    "agents: ",
    "&a ",
    "*a",
    "<<: ",
    "__proto__: ",
  );
  return fc.assert(
    fc.asyncProperty(fc.string({ unit }), (text) =>
      load({ "repo/mergerate.yaml": text }).then(
        (config) => void expect(config.caps.steps).toBeGreaterThan(0),
        (error) => void expect(error).toBeInstanceOf(InputError),
      ),
    ),
    { seed: 1, numRuns: 150 },
  );
});

test("a huge file and a flood of aliases are refused", async () => {
  await using repo = testRepository();
  repo.commit("Start", { "mergerate.yaml": "" });
  truncateSync(join(repo.path, "mergerate.yaml"), 2 ** 33);
  await expectRefusal(repo, ["tasks"], "more than 256 KB");
  const levels = Array.from({ length: 30 }, (_, at) => `k${at + 1}: &k${at + 1} [*k${at}, *k${at}]`);
  writeFiles(repo.path, { "mergerate.yaml": ["k0: &k0 [x]", ...levels].join("\n") });
  await expectRefusal(repo, ["tasks"], "Excessive alias count");
});
