import type { Command } from "commander";
import { count } from "../flag-values.js";
import { perform } from "../perform.js";

interface HandoutFlags {
  agent: string;
  out: string;
  task?: string[];
  request?: string;
  attempt?: number;
}

const EXAMPLES = `
Examples:
  mergerate handout --agent cursor --out ../cursor   write the oldest task that it has not tried
  mergerate collect ../cursor                        grade its work, then hand out the next`;

export function registerHandout(program: Command): void {
  program
    .command("handout")
    .description("write a task for an agent that you run yourself, such as an editor's")
    .requiredOption("--agent <name>", "the name under which reports show it")
    .requiredOption("--out <dir>", "a folder outside the repository, for this agent alone")
    .option("--task <id...>", "only these tasks")
    .option("--request <variant>", "the variant of the request (default: original)")
    .option("--attempt <n>", "which attempt this is (default: 1)", count)
    .addHelpText("after", EXAMPLES)
    .action(({ task, ...flags }: HandoutFlags, command: Command) =>
      perform(command, async (common) => {
        const { handout } = await import("../../app/handout.js");
        const { handoutText } = await import("../../report/handout.js");
        const json = await handout({ ...common, ...flags, tasks: task });
        return { json, text: () => handoutText(json) };
      }),
    );
}

export function registerCollect(program: Command): void {
  program
    .command("collect")
    .description("capture and grade the work in the workspaces that handout wrote")
    .argument("<dir>", "the folder that handout was given")
    .option("--tried", "the agent has tried them all, so an untouched workspace is a failure")
    .addHelpText("after", EXAMPLES)
    .action((folder: string, flags: { tried?: boolean }, command: Command) =>
      perform(command, async (common) => {
        const { collect } = await import("../../app/handout.js");
        const { collectText } = await import("../../report/handout.js");
        const json = await collect({ ...common, ...flags, folder });
        return { json, text: (terminal) => collectText(json, terminal) };
      }),
    );
}
