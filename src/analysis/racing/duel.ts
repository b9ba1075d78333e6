import { Bet } from "../../stats/betting.js";
import { settled } from "../order.js";

/** How an agent did on one task. NaN is unscored. */
export interface Showing {
  /** Its pass rate, less its cost in units of the worth where the race is on value. */
  value: number;
  /** The same, with the cost held to the cap and the whole scaled so that a difference is at most 1. */
  bounded: number;
}

/**
 * How many standard errors of the still unknown final gap make a comeback unlikely: about 1 in 40.
 * Tuned on SWE-bench Verified and then frozen; see docs/measurements.md.
 */
const FUTILITY_MARGIN = 2;
/** Before this many shared tasks, the spread is too poorly known to call anything unlikely. */
const FEWEST_FOR_FUTILITY = 15;

/** The case that one agent is better than another, on the tasks scored for both. */
export class Duel {
  tasks = 0;
  private sum = 0;
  private sumOfSquares = 0;
  /** The sum with every unscored task counted against the first agent. */
  private worstSum = 0;
  private readonly bet = new Bet();

  /** Only a task of a `fresh` piece of work is bet on. */
  add(first: Showing, second: Showing, fresh = true): void {
    const difference = first.value - second.value;
    if (Number.isNaN(difference)) {
      this.worstSum += (first.value || 0) - (Number.isNaN(second.value) ? 1 : second.value);
      return;
    }
    this.tasks += 1;
    this.sum += difference;
    this.sumOfSquares += difference * difference;
    this.worstSum += difference;
    if (fresh && first.bounded !== second.bounded) this.bet.settle(first.bounded - second.bounded);
  }

  /** The sum of the differences. */
  get lead(): number {
    return settled(this.sum);
  }

  get eValue(): number {
    return this.bet.eValue;
  }

  /** The first stays ahead whatever the unscored trials were. Nobody is stopped on less. */
  get isSafe(): boolean {
    return settled(this.worstSum) > 0;
  }

  /** Whether the second is unlikely to be ahead after `remaining` more tasks. This proves nothing. */
  isFutile(remaining: number): boolean {
    if (this.tasks < FEWEST_FOR_FUTILITY) return false;
    // One pseudo-task for each side, as in the interval of a gap.
    const gap = this.sum / (this.tasks + 2);
    const variance = (this.sumOfSquares + 2) / (this.tasks + 2) - gap * gap;
    return gap > FUTILITY_MARGIN * Math.sqrt(variance * (1 / this.tasks - 1 / (this.tasks + remaining)));
  }
}
