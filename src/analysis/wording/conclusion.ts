import { counted, duration, percent, points, usd } from "../../domain/figures.js";
import { gapRange, listed, pValue, rateRange, roughly, sentences } from "../../domain/phrases.js";
import type { Lead } from "../decision/decide.js";
import type { SpendingGap } from "../decision/spending-gaps.js";
import type { Figures } from "../findings.js";
import type { Measure } from "../summary.js";
import { adviceOf } from "./advice.js";

const SPENDING_WORDS = {
  cost: { amount: usd, less: "cheaper", more: "dearer", subject: "cost" },
  seconds: { amount: duration, less: "faster", more: "slower", subject: "time" },
};

/** The decision in plain sentences: what is established, what to do, and what is left open. */
export function conclusionOf(figures: Figures): string[] {
  const { verdict, lead } = figures.decision;
  if (verdict === "nothing-scored") return [nothingScored(figures)];
  if (verdict === "one-system") return sentences(oneSystem(figures), threatened(figures));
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
    evidence(figures, lead),
    barelyTried(figures),
    unevenTasks(figures),
    threatened(figures),
    spending(figures, "cost"),
    spending(figures, "seconds"),
    limits(figures),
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
  const others = systems.filter(({ name, score }) => name !== leader && score !== null);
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

function barelyTried({ systems, tasks, decision }: Figures): string | false {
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

function spending({ decision: { spendingGaps, leader } }: Figures, measure: Measure): string | false {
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
  const { detectableGap, gap, moreTasks, moreTrials, cost } = settling;
  const price = sentences(counted(roughly(moreTrials), "trial"), cost ? usd(roughly(cost)) : null).join(", ");
  const aim = lead.gap ? "Settling the gap seen, if it is real," : `Finding a gap of ${points(gap, 0)}`;
  return [
    detectableGap === null
      ? `With ${counted(lead.tasks, "task")}, no gap of any size could have been established.`
      : `The smallest gap that these tasks would reliably find is ${points(detectableGap, detectableGap < 0.1 ? 1 : 0)}, so a smaller one may well be real.`,
    `${aim} would take about ${counted(roughly(moreTasks), "more task")} (${price}).`,
  ].join(" ");
}
