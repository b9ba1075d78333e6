import fc from "fast-check";
import { expect, test } from "vitest";
import { analyse } from "../../src/report/findings.js";
import { withCommands } from "../../src/report/outline.js";
import { taskList } from "../../src/report/render/csv.js";

test("cutting the commands out of a sentence loses nothing, and no command holds markup", () => {
  const piece = fc.oneof(fc.string(), fc.constantFrom("`", "`run --race`", "``", "<b>", "\n"));
  const quoted = (command) => {
    expect(command).toMatch(/^[\w .:-]+$/);
    return `\`${command}\``;
  };
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const sentence = pieces.join("");
      expect(withCommands(sentence, (words) => words, quoted).join("")).toBe(sentence);
    }),
    { seed: 1 },
  );
});

test("in the list of tasks, an id of several lines is no formula", () => {
  const observations = [{ system: "a", task: "=1+\n1", attempt: 1, resolved: true }];
  expect(taskList(analyse({ systems: [], tasks: [], observations }))).toContain(`"'=1+\n1"`);
});
