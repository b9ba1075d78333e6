import { describe, expect, test } from "vitest";
import { tally, withFairNames } from "../../src/mining/validation/tally.js";
import { readTestNames } from "../../src/mining/validation/test-names.js";
import { snapshotOf } from "../support/changes.js";

const year = new Date().getUTCFullYear();
const dependencies = ["javascript", "python", "go", "rust", "jvm"].map((toolchain) => ({ toolchain }));
const files = {
  "test/dates.test.js": `// Copyright ${year}\nit("counts ${year} as a year"); each(["2001-02-03", "Monday", 2048]); it("empty name")`,
  "tests/test_dates.py": "def test_leap(year): check([1996, 2000])\ndef test_module(name): pass",
  "dates_test.go": 'func TestParse(t *testing.T) { t.Run("leap day 2024", f); t.Run("blank line", f) }',
  "src/lib.rs": "#[test] fn issue_2019() {}",
  "src/test/java/DatesTest.java": "class DatesTest { void parses(String text) {} }",
  "test/other.test.js": "const born = 2008;",
  "src/plus.js": "/** Sums two numbers. */ function blank_line() {}",
  "src/main/java/Spaces.java": "class Spaces {}",
};
const task = { recipe: { dependencies, testPaths: [] }, testFiles: [], fixFiles: ["src/plus.js"] };
const names = await readTestNames(task, snapshotOf(files));

describe("a name", () => {
  test.each([
    `test/dates.test.js > is valid in ${year}`,
    `test/dates.test.js > due ${year + 1}-01-30 > is open`,
    "test/dates.test.js > born in 2008",
    "test/dates.test.js > opens on Thursday",
    "test/dates.test.js > at 1798675200000",
    "test/dates.test.js > at 23:05",
    "test/dates.test.js > on 12/31/26",
    `tests.test_dates > test_leap[${year + 5}]`,
    `example.invalid/dates > TestParse/until_${year}1231`,
    `DatesTest > parses(String)[31.12.${year}]`,
  ])("moves with the clock: %s", (id) => expect(names.movesWithClock(id)).toBe(true));

  test.each([
    `test/dates.test.js > counts ${year} as a year`,
    "test/dates.test.js > parses 2001-02-03",
    "test/dates.test.js > opens on Monday",
    "test/dates.test.js > holds 2048 bytes",
    "tests.test_dates > test_leap[1996]",
    "example.invalid/dates > TestParse/leap_day_2024",
    "dates > dates > tests::issue_2019",
  ])("is fixed by the tests: %s", (id) => expect(names.movesWithClock(id)).toBe(false));

  test.each([
    ["test/dates.test.js > plus.js loads", true],
    ["test/dates.test.js > Sums two numbers.", true],
    ["tests.test_dates > test_module[plus]", true],
    ["example.invalid/dates > TestParse/plus.js", true],
    ["DatesTest > parses(String)[Spaces]", true],
    ["DatesTest > parses(String)[2]", false],
    ["example.invalid/dates > TestParse/blank_line", false],
    ["test/dates.test.js > empty name", false],
  ])("comes from the product or not: %s", (id, expected) => expect(names.isGenerated(id)).toBe(expected));
});

test.each([
  ["did not exist without the fix", { "a > test_n[1]": "passed" }, []],
  ["was hidden by a crash", { "a > test_n[1]": "failed" }, ["a > test_n[2]"]],
  ["was hidden by an error in loading", {}, ["a > test_n[2]"]],
])("a numbered case that %s", (_, before, deciding) => {
  const withoutFix = new Map(Object.entries(before));
  const found = tally([withoutFix], [new Map([["a > test_n[2]", "passed"]])]);
  expect(withFairNames(found, { withFix: [], withoutFix }, names).revealed).toEqual(deciding);
});
