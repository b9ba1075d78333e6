import type { Command } from "commander";
import { count, dollars } from "../flag-values.js";
import { converse } from "../perform.js";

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
        const result = await compare({ ...common, ...flags, agents: agent, ask });
        const exitCode = result.report && result.run?.stopped?.reason !== "errors" ? 0 : 1;
        return { json: result, text: (terminal) => comparisonText(result, terminal), exitCode };
      }),
    );
}
