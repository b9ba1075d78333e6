import type { Command } from "commander";
import type { CommonOptions } from "../../project/context.js";
import { count, dollars } from "../flag-values.js";
import { converse } from "../perform.js";
import type { CommandWork } from "../run-in-terminal.js";

interface Flags {
  agent?: string[];
  budget?: number;
  limit?: number;
}

const EXAMPLES = `
Examples:
  mergerate                                      asks at most three questions
  mergerate --agent claude-code codex --budget 30 --yes`;

export function registerCompare(program: Command): void {
  program
    .command("compare", { isDefault: true })
    .description("check, mine, plan, run and report; this is what plain `mergerate` does")
    .option("--agent <name...>", "the agents (default: those configured, or two that are installed)")
    .option("--budget <usd>", "the most that the trials may cost (default: twice the likely cost)", dollars)
    .option("--limit <n>", "how many fair tasks to mine and run (default: 20)", count)
    .addHelpText("after", EXAMPLES)
    .action(({ agent, ...flags }: Flags, command: Command) =>
      converse(command, async (common) => {
        const { compare } = await import("../../app/compare.js");
        const { comparisonText } = await import("../../report/comparison.js");
        const { canAsk } = await import("../approve.js");
        const { terminalQuestions } = await import("../questions.js");
        const ask = canAsk() && !command.optsWithGlobals().yes ? terminalQuestions : undefined;
        const { NoKey } = await import("../../running/offer.js");
        const result = await compare({ ...common, ...flags, agents: agent, ask }).catch((error: unknown) => {
          if (ask && error instanceof NoKey) return error;
          throw error;
        });
        if (result instanceof NoKey) return await offerHandout(result, common, flags.limit);
        const exitCode = result.report && result.run?.stopped?.reason !== "errors" ? 0 : 1;
        return { json: result, text: (terminal) => comparisonText(result, terminal), exitCode };
      }),
    );
}

async function offerHandout(
  noKey: Error,
  common: CommonOptions,
  limit: number | undefined,
): ReturnType<CommandWork> {
  const { askForHandout } = await import("../questions.js");
  const terms = await askForHandout(noKey.message);
  if (!terms) throw noKey;
  const { DEFAULT_TASKS } = await import("../../app/compare.js");
  const { mine } = await import("../../app/mine.js");
  const { handout } = await import("../../app/handout.js");
  const { handoutText } = await import("../../report/handout.js");
  await mine({ ...common, limit: limit ?? DEFAULT_TASKS });
  const json = await handout({ ...common, ...terms });
  return { json, text: () => handoutText(json) };
}
