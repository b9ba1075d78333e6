import type { Command } from "commander";
import type { PlanOptions } from "../../app/plan.js";
import { count, dollars, points } from "../flag-values.js";
import { compute } from "../perform.js";

type Flags = Omit<PlanOptions, "agents" | "tasks"> & { agent?: string[]; task?: string[] };

const EXAMPLES = `
Examples:
  mergerate plan --budget 100
  mergerate plan --agent claude-code codex --gap 15 --task-count 80

It runs nothing and needs no key.`;

export function registerPlan(program: Command): void {
  program
    .command("plan")
    .description("say what a budget could find, and the better way to spend it")
    .option("--budget <usd>", "what all the trials may cost, stored ones included", dollars)
    .option("--gap <points>", "the smallest gap in pass rate that matters (default: 10)", points)
    .option("--agent <name...>", "the agents (default: those configured, or those that have run)")
    .option("--task <id...>", "only these tasks")
    .option("--task-count <n>", "plan for this many tasks, whatever has been mined", count)
    .addHelpText("after", EXAMPLES)
    .action(({ agent, task, ...flags }: Flags, command: Command) =>
      compute(command, async (common) => {
        const { plan } = await import("../../app/plan.js");
        const { planText } = await import("../../report/plan.js");
        const result = await plan({ ...common, ...flags, agents: agent, tasks: task });
        return { json: result, text: (terminal) => planText(result, terminal, flags.gap !== undefined) };
      }),
    );
}
