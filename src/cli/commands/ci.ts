import type { Command } from "commander";
import type { CiOptions } from "../../app/ci.js";
import { count } from "../flag-values.js";
import { converse } from "../perform.js";

const EXAMPLES = `
It works in GitHub Actions and GitLab CI. The store is encrypted with MERGERATE_STORE_KEY, and kept in a ref of the
repository. The exit status is the command's.

Examples:
  mergerate ci --issue 12 -- update --budget 50 --yes
  mergerate ci -- gate --baseline current --candidate next --margin 15 --budget 100 --yes`;

export function registerCi(program: Command): void {
  program
    .command("ci")
    .description("run update, gate or report in a CI job, keeping the store and one comment")
    .argument("<command...>", "the command and its flags, after --")
    .option("--issue <number>", "the issue that holds the comment, outside a pull or merge request", count)
    .option("--name <name>", "tell several stores in one repository apart (default: store)")
    .option("--minutes <n>", "interrupt the command after so long, to save before the job is ended", count)
    .addHelpText("after", EXAMPLES)
    .action((words: string[], flags: Omit<CiOptions, "command">, self: Command) =>
      converse(self, async (common) => {
        const { ci } = await import("../../app/ci.js");
        const command = self.optsWithGlobals().yes ? [...words, "--yes"] : words;
        const result = await ci({ ...common, ...flags, command });
        const kept = result.ref ? `The store is kept in ${result.ref}. ` : "";
        const comment = result.commented
          ? "The comment is up to date."
          : "No comment was written: --issue names an issue for it.";
        return { json: result, text: () => kept + comment, exitCode: result.exitCode };
      }),
    );
}
