import { usd } from "../../domain/figures.js";
import { listed, sentences } from "../../domain/phrases.js";
import type { Decision } from "../decision/decide.js";
import type { Valuation, WorthRange } from "../decision/worth.js";
import type { Figures } from "../findings.js";

/** Which system to use, and on what grounds. */
export function adviceOf(figures: Figures): string[] {
  const { decision } = figures;
  if (decision.basis === "rate-and-time") return onRateAndTime(figures);
  if (decision.tied.length > 0) return [noPick(decision)];
  if (decision.valuation && decision.valuation.values.length > 1)
    return onValue(decision, decision.valuation);
  if (decision.worthRanges.length > 1) {
    return sentences(
      `The pick depends on what a solved task is worth to you: ${rangesOf(decision.worthRanges)}.`,
      decision.worth === null && "Give --worth for a single pick.",
    );
  }
  const scope = figures.pairs.some(({ dropped }) => dropped > 0) ? "shared" : "these";
  const among = decision.barelyTried.length > 0 ? "of those tried enough, " : "";
  return [
    `Use ${decision.pick}${hedge(decision)}: ${among}on ${scope} tasks none solves more, and none costs less.`,
  ];
}

function noPick({ tied }: Decision): string {
  return `Nothing decides between ${listed(tied)}, so ${tied.length > 2 ? "any" : "either"} is a fair choice for now.`;
}

/** "a below $68; b from $68 (that break-even lies between $17 and unbounded)". */
export function rangesOf(ranges: WorthRange[]): string {
  return ranges
    .map(({ system, from, to, fromInterval }) => {
      if (from === 0) return to === null ? `${system} at any worth` : `${system} below ${usd(to)}`;
      const highest = fromInterval?.high ? usd(fromInterval.high) : "unbounded";
      const doubt = fromInterval
        ? ` (that break-even lies between ${usd(fromInterval.low)} and ${highest})`
        : "";
      return `${system} from ${usd(from)}${doubt}`;
    })
    .join("; ");
}

function hedge({ verdict }: Decision): string {
  return verdict === "winner" ? "" : " for now";
}

function onValue({ pick, worth }: Decision, { values, lead, established }: Valuation): string[] {
  const first = values.find(({ system }) => system === pick);
  const second = values.find(({ system }) => system !== pick);
  if (!first || !second) return [];
  const range = lead ? ` (95% interval ${usd(lead.low)} to ${usd(lead.high)})` : "";
  return sentences(
    `At ${usd(worth)} a solved task, use ${pick}: it returns ${usd(first.value)} a task after its cost, against ${usd(second.value)} for ${second.system}.`,
    `That lead${range} is ${established ? "established" : "not established against every rival"}.`,
    first.value < 0 && "At that worth, none pays for itself.",
  );
}

function onRateAndTime({ decision, systems, shortlist }: Figures): string[] {
  const scored = systems.filter(({ score }) => score !== null);
  const unpriced = scored.filter(({ cost }) => cost === null).map(({ name }) => name);
  const whose = unpriced.length === scored.length ? "" : ` for ${listed(unpriced, 2)}`;
  const grounds = scored.some(({ seconds }) => seconds) ? "pass rate and time" : "pass rate alone";
  const reason =
    unpriced.length > 0 ? `Cost is unknown${whose}` : "Not all costs were measured on shared tasks";
  const [fastest] = decision.spendingGaps
    .filter(({ measure, established, gap }) => measure === "seconds" && established && gap > 0)
    .filter(({ rival }) => shortlist.includes(rival))
    .sort((a, b) => b.gap - a.gap);
  const tieBreak =
    decision.pick === decision.leader
      ? ""
      : `: it solved as many shared tasks as ${decision.leader}, in less time`;
  return sentences(
    `${reason}, so the decision rests on ${grounds}${decision.worth === null ? "" : ", and not on the worth given"}.`,
    decision.pick ? `Use ${decision.pick}${hedge(decision)}${tieBreak}.` : noPick(decision),
    fastest &&
      fastest.rival !== decision.pick &&
      `If time matters most, take ${fastest.rival}: it is faster, and not shown to solve fewer tasks.`,
  );
}
