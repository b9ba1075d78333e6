import { z } from "zod";
import { checkedOptions } from "../domain/checked-options.js";
import { readSources, type SourceOptions } from "../exchange/read-sources.js";
import { type CommonOptions, contextOf } from "../project/context.js";
import { type Simulation, type SimulationTerms, simulateRaces } from "../trials/simulation.js";

/** By default there are 200 races, from seed 1. */
export type SimulateOptions = SourceOptions & Partial<SimulationTerms>;

const CheckedOptions = z.object({
  draw: z.int().positive().max(100).optional(),
  top: z.int().positive().optional(),
  repeats: z.int().positive().max(100_000).default(200),
  seed: z.int().default(1),
  tasks: z.int().positive().max(100_000).optional(),
  worth: z.number().positive().optional(),
});

/** Replays `run --race` on known results, to show what it saves and how often it errs. */
export async function simulate(options: CommonOptions & SimulateOptions): Promise<Simulation> {
  const figures = checkedOptions(CheckedOptions, options);
  const results = await readSources(contextOf(options), options);
  return simulateRaces(results, { ...options, ...figures });
}
