/** A finished trial. Null is unscored, or a cost that is unknown. */
export interface Finished {
  resolved: boolean | null;
  cost: number | null;
}

/** An experiment's trial, with attempts counted from its own first. Undefined while it is not finished. */
export type TrialLookup = (task: string, agent: string, attempt: number) => Finished | undefined;

/** Those of an agent's attempts at a task that are finished. */
export function finishedAttempts(
  lookup: TrialLookup,
  task: string,
  agent: string,
  attempts: number,
): Finished[] {
  const finished: Finished[] = [];
  for (let attempt = 1; attempt <= attempts; attempt++) {
    const trial = lookup(task, agent, attempt);
    if (trial) finished.push(trial);
  }
  return finished;
}

/** The mean of a figure over the scored attempts, or NaN where there is none. */
export function meanOverScored(trials: Finished[], figure: (trial: Finished) => number): number {
  let total = 0;
  let scored = 0;
  for (const trial of trials) {
    if (trial.resolved === null) continue;
    total += figure(trial);
    scored += 1;
  }
  return total / scored;
}

export function passRate(trials: Finished[]): number {
  return meanOverScored(trials, ({ resolved }) => Number(resolved));
}
