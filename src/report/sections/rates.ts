import type { Figures, RankedSystem } from "../../analysis/findings.js";
import type { Repeats } from "../../analysis/summary.js";
import { counted, duration, percent, usd } from "../../domain/figures.js";
import { listed, rateRange, sentences } from "../../domain/phrases.js";
import type { AnyFindings } from "../findings.js";
import { rateWhisker, remark, type Section, type Sheet } from "../outline.js";

interface Field {
  title: string;
  cell(system: RankedSystem): string;
  /** False leaves the column out. */
  shown?: boolean;
}

const NONE = "-";
const MOST_CHARTED = 10;
const MOST_IN_TERMINAL = 8;

/** The pass rates. Where reviews have taken the headline, what the tests alone say goes here. */
export function ratesSection(subject: AnyFindings): Section[] {
  const { systems, review, conclusion, scoresFromRace, ledByRace } = subject;
  const [headline, ...points] = conclusion;
  const onTests =
    review?.decision && (systems.length > 0 || ledByRace) ? [`On tests alone: ${headline}`, ...points] : [];
  const notes = [...onTests, ...controls(subject)];
  if (systems.length === 0) return remark("rates", "Pass rates", notes);
  const charted = systems.filter(({ ranks }) => ranks).slice(0, MOST_CHARTED);
  const scope =
    charted.length < systems.length ? ` The chart has the first ${charted.length} of ${systems.length}.` : "";
  const rows = charted.map(({ name, score, interval }) => rateWhisker(name, score, interval, 1));
  return [
    {
      id: "rates",
      title: scoresFromRace ? "Solved in the race" : "Pass rates",
      notes,
      ...(rows.length > 0 && {
        hint: `The dot is the share of tasks solved, and the bar is where that share could lie on more tasks like these.${scope}`,
        chart: { kind: "intervals", unit: "rate", panels: [{ rows }] },
      }),
      tables: [systemsTable(subject)],
    },
  ];
}

function systemsTable({ systems, tasks, noun, scoresFromRace }: AnyFindings): Sheet {
  const k = Math.min(...systems.flatMap(({ repeats }) => repeats.at(-1)?.k ?? []));
  const repeated = (figure: keyof Repeats): Field["cell"] => {
    return ({ repeats }) => {
      const atK = repeats.find((entry) => entry.k === k);
      return atK ? percent(atK[figure]) : NONE;
    };
  };
  const any = (has: (system: RankedSystem) => unknown): boolean => systems.some(has);
  const ranked = systems.length > 1 && !scoresFromRace;
  const priced = any(({ cost }) => cost);
  const timed = any(({ seconds }) => seconds);
  const possible: Field[] = [
    { title: "rank", cell: ranksOf, shown: ranked },
    { title: noun, cell: ({ name }) => name },
    { title: scoresFromRace ? "solved" : "pass@1", cell: ({ score }) => percent(score) },
    {
      title: "95% interval",
      cell: ({ interval }) => (interval ? rateRange(interval) : NONE),
      shown: !scoresFromRace,
    },
    { title: `pass@${k}`, cell: repeated("passAtK"), shown: k < Infinity },
    { title: `pass^${k}`, cell: repeated("passAllK"), shown: k < Infinity },
    { title: "tasks", cell: (system) => String(system.tasks), shown: any((one) => one.tasks !== tasks) },
    { title: "$/solve", cell: ({ cost }) => perSolve(cost, usd), shown: priced },
    { title: "time/solve", cell: ({ seconds }) => perSolve(seconds, duration), shown: timed },
    {
      title: "unscored",
      cell: ({ unscored }) => String(unscored.trials),
      shown: any(({ unscored }) => unscored.trials > 0),
    },
  ];
  const fields = possible.filter(({ shown }) => shown !== false);
  return {
    columns: fields.map(({ title }) => ({ title, align: title === noun ? "left" : "right" })),
    rows: systems.map((system) => fields.map(({ cell }) => cell(system))),
    mostRows: MOST_IN_TERMINAL,
    legend: sentences(
      ranked && "rank: the ranks that the data allows.",
      scoresFromRace
        ? `solved: the share of the ${counted(tasks, "task")} that every racer ran.`
        : "pass@1: the chance that one attempt solves a task.",
      k < Infinity && `pass@${k}: that any of ${k} does. pass^${k}: that all do.`,
      (priced || timed) && "Per solve includes failed attempts.",
    ).join(" "),
  };
}

function ranksOf({ ranks }: RankedSystem): string {
  if (!ranks) return NONE;
  return ranks.best === ranks.worst ? String(ranks.best) : `${ranks.best}-${ranks.worst}`;
}

function perSolve(spending: RankedSystem["cost"], format: (amount: number | null) => string): string {
  return spending?.perSolved === null ? NONE : format(spending?.perSolved ?? null);
}

function controls(figures: Figures): string[] {
  const results = figures.controls.map(({ name, solved, tasks, unscored }) => {
    const errors = unscored.trials > 0 ? ` (${unscored.trials} unscored)` : "";
    return `${name} solved ${Number(solved.toFixed(1))} of ${tasks}${errors}`;
  });
  return sentences(results.length > 0 && `Never ranked: ${listed(results)}.`);
}
