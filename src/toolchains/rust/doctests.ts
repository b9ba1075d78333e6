import type { Suite } from "../../domain/recipe.js";
import { statedCalls } from "../stated-calls.js";
import { type Table, valueAt } from "../toml.js";
import type { Change, TestCase, TestRunner } from "../toolchain.js";

const RESULT = /^test (.+?) ?\(line \d+\).* \.\.\. (ok|FAILED|ignored)/gm;
const STATUSES: Record<string, TestCase["status"]> = { ok: "passed", FAILED: "failed" };
const REPORT = '"$MERGERATE_REPORTS/doctests"';

/** A documentation test is named without its line, which any edit above it moves. */
export const doctest: TestRunner = {
  name: "doctest",
  parse: (reports, { cwd }) =>
    reports.flatMap(({ text }) =>
      [...text.matchAll(RESULT)].map(([, name = "", result = ""]) => ({
        id: `${cwd === "." ? "doctests" : `doctests in ${cwd}`} > ${name.replace(/ -$/, "")}`,
        status: STATUSES[result] ?? "skipped",
        generated: true,
      })),
    ),
};

/** Where the manifest turns them off, they run only if CI asks for them. */
export function runsDoctests(change: Change, crate: string, manifest: Table): boolean {
  const isAsked = statedCalls(change, /^cargo\b/, crate).some(({ words }) => words.includes("--doc"));
  return isAsked || valueAt(manifest, "lib", "doctest") !== false;
}

export function doctestsOf(crate: string): Suite {
  const command = `cargo test --offline --no-fail-fast --doc > ${REPORT}; status=$?; grep -v ' ok$' ${REPORT}; exit $status`;
  return { runner: doctest.name, command, cwd: crate };
}
