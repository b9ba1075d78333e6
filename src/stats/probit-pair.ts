import { normalCdf, normalQuantile } from "./distributions.js";
import { sum } from "./summary.js";

/** Two systems, as far as one attempt each and their repeats reveal them. */
export interface PairShape {
  gap: number;
  /** The variance of a task's difference at one attempt each. */
  discordance: number;
  /** The share of it that is run-to-run luck. */
  luck: number;
}

/** The chances that two attempts differ: one by each system, and two by the same. */
interface Disagreement {
  gap: number;
  between: number;
  withItself: number;
}

const DIFFICULTIES = evenQuantiles(120);
const AFFINITIES = evenQuantiles(25);
const STEPS = 600;
/**
 * Real sets hold tasks that nobody solves, or everybody does. They never differ, which costs a small set its power.
 * A pair's shape does not reveal their share, so this is a typical one; see docs/methods.md.
 */
const NEVER_DIFFER = 0.17;

/** The chance that the stronger system passes -k, ..., k more of k attempts at a task than the weaker. */
export function leadChances({ gap, discordance, luck }: PairShape, attempts: number): number[] {
  const meanSquare = discordance + gap * gap;
  // The other tasks hold all the disagreement, and can hold no more than independent attempts give.
  const least = meanSquare + Math.sqrt(Math.max(0, meanSquare ** 2 - gap * gap));
  const share = Math.min(1, Math.max(1 - NEVER_DIFFER, gap, least));
  const within = { gap: gap / share, between: meanSquare / share, withItself: (luck * discordance) / share };
  return probitChances(within, attempts).map(
    (chance, lead) => chance * share + (lead === attempts ? 1 - share : 0),
  );
}

/**
 * The probit model of item response theory. An attempt passes when the sum of four things is above zero:
 * the system's skill, the task's easiness, that system's affinity for that task, and luck. The last three are
 * normal, and their variances are solved for so that the pair has the given shape.
 */
function probitChances({ gap, between, withItself }: Disagreement, attempts: number): number[] {
  const skill = normalQuantile(0.5 + Math.min(gap, 0.999) / 2);
  const byTask = correlationFor(between, skill, -skill);
  const bySystem = Math.max(byTask, correlationFor(withItself, skill, skill));
  const passCounts = (level: number): number[] =>
    averaged(
      AFFINITIES.map((affinity) => {
        const standing = level + affinity * Math.sqrt(bySystem - byTask);
        return binomial(attempts, normalCdf(standing / Math.sqrt(1 - bySystem)));
      }),
    );
  return averaged(
    DIFFICULTIES.map((easiness) => {
      const level = easiness * Math.sqrt(byTask);
      return convolved(passCounts(level + skill), passCounts(level - skill).reverse());
    }),
  );
}

/** The correlation at which two attempts with these skills disagree this often, by Plackett's formula (1954). */
function correlationFor(disagreement: number, first: number, second: number): number {
  const a = normalCdf(first);
  const b = normalCdf(second);
  const step = Math.PI / 2 / STEPS;
  let excess = a * (1 - b) + b * (1 - a) - disagreement;
  let angle = 0;
  for (; excess > 0 && angle < Math.PI / 2 - 2 * step; angle += step) {
    const distance = first ** 2 + second ** 2 - 2 * first * second * Math.sin(angle);
    excess -= (Math.exp(-distance / (2 * Math.cos(angle) ** 2)) * step) / Math.PI;
  }
  return Math.sin(angle);
}

function evenQuantiles(count: number): number[] {
  return Array.from({ length: count }, (_, place) => normalQuantile((place + 0.5) / count));
}

function binomial(attempts: number, chance: number): number[] {
  let chances = [1];
  for (let made = 0; made < attempts; made++) chances = convolved(chances, [1 - chance, chance]);
  return chances;
}

/** The distribution of the sum of two independent counts. */
function convolved(first: number[], second: number[]): number[] {
  const total = new Array<number>(first.length + second.length - 1).fill(0);
  first.forEach((one, i) => {
    second.forEach((other, j) => {
      total[i + j] = (total[i + j] ?? 0) + one * other;
    });
  });
  return total;
}

function averaged(distributions: number[][]): number[] {
  return (distributions[0] ?? []).map(
    (_, count) => sum(distributions.map((chances) => chances[count] ?? 0)) / distributions.length,
  );
}
