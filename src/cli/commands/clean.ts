import type { Command } from "commander";
import type { CleanOptions } from "../../app/clean.js";
import { count } from "../flag-values.js";
import { perform } from "../perform.js";

const EXAMPLES = `
Examples:
  mergerate clean
  mergerate clean --older-than 14 --dry-run`;

export function registerClean(program: Command): void {
  program
    .command("clean")
    .description("empty the cache of installs and downloads; tasks and trials stay")
    .option("--older-than <days>", "only environments that have not been used for this many days", count)
    .option("--dry-run", "say what would be removed")
    .addHelpText("after", EXAMPLES)
    .action((flags: CleanOptions, command: Command) =>
      perform(command, async (common) => {
        const { clean } = await import("../../app/clean.js");
        const { cleaningText } = await import("../../report/mining/clean.js");
        const result = await clean({ ...common, ...flags });
        return { json: result, text: () => cleaningText(result) };
      }),
    );
}
