import type { Command } from "commander";
import type { RegradeOptions } from "../../app/regrade.js";
import { count } from "../flag-values.js";
import { perform } from "../perform.js";

const EXAMPLES = `
Examples:
  mergerate regrade   after an upgrade; \`run\` does the same for its own tasks`;

export function registerRegrade(program: Command): void {
  program
    .command("regrade")
    .description("grade stored patches under today's rules, with no model call")
    .option("--parallel <n>", "patches at once (default: as cores and memory allow)", count)
    .option("--redis <url>", "have the workers on this Redis grade them")
    .addHelpText("after", EXAMPLES)
    .action((flags: RegradeOptions, command: Command) =>
      perform(command, async (common) => {
        const { regrade } = await import("../../app/regrade.js");
        const { describeRegraded } = await import("../../trials/regrade.js");
        const { printable } = await import("../../report/terminal.js");
        const result = await regrade({ ...flags, ...common });
        const { regraded } = result;
        const text = regraded.length > 0 ? describeRegraded(regraded) : "Every grade is up to date.";
        const exitCode = regraded.some(({ outcome }) => outcome === "error") ? 1 : 0;
        return { json: result, text: () => printable(text), exitCode };
      }),
    );
}
