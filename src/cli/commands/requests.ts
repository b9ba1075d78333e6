import { type Command, Option } from "commander";
import type { ProfileOptions } from "../../app/requests/profile.js";
import type { SplitOptions } from "../../app/requests/split.js";
import type { ChangeType } from "../../domain/task.js";
import { compute, perform } from "../perform.js";
import { registerBuild, registerSpotCheck } from "./requests-build.js";

const EXAMPLES = `
Examples:
  mergerate requests split                       see the fields of each task's request
  echo "fix the crash" | mergerate requests check
  mergerate requests build --help                each has its own examples`;

const SPLIT_EXAMPLES = `
Examples:
  mergerate requests split
  mergerate requests split issues.csv --json`;

const PROFILE_EXAMPLES = `
Examples:
  mergerate requests profile
  mergerate requests profile tickets.csv --save tickets`;

const CHECK_EXAMPLES = `
Exits with 0 when nothing is lacking, 1 when a field is, and 2 when there is no request.

Example:
  echo "crashes on empty input, fix it" | mergerate requests check`;

export function registerRequests(program: Command): void {
  const requests = program
    .command("requests")
    .description("take requests apart, and ask the way people ask")
    .addHelpText("after", EXAMPLES);
  registerSplit(requests);
  registerBuild(requests);
  registerSpotCheck(requests);
  registerProfile(requests);
  registerCheck(requests);
}

function withColumns(command: Command): Command {
  return command
    .option("--id-column <name>", "the file's column of ids")
    .option("--text-column <name>", "the file's column of texts");
}

function registerSplit(requests: Command): void {
  withColumns(requests.command("split"))
    .description("split requests into problem, desired behaviour, reproduction and the rest")
    .argument(
      "[file]",
      "a table of ids and texts, such as SWE-bench's JSONL; without it, this repository's tasks",
    )
    .addHelpText("after", SPLIT_EXAMPLES)
    .action((file: string | undefined, flags: SplitOptions, command: Command) =>
      compute(command, async (common) => {
        const { splitRequests } = await import("../../app/requests/split.js");
        const { splitText } = await import("../../report/requests/split.js");
        const json = await splitRequests({ ...common, ...flags, file });
        return { json, text: (terminal) => splitText(json.families, terminal) };
      }),
    );
}

function registerProfile(requests: Command): void {
  withColumns(requests.command("profile"))
    .description("measure how your team asks, and save that as a mix")
    .argument("[file]", "a table of prompts; without it, your agents' local histories, once you agree")
    .option("--save <name>", "the name of the mix", "team")
    .option("--no-save", "only show the profile")
    .addHelpText("after", PROFILE_EXAMPLES)
    .action((file: string | undefined, flags: ProfileOptions, command: Command) =>
      perform(command, async (common) => {
        const { profileRequests } = await import("../../app/requests/profile.js");
        const { profileText } = await import("../../report/requests/profile.js");
        const json = await profileRequests({ ...common, ...flags, file });
        return { json, text: (terminal) => profileText(json, terminal) };
      }),
    );
}

function registerCheck(requests: Command): void {
  requests
    .command("check")
    .description("say which valuable field the request on standard input lacks, and what to ask")
    .addOption(new Option("--type <type>", "its type, where you know it").choices(["bug", "feature"]))
    .addHelpText("after", CHECK_EXAMPLES)
    .action(async (flags: { type?: ChangeType }, command: Command) => {
      const { text } = await import("node:stream/consumers");
      const request = process.stdin.isTTY ? "" : await text(process.stdin);
      await perform(command, async () => {
        const { checkRequest } = await import("../../app/requests/check.js");
        const { checkText } = await import("../../report/requests/split.js");
        const json = checkRequest({ ...flags, request });
        return { json, text: () => checkText(json), exitCode: json.missing ? 1 : 0 };
      });
    });
}
