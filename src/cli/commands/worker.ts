import type { Command } from "commander";
import type { WorkerOptions } from "../../app/worker.js";
import type { Emit } from "../../domain/events.js";
import { count } from "../flag-values.js";
import { converse } from "../perform.js";

const EXAMPLES = `
Examples:
  mergerate worker --redis redis://localhost:6379
  MERGERATE_REDIS_PASSWORD=... mergerate worker --redis rediss://queue.internal:6380 --parallel 8

A worker needs no repository. It uses its own sandbox, agent programs and keys.`;

export function registerWorker(program: Command): void {
  program
    .command("worker")
    .description("do the work of `mine --redis` and `run --redis`")
    .requiredOption("--redis <url>", "where the queue is")
    .option("--parallel <n>", "jobs at once (default: as cores and memory allow)", count)
    .addHelpText("after", EXAMPLES)
    .action((flags: WorkerOptions, command: Command) =>
      converse(command, async (common) => {
        const { worker } = await import("../../app/worker.js");
        const { counted } = await import("../../domain/figures.js");
        // A stage would leave "working" on the screen of a worker that has long been idle.
        const onEvent: Emit = (event) =>
          common.onEvent?.(event.type === "stage" ? { ...event, type: "notice", level: "info" } : event);
        const result = await worker({ ...flags, ...common, onEvent });
        return { json: result, text: () => `Stopped after ${counted(result.jobs, "job")}.` };
      }),
    );
}
