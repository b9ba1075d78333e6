import { pairedTest } from "./paired-test.js";
import type { PlannedComparison } from "./power.js";
import { leadChances, type PairShape } from "./probit-pair.js";
import { seededRandom } from "./random.js";
import { sum } from "./summary.js";

/** Enough for a standard error of about one point. */
const DRAWS = 2000;

/**
 * The chance that the paired test finds a real gap with several attempts a task, by seeded simulation. On few
 * tasks no formula will do, since what counts is how many of them differ at all.
 */
export function repeatedPower(
  { tasks, attempts, alpha, growing }: Omit<PlannedComparison, "variance">,
  pair: PairShape,
): number {
  const chances = leadChances(pair, attempts);
  const atMost = chances.map((_, lead) => sum(chances.slice(0, lead + 1)));
  const random = seededRandom(1);
  const drawLead = (): number => {
    const draw = random() * (atMost.at(-1) ?? 1);
    return atMost.findIndex((chance) => draw < chance) - attempts;
  };
  let found = 0;
  for (let run = 0; run < DRAWS; run++) {
    const leads = Array.from({ length: tasks }, drawLead);
    if (
      sum(leads) > 0 &&
      pairedTest(
        leads.map((lead) => lead / attempts),
        [1, 1],
        growing,
      ) < alpha
    )
      found += 1;
  }
  return found / DRAWS;
}
