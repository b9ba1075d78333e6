import { Parser, type Result } from "tap-parser";
import type { TestCase } from "../toolchain.js";

type TapEvent = [name: string, data: unknown];

/**
 * The tests in a TAP stream, each named by its enclosing subtests. With `leaves: "assertions"`, the points inside
 * a subtest are its assertions, whose names say little, and the subtest stands for them.
 */
export function parseTap(text: string, leaves: "tests" | "assertions" = "tests"): TestCase[] {
  return casesOf(Parser.parse(text) as TapEvent[], [], leaves);
}

function casesOf(events: TapEvent[], parents: string[], leaves: "tests" | "assertions"): TestCase[] {
  const cases: TestCase[] = [];
  let subtest: TapEvent[] | undefined;
  for (const [name, data] of events) {
    if (name === "child") subtest = data as TapEvent[];
    if (name !== "assert") continue;
    const point = data as Result;
    const path = [...parents, point.name || `test ${point.id}`];
    if (subtest) cases.push(...casesOf(subtest, path, leaves));
    const isAssertion = leaves === "assertions" && parents.length > 0 && !subtest && !point.skip;
    if (!isAssertion) cases.push({ id: path.join(" > "), status: statusOf(point) });
    subtest = undefined;
  }
  return cases;
}

function statusOf(point: Result): TestCase["status"] {
  if (point.skip || point.todo) return "skipped";
  return point.ok ? "passed" : "failed";
}
