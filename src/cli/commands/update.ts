import type { Command } from "commander";
import type { UpdateOptions } from "../../app/update/update.js";
import { count, dollars } from "../flag-values.js";
import { perform } from "../perform.js";

type Flags = Omit<UpdateOptions, "agents"> & { agent?: string[] };

/** 1 and 2 mean that it could not run, and 3 and 4 are the gate's. */
const PICK_CHANGED = 5;

const EXAMPLES = `
Examples:
  mergerate update --budget 25 --markdown update.md --yes
  mergerate update --agent codex:gpt-6.2-sol     a new release against the pick

Exit status: 0 the pick stands, ${PICK_CHANGED} the pick changed.`;

export function registerUpdate(program: Command): void {
  program
    .command("update")
    .description("mine and run what is new, and say what changed; made for a schedule")
    .option("--agent <name...>", "the agents to run (default: those configured)")
    .option("--budget <usd>", "the most that this update may cost", dollars)
    .option(
      "--limit <n>",
      "the most new tasks to mine in each repository (default: all, and 50 at first)",
      count,
    )
    .option("--markdown <file>", "write what changed and the report, for a comment")
    .option("--html <file>", "write the report's page, with the history")
    .option("--parallel <n>", "commits or trials at once (default: as cores and memory allow)", count)
    .option("--redis <url>", "have the workers on this Redis do the work")
    .addHelpText("after", EXAMPLES)
    .action(({ agent, ...flags }: Flags, command: Command) =>
      perform(command, async (common) => {
        const { update } = await import("../../app/update/update.js");
        const { updateOutline } = await import("../../report/update.js");
        const { outlineText } = await import("../../report/render/text.js");
        const result = await update({ ...common, ...flags, agents: agent });
        const exitCode = result.stopped?.reason === "errors" ? 1 : Number(result.pickChanged) * PICK_CHANGED;
        return { json: result, text: (terminal) => outlineText(updateOutline(result), terminal), exitCode };
      }),
    );
}
