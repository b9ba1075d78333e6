import { counted, percent, points, usd } from "../../domain/figures.js";
import { groupBy } from "../../domain/group-by.js";
import { gapRange, listed, roughly, sentences, signedPoints } from "../../domain/phrases.js";
import { sum } from "../../stats/summary.js";
import { DAYS_A_YEAR, type Trend } from "../audit/harnesses.js";
import type { Effect } from "../comparison/effects.js";
import type { Figures } from "../findings.js";
import { rangesOf } from "./advice.js";
import { coreSetSentences } from "./experiments.js";
import { routingRemarks } from "./routing.js";

export type Topic = keyof typeof TOPICS;

/** What the findings say on one topic, as plain text. Each term is explained where it first appears. */
export interface Remark {
  topic: Topic;
  title: string;
  sentences: string[];
}

const MOST_EFFECTS = 4;

const TOPICS = {
  cautions: { title: "Take care", write: cautions },
  controls: { title: "Controls", write: controls },
  tasks: { title: "Tasks", write: tasks },
  order: { title: "Pairs", write: order },
  cost: { title: "Cost", write: cost },
  harness: { title: "Harness", write: harness },
  routing: { title: "Routing", write: routingRemarks },
  core: { title: "Core set", write: ({ core, noun }: Figures) => (core ? coreSetSentences(core, noun) : []) },
};

/** Everything beyond the conclusion, leaving out the topics on which there is nothing to say. */
export function remarksOf(figures: Figures): Remark[] {
  return (Object.keys(TOPICS) as Topic[])
    .map((topic) => ({ topic, title: TOPICS[topic].title, sentences: TOPICS[topic].write(figures) }))
    .filter((remark) => remark.sentences.length > 0);
}

function cautions({ systems, taskRanking, noun }: Figures): string[] {
  const unscored = sum(systems.map((system) => system.unscored.trials));
  const causes = new Set(systems.flatMap((system) => system.unscored.causes.map(({ cause }) => cause)));
  const bestOfSeveral = systems.filter((system) => system.bestOfSeveral).map(({ name }) => name);
  const suspects = taskRanking.filter(({ suspect }) => suspect).map(({ id }) => id);
  return sentences(
    unscored > 0 &&
      `${counted(unscored, "trial has", "trials have")} no verdict, and no rate counts ${unscored === 1 ? "it" : "them"} (${listed([...causes], 2)}).`,
    bestOfSeveral.length > 0 &&
      `Best of several attempts by their own account, so not a true pass@1: ${listed(bestOfSeveral, 2)}.`,
    suspects.length > 0 &&
      `Suspect tasks, which weak ${noun}s solve and strong ones fail: ${listed(suspects, 2)}.`,
  );
}

function controls(figures: Figures): string[] {
  const results = figures.controls.map(({ name, solved, tasks, unscored }) => {
    const errors = unscored.trials > 0 ? ` (${unscored.trials} unscored)` : "";
    return `${name} solved ${Number(solved.toFixed(1))} of ${tasks}${errors}`;
  });
  const amiss = figures.controls.some(
    ({ harness, score }) => score !== null && score !== Number(harness === "reference"),
  );
  return sentences(
    results.length > 0 && `Never ranked: ${listed(results)}.`,
    amiss && "The human's fix should solve every task and no change none, so look at those that differ.",
  );
}

function tasks(figures: Figures): string[] {
  const { solvedByAll, solvedByNone, discordant, undetermined, nesting, retiring, spread, noun } = figures;
  if (figures.pairs.length === 0) return [];
  const [retired] = retiring;
  const easy = figures.tasks - (retired?.tasks ?? 0);
  const lacking = undetermined > 0 ? `, ${undetermined} short of a score` : "";
  return sentences(
    `${solvedByAll} solved by all, ${solvedByNone} by none${lacking} and ${discordant} discordant: only those, with both passes and failures, can tell ${noun}s apart.`,
    nesting.median !== null &&
      `A stronger ${noun} typically has ${percent(nesting.median, 0)} of a weaker one's solves (nesting), where chance gives ${percent(nesting.baseline, 0)}.`,
    figures.pairs.length > 1 &&
      easy > 0 &&
      retired?.spread != null &&
      `Retiring the ${easy} that the top ${retired.among} all solve takes the spread from ${points(spread ?? 0)} to ${points(retired.spread)}, with ${counted(retired.separable, "neighbouring pair")} separable.`,
  );
}

function order({ adjacent, pairs, medianMultiplier, medianMultiplier80, imbalance }: Figures): string[] {
  if (pairs.length < 2) return [];
  const separable = (among: { separable: boolean }[]): string =>
    `${among.filter((pair) => pair.separable).length.toLocaleString("en-US")} of ${among.length.toLocaleString("en-US")}`;
  const established = pairs.filter((pair) => pair.established).length.toLocaleString("en-US");
  const times = (multiplier: number): string => `${roughly(multiplier).toLocaleString("en-US")} times`;
  const [first] = adjacent;
  return sentences(
    `Separable (a paired test gives p < 0.05): ${separable(adjacent)} neighbouring pairs, and ${separable(pairs)} pairs in all, or ${established} after allowing for that many tests.`,
    medianMultiplier !== null &&
      medianMultiplier > 1 &&
      `The median gap between neighbours needs ${times(medianMultiplier)} these tasks for an even chance of showing, and ${times(medianMultiplier80 ?? 0)} for 80%.`,
    first?.newTasks != null &&
      !first.separable &&
      `The top two need ${counted(first.newTasks, "new task")} if the discordant ones among them split ${Math.round(50 + 50 * imbalance)} to ${Math.round(50 - 50 * imbalance)}.`,
  );
}

function cost({ decision: { frontier, worthRanges, basis, valuation }, systems }: Figures): string[] {
  const priced = systems.filter((system) => system.cost !== null);
  if (priced.length < 2) return [];
  const steps = frontier.map((name) => {
    const system = priced.find((one) => one.name === name);
    return `${name} (${percent(system?.score ?? null)}, ${usd(system?.cost?.perTask ?? null)})`;
  });
  const inConclusion = basis === "value" && valuation === null;
  return sentences(
    priced.length > 2 &&
      steps.length > 0 &&
      `On the frontier, where none is both cheaper and better: ${listed(steps, 4)}.`,
    !inConclusion &&
      worthRanges.length > 1 &&
      `By the worth of a solved task, the best value at a known cost is ${rangesOf(worthRanges)}.`,
  );
}

function harness({ effects, harnessRanges: [widest], trends: [trend], spread, noun }: Figures): string[] {
  const byClarity = effects.toSorted((a, b) => a.p - b.p);
  const clearest =
    effects.length <= MOST_EFFECTS
      ? effects
      : [...groupBy(byClarity, ({ factor }) => factor).values()].flatMap((group) => group.slice(0, 1));
  return sentences(
    ...clearest.map(effectSentence),
    widest &&
      `One model, ${widest.model}, ranges over ${points(widest.range)} across ${widest.harnesses} harnesses, beside a spread of ${points(spread ?? 0)} between the ${noun}s compared (observational).`,
    trend && trendSentence(trend),
  );
}

function effectSentence({ factor, a, b, gap, interval, established, within }: Effect): string {
  const fixed = `${within.length} ${factor === "harness" ? "models" : "harnesses"}`;
  const gaps = within.map((level) => level.gap ?? 0);
  const mixed = gaps.some((one) => one < 0) && gaps.some((one) => one > 0) ? ", and not ahead in each" : "";
  return `With the same ${fixed}, ${factor} ${a} leads ${b} by ${points(gap ?? 0)} (${gapRange(interval)}; ${established ? "established" : "not established"}${mixed}).`;
}

/** Over the days that the entries span: a rate for a year would blow up a week's difference. */
function trendSentence({ harness, entries, days, perYear }: Trend): string {
  const change = signedPoints((perYear * days) / DAYS_A_YEAR);
  return `Within ${harness}, the line through ${entries.length} dated entries moves by ${change} points in ${counted(days, "day")}.`;
}
