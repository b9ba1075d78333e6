import type { Command } from "commander";
import type { MineOptions } from "../../mining/mine-member.js";
import { count, repeated } from "../flag-values.js";
import { perform } from "../perform.js";

const EXAMPLES = `
Examples:
  mergerate mine
  mergerate mine --limit 100 --path packages/api
  mergerate mine --tickets export.csv
  mergerate mine v2.0..main 3f2a9c1`;

export function registerMine(program: Command): void {
  program
    .command("mine")
    .description("turn the repository's history into tasks")
    .argument("[rev...]", "commits or ranges to try; the default is the history of HEAD, newest first")
    .option("--limit <n>", "stop at this many valid tasks (default: 50, and none with REV or --since)", count)
    .option("--since <date>", 'only commits since a date, such as 2025-01-31 or "6 months"')
    .option("--path <path>", "only fixes under this folder; may be repeated", repeated)
    .option(
      "--tickets <file>",
      "take requests from a Jira or Linear export, by the key in the commit or branch",
    )
    .option(
      "--issues",
      "take requests from the issues that commits closed, on GitHub or GitLab; needs a token",
    )
    .option("--review-only", "mine changes without tests, and open tickets, as tasks that people grade")
    .option("--retry", "try rejected commits again")
    .option("--parallel <n>", "commits to validate at once (default: by cores and memory)", count)
    .option("--redis <url>", "have the workers on this Redis validate the commits")
    .addHelpText("after", EXAMPLES)
    .action((revisions: string[], { path, ...flags }: MineOptions & { path?: string[] }, command: Command) =>
      perform(command, async (common) => {
        const { mine } = await import("../../app/mine.js");
        const { miningText } = await import("../../report/mining/mine.js");
        const { lostEverything } = await import("../../mining/summary.js");
        const result = await mine({ ...common, ...flags, revisions, paths: path });
        return {
          json: result,
          text: (terminal) => miningText(result, terminal),
          exitCode: lostEverything(result) ? 1 : 0,
        };
      }),
    );
}
