import picocolors from "picocolors";
import { expect, test } from "vitest";
import { unknownName } from "../../src/domain/unknown-name.js";
import { describeEvent } from "../../src/report/events.js";
import { table } from "../../src/report/terminal.js";

test("in a narrow terminal, the figures go on in a second table and the names stay whole", () => {
  const figures = ["pass@1", "95% interval", "$/solve"].map((title) => ({ title, align: "right" }));
  const rows = [["claude-code:claude-opus-5", "50.0%", "12% to 88%", "$1.20"]];
  const at = (width) =>
    table([{ title: "agent" }, ...figures], rows, { width, colors: picocolors.createColors(false) });
  expect(at(56).split("\n")).toHaveLength(2);
  expect(at(50).split("\n")).toEqual([
    "agent                      pass@1  95% interval",
    "claude-code:claude-opus-5   50.0%    12% to 88%",
    "",
    "agent                      $/solve",
    "claude-code:claude-opus-5    $1.20",
  ]);
});

test("two swapped letters suggest the word that was meant", () => {
  expect(unknownName("command", "rnu", ["arena", "run"]).next).toMatch(/^Did you mean "run"/);
});

test("a commit's title gives way, so that its verdict fits on one line", () => {
  const event = { type: "commit-accepted", commit: "a".repeat(40), title: "long ".repeat(30), failToPass: 1 };
  const line = describeEvent(event, { width: 60, colors: picocolors.createColors(false) });
  expect(line).toBe("task      aaaaaaaaaa long long long long lo… (1 test to fix)");
});

test("a task that no test grades is announced as one for people", () => {
  const event = { type: "commit-accepted", commit: "a".repeat(40), title: "Add a helper", failToPass: 0 };
  const line = describeEvent(event, { width: 80, colors: picocolors.createColors(false) });
  expect(line).toBe("task      aaaaaaaaaa Add a helper (for people to grade)");
});
