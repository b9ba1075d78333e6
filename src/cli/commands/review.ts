import type { Command } from "commander";
import type { ReviewResult } from "../../app/review.js";
import { count, port } from "../flag-values.js";
import { converse, perform } from "../perform.js";
import type { CommandOutput } from "../run-in-terminal.js";

interface Flags {
  reviewer?: string;
  task?: string[];
  limit?: number;
  request?: string;
  port?: number;
  open: boolean;
}

const EXAMPLES = `
Examples:
  mergerate review                              judge patches in your browser
  mergerate review --limit 15                   just the 15 that narrow the estimate most
  mergerate review bundle for-review.html       one file for a colleague without mergerate
  mergerate review import verdicts-NAME.json    store what they send back`;

export function registerReview(program: Command): void {
  const command = program
    .command("review")
    .description("judge patches blind, to measure how many you would merge")
    .option("--reviewer <name>", "who is reviewing (default: git's user.name)")
    .option("--limit <n>", "at most this many patches (default: all; 20 in a bundle)", count)
    .option("--task <id...>", "every patch for these tasks, which then stays out of the merge rate")
    .option("--request <variant>", "review the patches written for this variant (default: original)")
    .option("--port <n>", "listen on this port of 127.0.0.1 (default: a free one)", port)
    .option("--no-open", "only print the link")
    .addHelpText("after", EXAMPLES)
    .action(({ task, open, ...flags }: Flags) =>
      converse(command, async (common) => {
        const { review } = await import("../../app/review.js");
        const onListening = open && process.stderr.isTTY ? openBrowser : undefined;
        return printed(await review({ ...common, ...flags, tasks: task, onListening }));
      }),
    );

  command
    .command("bundle <file>")
    .description("write the next patches as one page that a colleague opens in a browser")
    .action((file: string) =>
      perform(command, async (common) => {
        const { bundleReviews } = await import("../../app/review.js");
        const { bundleText } = await import("../../report/review.js");
        const { reviewer, limit, request, task } = command.opts<Flags>();
        const json = await bundleReviews({ ...common, file, reviewer, limit, request, tasks: task });
        return { json, text: (terminal) => bundleText(json, terminal) };
      }),
    );

  command
    .command("import <file...>")
    .description("store the verdicts that were saved from a bundle")
    .action((files: string[]) =>
      perform(command, async (common) => {
        const { importReviews } = await import("../../app/review.js");
        return printed(await importReviews({ ...common, files, request: command.opts<Flags>().request }));
      }),
    );
}

async function printed(json: ReviewResult): Promise<CommandOutput> {
  const { reviewText } = await import("../../report/review.js");
  return { json, text: (terminal) => reviewText(json, terminal) };
}

/** The link is printed too, so a machine with no browser loses nothing. */
async function openBrowser(url: string): Promise<void> {
  const { default: open } = await import("open");
  (await open(url).catch(() => undefined))?.on("error", () => {});
}
