import { InputError } from "../../domain/errors.js";
import { type Random, seededRandom, shuffled } from "../../stats/random.js";
import { LIMITS, refuseCount } from "../files/limits.js";
import { quoted } from "../wording.js";
import type { ReadTrial } from "./reader.js";

interface Count extends Pick<ReadTrial, "task" | "place" | "suite"> {
  successes: unknown;
  trials: unknown;
}

/**
 * Turns "3 of 5" into five trials. Their order is drawn at random, seeded by the system's name: with the successes
 * first, every system's first attempt would look lucky and its last unlucky.
 */
export class CountExpander {
  private readonly randoms = new Map<string, Random>();

  /** `sizes` are the trials of all the counts to come: a small file can ask for more than memory holds. */
  constructor(file: string, sizes: unknown[]) {
    const total = sizes.filter(isCount).reduce((sum, size) => sum + Math.min(size, LIMITS.attempts), 0);
    refuseCount(file, total, "trials", LIMITS.trials);
  }

  expand(system: string, { successes, trials, ...where }: Count): ReadTrial[] {
    if (!isCount(successes) || !isCount(trials) || successes > trials) {
      throw new InputError(
        `${where.place}: task ${quoted(where.task)} has ${quoted(successes)} successes in ${quoted(trials)} trials.`,
        "Give whole numbers, with no more successes than trials.",
      );
    }
    refuseCount(`${where.place}: task ${quoted(where.task)}`, trials, "attempts", LIMITS.attempts);
    if (trials === 0) return [{ ...where, resolved: null }];
    const random = this.randoms.get(system) ?? seededRandom(seedOf(system));
    this.randoms.set(system, random);
    const outcomes = Array.from({ length: trials }, (_, at) => at < successes);
    return shuffled(outcomes, random).map((resolved, at) => ({ ...where, attempt: `${at + 1}`, resolved }));
  }
}

function isCount(value: unknown): value is number {
  return Number.isSafeInteger(value) && Number(value) >= 0;
}

function seedOf(name: string): number {
  return [...name].reduce((seed, letter) => (Math.imul(seed, 31) + letter.charCodeAt(0)) | 0, 0);
}
