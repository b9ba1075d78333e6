import type { Command } from "commander";
import { commandNamed } from "../mistyped.js";
import { perform } from "../perform.js";

const COMPLETION_EXAMPLES = `
Examples:
  source <(mergerate complete bash)     in ~/.bashrc
  source <(mergerate complete zsh)      in ~/.zshrc
  mergerate complete fish | source      in config.fish`;

const SCHEMA_EXAMPLES = `
Examples:
  mergerate schema > mergerate.schema.json

Then make this the first line of mergerate.yaml:
  # yaml-language-server: $schema=mergerate.schema.json`;

const HELP_EXAMPLES = `
Examples:
  mergerate help tasks show`;

export function registerSchema(program: Command): void {
  program
    .command("schema")
    .description("print the JSON Schema of mergerate.yaml, for your editor")
    .option("--own", "that of your own configuration file, which may also hold keys and grants")
    .addHelpText("after", SCHEMA_EXAMPLES)
    .action(({ own }: { own?: boolean }, command: Command) =>
      perform(command, async () => {
        const { jsonSchema } = await import("../../config/json-schema.js");
        const json = jsonSchema(own ? "own" : "repository");
        return { json, text: () => JSON.stringify(json, null, 2) };
      }),
    );
}

export function registerComplete(program: Command): void {
  program
    .command("complete")
    .description("print shell completions for bash, zsh, fish or powershell")
    .usage("<shell>")
    .argument("[word...]")
    .addHelpText("after", COMPLETION_EXAMPLES)
    .action(async (words: string[]) => {
      // The script calls back with `complete -- WORDS`.
      if (process.argv.includes("--")) {
        const { answerShell } = await import("../completion/suggestions.js");
        await answerShell(words, program);
      } else {
        const { printScript } = await import("../completion/scripts.js");
        printScript(words.join(" "));
      }
    });
}

export function registerHelp(program: Command): void {
  program
    .command("help")
    .description("show a command's flags and examples")
    .argument("[command...]")
    .addHelpText("after", HELP_EXAMPLES)
    .action(async (words: string[]) => (await commandNamed(words, program)).outputHelp());
}
