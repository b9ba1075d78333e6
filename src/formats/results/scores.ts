import { counted } from "../../domain/figures.js";
import { type Notice, warning } from "../notice.js";

export function isPartial(score: number | undefined): boolean {
  return score !== undefined && score !== 0 && score !== 1;
}

/** A harness may give part of the credit. Only full credit solves a task. */
export function partialCreditNotices(place: string, scores: (number | undefined)[]): Notice[] {
  const partial = scores.filter(isPartial).length;
  const message = `${place}: ${counted(partial, "trial")} scored neither 0 nor 1. Only a score of 1 or more counts as solved.`;
  return partial > 0 ? [warning(message)] : [];
}

/** Unknown if any part is. */
export function totalCost(parts: (number | null | undefined)[]): number | undefined {
  const costs = parts.flatMap((cost) => cost ?? []);
  return costs.length > 0 && costs.length === parts.length
    ? costs.reduce((sum, cost) => sum + cost)
    : undefined;
}

export function secondsBetween(
  start: string | null | undefined,
  end: string | null | undefined,
): number | undefined {
  return (Date.parse(end ?? "") - Date.parse(start ?? "")) / 1000 || undefined;
}
