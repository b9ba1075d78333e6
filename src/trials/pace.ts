import type { Emit } from "../domain/events.js";
import type { Ledger } from "./ledger.js";
import type { PlannedTrials } from "./planned.js";

/** Tells how far a run is, what it has spent, and how long the rest should take at the pace so far. */
export class Pace {
  private readonly total: number;
  private done = 0;
  private seconds = 0;

  constructor(
    trials: PlannedTrials,
    private readonly ledger: Ledger,
    private readonly emit: Emit,
  ) {
    this.total = trials.all.filter(({ id }) => !ledger.get(id)).length;
  }

  finished(seconds: number): void {
    this.done++;
    this.seconds += seconds;
  }

  tell(slots: number): void {
    const { done, total, seconds } = this;
    const waves = Math.ceil((total - done) / slots);
    const left = done > 0 && waves > 0 ? { secondsLeft: (waves * seconds) / done } : {};
    this.emit({
      type: "progress",
      label: "Trials",
      done,
      total,
      spent: this.ledger.spentNow,
      ...left,
    });
  }
}
