import type { Decision, Lead } from "../../analysis/decision/decide.js";
import type { SpendingGap } from "../../analysis/decision/spending-gaps.js";
import type { Valuation, WorthRange } from "../../analysis/decision/worth.js";
import type { Figures } from "../../analysis/findings.js";
import type { Expense } from "../../analysis/summary.js";
import { counted, duration, percent, points, usd } from "../../domain/figures.js";
import { gapRange, listed, pValue, rateRange, sentences } from "../../domain/phrases.js";

const SPENDING_WORDS = {
  cost: { amount: usd, less: "cheaper", more: "dearer", subject: "cost" },
  seconds: { amount: duration, less: "faster", more: "slower", subject: "time" },
};

/** The decision in plain sentences: what is established, what to do, and what is left open. */
export function conclusionOf(figures: Figures): string[] {
  const { verdict, lead } = figures.decision;
  if (verdict === "nothing-scored") return [nothingScored(figures)];
  if (verdict === "one-system")
    return sentences(oneSystem(figures), barelyTried(figures), threatened(figures));
  if (verdict === "nothing-solved") {
    return [
      `No ${figures.noun} solved any task, so these results favour none.`,
      "Check that the tasks can be solved from their requests, and that the set-up works.",
    ];
  }
  if (!lead)
    return [
      `${figures.decision.leader} shares no scored task with another ${figures.noun}, so it cannot be compared.`,
    ];
  return sentences(
    headline(figures),
    adviceOf(figures).join(" "),
    ...capSentences(figures.decision.heldByCaps),
    evidence(figures, lead),
    barelyTried(figures),
    unevenTasks(figures),
    threatened(figures),
    spending(figures, "cost"),
    spending(figures, "seconds"),
    limits(figures),
  );
}

export function capSentences(heldByCaps: string[]): string[] {
  return sentences(
    heldByCaps.length > 0 &&
      `Lifting the cap could change the pick: ${listed(heldByCaps)} would draw level or lead if the attempts that it cut short had succeeded.`,
  );
}

function nothingScored({ systems, controls, noun }: Figures): string {
  if (systems.length > 0) return "No trial has a verdict, so there is nothing to compare.";
  return controls.length > 0
    ? `Only controls have results, so there is no ${noun} to rank.`
    : "There are no pass rates to compare.";
}

function oneSystem({ systems: [only], noun }: Figures): string | undefined {
  if (!only?.interval) return undefined;
  const rate = `${percent(only.score)} of ${counted(only.tasks, "task")}`;
  return `${only.name} solves ${rate} (95% interval ${rateRange(only.interval)}), with no other ${noun} to compare.`;
}

function headline({ decision, shortlist, systems, noun }: Figures): string {
  const { verdict, leader } = decision;
  const others = systems.filter(({ name, ranks }) => name !== leader && ranks);
  const rest = others.length === 1 ? others[0]?.name : `each of the other ${counted(others.length, noun)}`;
  if (verdict === "winner") return `${leader} solves more tasks than ${rest}, and the data establishes it.`;
  if (verdict === "depends-on-unscored")
    return `${leader} solves more of the scored tasks than ${rest}, but dropped trials leave the winner open.`;
  const inDoubt = shortlist.slice(1);
  const named = inDoubt.length > 2 ? counted(inDoubt.length, `other ${noun}`) : listed(inDoubt);
  const beaten = others.length - inDoubt.length;
  const shownWorse = beaten > 0 ? `; ${counted(beaten, `${noun} is`, `${noun}s are`)} shown worse` : "";
  return `The data cannot separate ${leader} from ${named} on pass rate${shownWorse}.`;
}

function evidence({ shortlist, pairs }: Figures, lead: Lead): string {
  const ours = percent(lead.scoreA);
  const theirs = percent(lead.scoreB);
  const scores =
    ours === theirs
      ? `${lead.a} and ${lead.b} both score ${ours}`
      : `${lead.a} scores ${ours} and ${lead.b} ${theirs}`;
  const tasks = counted(lead.tasks, "task");
  const scope = lead.dropped > 0 ? `the ${tasks} scored for both (${lead.dropped} dropped)` : tasks;
  const split =
    lead.onlyA + lead.onlyB === 0
      ? "and they differ on none"
      : `a gap of ${points(Math.abs(lead.gap ?? 0))}, with the tasks on which they differ split ${lead.onlyA} to ${lead.onlyB}`;
  const corrected =
    lead.separable && shortlist.includes(lead.b) ? `, not enough among ${pairs.length} comparisons` : "";
  const test = `95% interval ${gapRange(lead.interval)}; ${pValue(lead.p)}${corrected}`;
  return `${scores} on ${scope}, ${split} (${test}).`;
}

export function barelyTried({ systems, tasks, decision }: Figures): string | false {
  const few = systems
    .filter(({ name }) => decision.barelyTried.includes(name))
    .map((system) => `${system.name} (${system.tasks} of ${tasks})`);
  return few.length > 0 && `Scored on too few tasks to be recommended: ${listed(few)}.`;
}

function unevenTasks({ systems, decision }: Figures): string | false {
  const top = systems.find(({ name }) => !decision.barelyTried.includes(name));
  const leader = systems.find(({ name }) => name === decision.leader);
  return (
    top?.score !== leader?.score &&
    `${top?.name} has the top score, but on other tasks: the lead is judged on the tasks that each pair shares.`
  );
}

function threatened({ decision: { threats, leader, verdict }, systems }: Figures): string | false {
  const [worst] = threats;
  if (!worst) {
    const anyDropped = systems.some(({ unscored }) => unscored.trials > 0);
    return (
      anyDropped &&
      verdict === "winner" &&
      `${leader} stays ahead with every dropped trial scored against it.`
    );
  }
  const rivals = listed(threats.map(({ rival }) => rival));
  return `Dropped trials could move the lead: scored against ${leader}, they would let ${rivals} catch it.`;
}

function spending({ decision: { spendingGaps, leader } }: Figures, measure: Expense): string | false {
  const gaps = spendingGaps.filter((gap) => gap.measure === measure);
  if (gaps.every(({ gap }) => gap === 0)) return false;
  const { amount, less, more, subject } = SPENDING_WORDS[measure];
  const claim = (word: string, shown: SpendingGap[]): string | false => {
    const rivals = shown.map(({ rival, gap }) => `${rival} (by ${amount(Math.abs(gap))} a task)`);
    return rivals.length > 0 && `${word} than ${listed(rivals, 2)}`;
  };
  const below = gaps.filter(({ established, gap }) => established && gap < 0);
  const above = gaps.filter(({ established, gap }) => established && gap > 0);
  const claims = sentences(claim(less, below), claim(more, above));
  return claims.length > 0
    ? `${leader} is shown to be ${claims.join(", and ")}.`
    : `No difference from ${leader} in ${subject} is established.`;
}

function limits({ decision: { verdict, settling, lead } }: Figures): string | false {
  if (verdict !== "not-separable" || !settling || !lead) return false;
  const { detectableGap } = settling;
  return detectableGap === null
    ? `With ${counted(lead.tasks, "task")}, no gap of any size could have been established.`
    : `The smallest gap that these tasks would reliably find is ${points(detectableGap, detectableGap < 0.1 ? 1 : 0)}, so a smaller one may well be real.`;
}

/** Which system to use, and on what grounds. */
function adviceOf(figures: Figures): string[] {
  const { decision } = figures;
  if (decision.basis === "rate-and-time") return onRateAndTime(figures);
  if (decision.tied.length > 0) return [noPick(decision)];
  if (decision.valuation && decision.valuation.values.length > 1)
    return onValue(decision, decision.valuation);
  if (decision.worthRanges.length > 1) {
    return sentences(
      `The best value depends on what a solved task is worth to you: ${rangesOf(decision.worthRanges)}.`,
      decision.worth === null && "Give --worth to pick on value.",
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
  const scored = systems.filter(({ ranks }) => ranks);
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
