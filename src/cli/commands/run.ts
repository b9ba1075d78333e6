import type { Command } from "commander";
import type { RunOptions } from "../../app/run.js";
import { count, dollars, integer } from "../flag-values.js";
import { perform } from "../perform.js";

interface Flags extends Omit<RunOptions, "agents" | "tasks" | "requests"> {
  agent: string[];
  task?: string[];
  request?: string[];
}

const EXAMPLES = `
Examples:
  mergerate run --agent claude-code:claude-sonnet-5-6 --agent codex:gpt-6.2-sol --budget 20
  mergerate run --agent reference nothing     the two controls, which are free
  mergerate run --agent mine --attempts 3     an agent named in mergerate.yaml
  mergerate run --agent a b c --race          stop when the pick is clear

The same command resumes, and tries errored trials again. No stored patch is bought twice.`;

export function registerRun(program: Command): void {
  program
    .command("run")
    .description("give the tasks to agents, and grade their patches")
    .requiredOption("--agent <name...>", "a name from mergerate.yaml, HARNESS:MODEL, reference or nothing")
    .option("--task <id...>", "only these tasks")
    .option(
      "--request <variant...>",
      "variants of the request, such as minimal, no-D, PR or realistic (default: original)",
    )
    .option("--attempts <n>", "attempts at each task (default: 1)", count)
    .option("--budget <usd>", "the most that these trials may cost, earlier runs included", dollars)
    .option("--parallel <n>", "trials at once (default: as cores and memory allow)", count)
    .option("--seed <n>", "decides the order of the tasks (default: 1)", integer)
    .option("--redis <url>", "have the workers on this Redis run the trials")
    .optionsGroup("Spending less:")
    .option("--race", "stop each agent once it is shown worse, or unlikely to become the pick")
    .option("--worth <usd>", "race on value, at this worth of a solved task", dollars)
    .option("--no-futility", "in a race, stop an agent only once it is shown worse")
    .option("--discordant", "rerun only what tells whether a router's headroom is real")
    .option("--core <n>", "run only the tasks that told earlier agents apart the most", count)
    .optionsGroup("Options:")
    .addHelpText("after", EXAMPLES)
    .action(({ agent, task, request, ...flags }: Flags, command: Command) =>
      perform(command, async (common) => {
        const { run } = await import("../../app/run.js");
        const { runText, runWarnings } = await import("../../report/run.js");
        const result = await run({ ...flags, ...common, agents: agent, tasks: task, requests: request });
        if (command.optsWithGlobals().json)
          for (const message of runWarnings(result))
            common.onEvent?.({ type: "notice", level: "warning", message });
        const exitCode = result.stopped?.reason === "errors" ? 1 : 0;
        return { json: result, text: (terminal) => runText(result, terminal), exitCode };
      }),
    );
}
