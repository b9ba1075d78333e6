import type { Command } from "commander";
import type { GateOptions } from "../../app/gate.js";
import { readOptionsOf, withReadFlags } from "../file-flags.js";
import { count, dollars, points } from "../flag-values.js";
import { perform } from "../perform.js";

/** 1 and 2 are taken: the gate itself could not run. */
const EXIT_CODES = { pass: 0, fail: 3, undecided: 4 };

const EXAMPLES = `
Examples:
  mergerate gate --baseline current --candidate next --margin 10 --markdown gate.md
  mergerate gate results.csv --baseline v1 --candidate v2 --margin 5

Exit status: ${EXIT_CODES.pass} pass, ${EXIT_CODES.fail} fail, ${EXIT_CODES.undecided} undecided.`;

export function registerGate(program: Command): void {
  const command = program
    .command("gate")
    .description("check that a candidate loses no more than a margin against a stored baseline")
    .argument("[source...]", "files of results to compare, in place of this repository's trials")
    .requiredOption("--baseline <name>", "an agent with stored trials, as `report` names it")
    .requiredOption("--candidate <name>", "the agent to run on the baseline's tasks")
    .requiredOption("--margin <points>", "the largest loss in pass rate that you accept", points)
    .option("--markdown <file>", "write the verdict for a pull request")
    .option("--no-run", "compare the stored trials, and run no agent")
    .option("--request <variant>", "the variant of the request (default: original)")
    .option("--attempts <n>", "attempts at each task (default: as many as the baseline had)", count)
    .option("--budget <usd>", "the most that the candidate's trials may cost", dollars)
    .option("--parallel <n>", "trials at once (default: as cores and memory allow)", count)
    .option("--redis <url>", "have the workers on this Redis run the trials")
    .addHelpText("after", EXAMPLES);
  withReadFlags(command).action((sources: string[], flags: GateOptions) =>
    perform(command, async (common) => {
      const { gate } = await import("../../app/gate.js");
      const { gateOutline } = await import("../../report/gate.js");
      const { outlineText } = await import("../../report/render/text.js");
      const result = await gate({ ...common, ...flags, ...readOptionsOf(command), sources });
      return {
        json: result,
        text: (terminal) => outlineText(gateOutline(result), terminal),
        exitCode: EXIT_CODES[result.verdict],
      };
    }),
  );
}
