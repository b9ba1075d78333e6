import type { Routes } from "../../domain/experiment.js";
import { ALPHA } from "../../stats/distributions.js";
import { differenceInterval, type Interval, momentsOf } from "../../stats/interval.js";
import { signFlip } from "../../stats/sign-flip.js";
import { mean } from "../../stats/summary.js";
import { finishedAttempts, type Lookup, passRate } from "../lookup.js";
import { settled } from "../order.js";

/** How much of a router's headroom holds on fresh attempts. Nothing else from a rerun is unbiased. */
export interface RerunFindings {
  baseline: string;
  /** The gain on the results that the choices were made on. */
  headroom: number;
  /** The tasks sent to another system than the baseline, and those of them scored afresh for both. */
  routed: number;
  rerun: number;
  /** The gain on the fresh attempts, over all tasks. It may be negative, and is null before any is scored. */
  surviving: number | null;
  interval: Interval;
  p: number;
  /** It is above zero, and the test separates it. */
  established: boolean;
}

export function rerunFindings(routes: Routes, attempts: number, lookup: Lookup): RerunFindings {
  const { baseline, choices, headroom } = routes;
  const rate = (task: string, system: string): number =>
    passRate(finishedAttempts(lookup, task, system, attempts));
  const gains = choices
    .map(({ task, system }) => rate(task, system) - rate(task, baseline))
    .filter((gain) => !Number.isNaN(gain));
  // Every other task gains exactly nothing. Routed tasks run in random order, so those done stand for the rest.
  const share = choices.length / routes.tasks;
  const gain = choices.length === 0 ? 0 : mean(gains);
  const { low, high } = differenceInterval(momentsOf(gains));
  const p = signFlip(gains);
  return {
    baseline,
    headroom,
    routed: choices.length,
    rerun: gains.length,
    surviving: gain === null ? null : gain * share,
    interval: { low: settled(low * share), high: settled(high * share) },
    p,
    established: gain !== null && gain > 0 && p < ALPHA,
  };
}
