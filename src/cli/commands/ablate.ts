import type { Command } from "commander";
import type { AblateOptions } from "../../app/ablate.js";
import { count, dollars, integer } from "../flag-values.js";
import { perform } from "../perform.js";

interface Flags extends Omit<AblateOptions, "parts" | "tasks" | "requests"> {
  part?: string[];
  task?: string[];
  request?: string[];
}

const EXAMPLES = `
Examples:
  mergerate ablate --agent mine --budget 50          every part of its set-up
  mergerate ablate --agent mine --part skill:review  one part

The same command resumes. The whole agent's stored trials are used, and not bought again.`;

export function registerAblate(program: Command): void {
  program
    .command("ablate")
    .description("see which instructions, skills, MCP servers and hooks help an agent")
    .requiredOption("--agent <name>", "a name from mergerate.yaml, or HARNESS:MODEL")
    .option("--part <name...>", "only these: instructions, skill:NAME, mcp:NAME or hook:NAME")
    .option("--task <id...>", "only these tasks")
    .option("--request <variant...>", "variants of the request (default: original)")
    .option("--attempts <n>", "attempts at each task (default: 1)", count)
    .option("--budget <usd>", "the most that these trials may cost, earlier runs included", dollars)
    .option("--parallel <n>", "trials at once (default: as cores and memory allow)", count)
    .option("--seed <n>", "decides the order of the tasks (default: 1)", integer)
    .option("--redis <url>", "have the workers on this Redis run the trials")
    .addHelpText("after", EXAMPLES)
    .action(({ part, task, request, ...flags }: Flags, command: Command) =>
      perform(command, async (common) => {
        const { ablate } = await import("../../app/ablate.js");
        const { ablationText } = await import("../../report/ablation.js");
        const { runWarnings } = await import("../../report/run.js");
        const result = await ablate({ ...flags, ...common, parts: part, tasks: task, requests: request });
        if (command.optsWithGlobals().json)
          for (const message of runWarnings(result))
            common.onEvent?.({ type: "notice", level: "warning", message });
        const exitCode = result.stopped?.reason === "errors" ? 1 : 0;
        return { json: result, text: (terminal) => ablationText(result, terminal), exitCode };
      }),
    );
}
