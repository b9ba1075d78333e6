import type { Step, Suite } from "../domain/recipe.js";
import { quoted } from "./shell.js";
import type { TestRunner } from "./toolchain.js";

const REPORT = '"$MERGERATE_REPORTS/check"';

/** Reads a step that runs no tests as one test, which passes when the step does. */
export const check: TestRunner = {
  name: "check",
  parse: (reports, { cwd }) =>
    reports.map(({ text }) => {
      const [code, ...name] = text.trimEnd().split("\n");
      return {
        id: `${cwd === "." ? "step" : `step in ${cwd}`} > ${name.join(" ")}`,
        status: code === "0" ? "passed" : "failed",
      };
    }),
};

export function isCheck({ runner }: Suite): boolean {
  return runner === check.name;
}

/** A step of the project's test command that is no test runner and no linter, such as a type check. */
export function checkOf({ command, cwd }: Step, name = command): Suite {
  return {
    runner: check.name,
    cwd,
    command: `(\n${command}\n)\nstatus=$?; printf '%s\\n' $status ${quoted(name)} > ${REPORT}; exit $status`,
  };
}
