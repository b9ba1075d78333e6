import type { Command } from "commander";
import type { SimulateOptions } from "../../app/simulate.js";
import { readOptionsOf, withReadFlags } from "../file-flags.js";
import { count, dollars, integer } from "../flag-values.js";
import { compute } from "../perform.js";

const EXAMPLES = `
Examples:
  mergerate simulate results.csv --draw 4
  mergerate simulate experiments/evaluation/verified --draw 8 --top 60 --repeats 1000 --seed 1
  mergerate simulate results.csv --tasks 30     what a race saves on a small set`;

export function registerSimulate(program: Command): void {
  const command = program
    .command("simulate")
    .description("replay races and picks on known results, to see their savings and mistakes")
    .argument("<source...>", "files or folders of results")
    .option("--draw <k>", "systems in each race (default: 8, or all where there are fewer)", count)
    .option("--top <n>", "draw them from the highest scores", count)
    .option("--repeats <r>", "races to replay (default: 200)", count)
    .option("--seed <s>", "decides every draw (default: 1)", integer)
    .option("--tasks <n>", "tasks in each race (default: all)", count)
    .option("--resample", "draw the tasks with replacement")
    .option("--worth <usd>", "race on value, at this worth of a solved task", dollars)
    .option("--no-futility", "stop a system only once it is shown worse")
    .addHelpText("after", EXAMPLES);
  withReadFlags(command).action((sources: string[], flags: Omit<SimulateOptions, "sources">) =>
    compute(command, async (common) => {
      const { simulate } = await import("../../app/simulate.js");
      const { simulationText } = await import("../../report/simulation.js");
      const result = await simulate({ ...common, ...flags, ...readOptionsOf(command), sources });
      return { json: result, text: (terminal) => simulationText(result, terminal) };
    }),
  );
}
