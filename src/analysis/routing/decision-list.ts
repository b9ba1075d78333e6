import { groupBy } from "../../domain/group-by.js";
import { at, type PerTask } from "../matrix.js";
import type { Feature } from "./features.js";

/** A system that tasks could be sent to, and what that gains on each over the best single system. */
export interface Destination {
  name: string;
  gains: PerTask;
}

/** Send the tasks that have the feature, or those that lack it, to the destination. */
export interface RoutingRule {
  feature: Feature;
  has: boolean;
  destination: Destination;
}

const MOST_RULES = 12;

/**
 * Learns a decision list (Rivest, 1987) on the training columns: take the rule with the clearest gain, set
 * its tasks aside, and repeat. A task that no rule covers stays with the best single system.
 */
export function learnRules(
  features: Feature[],
  destinations: Destination[],
  training: number[],
): RoutingRule[] {
  const kinds = [...groupBy(features, ({ kind }) => kind).values()];
  const rules: RoutingRule[] = [];
  let open = training;
  while (rules.length < MOST_RULES) {
    const [clearest] = destinations
      .flatMap((destination) => {
        const gains = new Float64Array(destination.gains.length);
        for (const column of open) gains[column] = at(destination.gains, column);
        return kinds.flatMap((kind) => clearestRule(kind, gains, destination, destinations.length) ?? []);
      })
      .sort((a, b) => b.margin - a.margin);
    if (!clearest) break;
    rules.push(clearest.rule);
    const covers = coverageOf(clearest.rule);
    open = open.filter((column) => !covers(column));
  }
  return rules;
}

export function coverageOf({ feature, has }: RoutingRule): (column: number) => boolean {
  const columns = new Set(feature.columns);
  return (column) => columns.has(column) === has;
}

/**
 * The best of n useless rules scores about √(2 ln n) standard errors, so a rule must beat that. The bar is set
 * for each kind of feature, or a request's thousands of words would drown the few repositories.
 */
function clearestRule(
  features: Feature[],
  gains: Float64Array,
  destination: Destination,
  destinations: number,
): { rule: RoutingRule; margin: number } | undefined {
  const bar = Math.sqrt(2 * Math.log(2 * features.length * destinations));
  const total = gains.reduce((sum, gain) => sum + gain, 0);
  const totalSquares = gains.reduce((sum, gain) => sum + gain * gain, 0);
  let found: { rule: RoutingRule; margin: number } | undefined;
  for (const feature of features) {
    let inside = 0;
    let squares = 0;
    for (const column of feature.columns) {
      const gain = at(gains, column);
      inside += gain;
      squares += gain * gain;
    }
    const having = standardScore(inside, squares);
    const lacking = standardScore(total - inside, totalSquares - squares);
    const margin = Math.max(having, lacking) - bar;
    if (margin > (found?.margin ?? 0))
      found = { rule: { feature, has: having >= lacking, destination }, margin };
  }
  return found;
}

function standardScore(sum: number, sumOfSquares: number): number {
  return sumOfSquares > 1e-9 ? sum / Math.sqrt(sumOfSquares) : 0;
}
