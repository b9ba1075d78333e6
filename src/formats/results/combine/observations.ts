import { InputError } from "../../../domain/errors.js";
import { counted } from "../../../domain/figures.js";
import { groupBy } from "../../../domain/group-by.js";
import type { Observation } from "../../../domain/results.js";
import { LIMITS, refuseCount } from "../../files/limits.js";
import { type Notice, warning } from "../../notice.js";
import { quoted } from "../../wording.js";
import type { Entry, ReadTrial } from "../reader.js";

interface Seen {
  trial: ReadTrial;
  file: string;
}

const inNaturalOrder = new Intl.Collator("en", { numeric: true }).compare;

/** One observation for each system, task and attempt. Two files may both give one, as long as they agree. */
export function observationsOf(entries: Entry[], notices: Notice[]): Observation[] {
  const observations: Observation[] = [];
  const repeats: string[] = [];
  for (const [system, group] of groupBy(entries, (entry) => entry.system.name)) {
    for (const attempts of attemptsByTask(group)) {
      numberAttempts(system, distinct(system, attempts, repeats), observations);
    }
  }
  if (repeats.length > 0) {
    const message = `${counted(repeats.length, "result")} stood in two files and counted once, such as ${repeats[0]}.`;
    notices.push(warning(message));
  }
  return observations;
}

function attemptsByTask(entries: Entry[]): Iterable<Seen[]> {
  const all = entries.flatMap(({ trials, file }) => trials.map((trial) => ({ trial, file })));
  return groupBy(all, ({ trial }) => trial.task).values();
}

function byAttempt(one: Seen, other: Seen): number {
  return inNaturalOrder(one.trial.attempt ?? "1", other.trial.attempt ?? "1");
}

/** The attempts in order, each once. */
function distinct(system: string, attempts: Seen[], repeats: string[]): Seen[] {
  if (attempts.length === 1) return attempts;
  const kept: Seen[] = [];
  for (const seen of attempts.sort(byAttempt)) {
    const last = kept.at(-1);
    if (last && byAttempt(last, seen) === 0) repeats.push(merge(system, last, seen));
    else kept.push(seen);
  }
  refuseCount(`${kept[0]?.trial.place}: its task`, kept.length, "attempts", LIMITS.attempts);
  return kept;
}

/** Folds `later` into `earlier`, and returns their places. */
function merge(system: string, earlier: Seen, later: Seen): string {
  const one = earlier.trial;
  const other = later.trial;
  const conflict = one.resolved !== null && other.resolved !== null && one.resolved !== other.resolved;
  if (conflict || earlier.file === later.file) {
    throw new InputError(
      `${other.place}: ${quoted(system)} already has ${conflict ? "the opposite" : "a"} result for task ${quoted(other.task)}, at ${one.place}.`,
      earlier.file === later.file
        ? "Delete the duplicate. If they are separate attempts, number them in a column `attempt`, and if separate benchmarks, name those in a column `benchmark`. If separate systems, name them apart, or pass --system-column."
        : "If the two files are separate benchmarks, audit one at a time. If they are separate attempts, number them in a column `attempt`; if separate systems, name them apart.",
    );
  }
  const scored = one.resolved === null ? other : one;
  const spare = scored === one ? other : one;
  scored.cost ??= spare.cost;
  scored.seconds ??= spare.seconds;
  scored.steps ??= spare.steps;
  earlier.trial = scored;
  return `${one.place} and ${other.place}`;
}

function numberAttempts(system: string, attempts: Seen[], observations: Observation[]): void {
  for (const [at, { trial }] of attempts.entries()) {
    const observation: Observation = { system, task: trial.task, attempt: at + 1, resolved: trial.resolved };
    if (trial.cost !== undefined) observation.cost = trial.cost;
    if (trial.seconds !== undefined) observation.seconds = trial.seconds;
    if (trial.steps !== undefined) observation.steps = trial.steps;
    if (trial.cause !== undefined) observation.cause = trial.cause;
    observations.push(observation);
  }
}
