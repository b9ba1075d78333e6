import type { Command } from "commander";
import type { InitOptions } from "../../app/init.js";
import { perform } from "../perform.js";

const EXAMPLES = `
Examples:
  mergerate init
  mergerate init --model claude-sonnet-5-6 --yes

It needs no key unless detection fails, and asks before it calls a model or writes a file.`;

export function registerInit(program: Command): void {
  program
    .command("init")
    .description("show how the tests are run, prove it on a commit, and find the settings that are missing")
    .option("--model <name>", "the model to ask where detection fails (default: one whose key is set)")
    .option("--no-model", "never ask a model")
    .addHelpText("after", EXAMPLES)
    .action((flags: InitOptions, command: Command) =>
      perform(command, async (common) => {
        const { init } = await import("../../app/init.js");
        const { initText } = await import("../../report/init.js");
        const result = await init({ ...common, ...flags });
        return {
          json: result,
          text: (terminal) => initText(result, terminal),
          exitCode: result.proof ? 0 : 1,
        };
      }),
    );
}
