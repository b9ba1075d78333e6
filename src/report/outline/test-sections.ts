import { breakdownsOf } from "../../analysis/breakdown.js";
import type { Findings } from "../../analysis/findings.js";
import { remarksOf, type Topic } from "../../analysis/wording/remarks.js";
import { systemsTable } from "../../analysis/wording/systems-table.js";
import { counted, duration, percent, usd } from "../../domain/figures.js";
import { sentences } from "../../domain/phrases.js";
import type { Results } from "../../domain/results.js";
import { MATRIX_SECTION } from "../html/page-data.js";
import { type Section, sheet } from "./outline.js";
import { rateWhisker, rateWithRange } from "./whisker.js";

const MOST_CHARTED = 10;
const MOST_BROKEN_DOWN = 5;

export function remark(findings: Findings, ...topics: Topic[]): string[] {
  return remarksOf(findings)
    .filter(({ topic }) => topics.includes(topic))
    .flatMap((one) => one.sentences);
}

export function ratesSection(findings: Findings): Section[] {
  const { columns, rows, legend } = systemsTable(findings);
  if (rows.length === 0) return [];
  const charted = findings.systems.slice(0, MOST_CHARTED);
  const scope =
    charted.length < rows.length ? ` The chart has the first ${charted.length} of ${rows.length}.` : "";
  const whiskers = charted.map(({ name, score, interval }) => rateWhisker(name, score, interval, 1));
  return [
    {
      id: "rates",
      title: "Pass rates",
      notes: remark(findings, "cautions", "controls"),
      hint: `The dot is the share of tasks solved, and the bar is where that share could lie on more tasks like these.${scope}`,
      chart: { kind: "intervals", unit: "rate", panels: [{ rows: whiskers }] },
      tables: [{ columns, rows, legend: legend.join(" ") }],
    },
  ];
}

export function tasksSection(findings: Findings, opens: boolean): Section {
  const order = "The table starts with the tasks on which its columns disagree most.";
  return {
    id: MATRIX_SECTION,
    title: "Task by task",
    notes: remark(findings, "tasks"),
    hint: opens ? `${order} A cell opens its patch, failing tests and reviews.` : order,
  };
}

export function costSection(findings: Findings): Section[] {
  const priced = findings.systems.flatMap(({ name, score, interval, cost, seconds }) => {
    if (!cost || !interval || score === null) return [];
    const onFrontier = findings.decision.frontier.includes(name);
    return [{ name, score, ...interval, cost: cost.perTask, seconds, onFrontier }];
  });
  if (priced.length < 2) return [];
  const unpriced = findings.systems.length - priced.length;
  const rows = priced.map(({ name, score, cost, seconds, onFrontier }) => [
    name,
    percent(score),
    usd(cost),
    seconds ? duration(seconds.perTask) : "",
    onFrontier ? "yes" : "no",
  ]);
  return [
    {
      id: "cost",
      title: "Cost against score",
      hint: "Up and to the left is better. The dashed line joins those that no other beats on both.",
      notes: sentences(
        ...remark(findings, "cost"),
        unpriced > 0 && `Left out, since their cost is unknown: ${counted(unpriced, findings.noun)}.`,
      ),
      chart: { kind: "cost", points: priced.map(({ seconds: _, ...point }) => point) },
      tables: [sheet(["Name", "Pass rate", "Cost a task", "Time a task", "On the frontier"], rows)],
      folded: true,
    },
  ];
}

export function breakdownSections(findings: Findings, results: Results): Section[] {
  const names = findings.systems.slice(0, MOST_BROKEN_DOWN).map(({ name }) => name);
  const caution =
    "Groups are small and none of these gaps is tested, so read them as leads and not as findings.";
  return breakdownsOf(results, names).map(({ feature, groups }, at) => ({
    id: `by-${feature}`,
    title: `By ${feature === "size" ? "size of the human's fix" : feature}`,
    text: at === 0 ? [caution] : [],
    chart: {
      kind: "intervals",
      unit: "rate",
      panels: groups.map(({ name, tasks, systems }) => ({
        title: name,
        note: counted(tasks, "task"),
        rows: systems.map((system) => rateWhisker(system.name, system.score, system.interval)),
      })),
    },
    tables: [
      sheet(
        ["Group", "Tasks", ...names],
        groups.map(({ name, tasks, systems }) => [
          name,
          String(tasks),
          ...systems.map(({ score, interval }) => rateWithRange(score, interval)),
        ]),
      ),
    ],
    folded: true,
  }));
}

/** The topics that have words and no chart. */
export function remarkSections(findings: Findings): Section[] {
  return remarksOf(findings)
    .filter(({ topic }) => ["harness", "routing", "core"].includes(topic))
    .map(({ topic, title, sentences: text }) => ({ id: topic, title, notes: text }));
}
