import { mean, sum } from "../../stats/summary.js";
import { at, differences, type Row } from "../matrix.js";
import type { ReviewFindings } from "../merge/review-findings.js";
import { settled } from "../order.js";

/**
 * Those that would catch one of the favoured if each of their attempts that a cap cut short had passed. With a worth
 * they must catch it in value, at no more than they spent.
 */
export function cappedRivals(rows: Row[], favoured: (string | null)[], worth: number | undefined): string[] {
  const ahead = rows.filter(({ name }) => favoured.includes(name));
  const couldCatch = (row: Row): boolean => {
    const lifted = row.rates.map((rate, column) => rate + at(row.capped, column) / at(row.scored, column));
    return ahead.some((other) => {
      const gap = mean(differences(lifted, other.rates));
      if (other === row || gap === null) return false;
      const extraCost = worth === undefined ? 0 : (mean(differences(row.cost, other.cost)) ?? 0) / worth;
      return settled(gap - extraCost) >= 0;
    });
  };
  return rows.filter((row) => sum(row.capped) > 0 && couldCatch(row)).map(({ name }) => name);
}

/** The same for merge rates, with each such attempt counted as clean. */
export function cappedInReview(rows: Row[], { agents, decision }: ReviewFindings): string[] {
  const rateOf = (agent: string | undefined): number => agents.find(({ name }) => name === agent)?.rate ?? 0;
  return rows
    .filter(({ name, capped, scored }) => {
      const share = sum(capped) / sum(scored);
      return (
        name !== decision?.pick && share > 0 && settled(rateOf(name) + share - rateOf(decision?.pick)) >= 0
      );
    })
    .map(({ name }) => name);
}
