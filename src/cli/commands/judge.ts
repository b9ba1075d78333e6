import type { Command } from "commander";
import type { JudgeOptions } from "../../app/judge.js";
import { count } from "../flag-values.js";
import { perform } from "../perform.js";

const EXAMPLES = `
Examples:
  mergerate judge --model claude-sonnet-5-6   then \`mergerate review\` needs fewer patches
  mergerate judge --model ollama/qwen3`;

export function registerJudge(program: Command): void {
  program
    .command("judge")
    .description("have a model sort the patches, so that people need to review fewer")
    .requiredOption("--model <model>", "MODEL or PROVIDER/MODEL")
    .option("--request <variant>", "judge the patches written for this variant (default: original)")
    .option("--retry", "ask again where the stored reply was no good")
    .option("--parallel <n>", "model calls at once (default: 4)", count)
    .addHelpText("after", EXAMPLES)
    .action((flags: JudgeOptions, command: Command) =>
      perform(command, async (common) => {
        const { judge } = await import("../../app/judge.js");
        const { judgeText } = await import("../../report/judge.js");
        const json = await judge({ ...common, ...flags });
        const exitCode = json.patches.some(({ verdict }) => verdict) ? 0 : 1;
        return { json, text: (terminal) => judgeText(json, terminal), exitCode };
      }),
    );
}
