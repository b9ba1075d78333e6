import { duration, percent, usd } from "../../domain/figures.js";
import { rateRange, sentences } from "../../domain/phrases.js";
import type { Figures, RankedSystem } from "../findings.js";
import type { Repeats } from "../summary.js";

/** The systems side by side, as plain text for any layout. */
export interface SystemsTable {
  columns: { title: string; align: "left" | "right" }[];
  rows: string[][];
  /** What the columns mean. */
  legend: string[];
}

interface Field {
  title: string;
  cell(system: RankedSystem): string;
  /** False leaves the column out. */
  shown?: boolean;
}

const NONE = "-";

export function systemsTable({ systems, tasks, noun }: Figures): SystemsTable {
  const k = Math.min(...systems.flatMap(({ repeats }) => repeats.at(-1)?.k ?? []));
  const repeated = (figure: keyof Repeats): Field["cell"] => {
    return ({ repeats }) => {
      const atK = repeats.find((entry) => entry.k === k);
      return atK ? percent(atK[figure]) : NONE;
    };
  };
  const any = (has: (system: RankedSystem) => unknown): boolean => systems.some(has);
  const priced = any(({ cost }) => cost);
  const timed = any(({ seconds }) => seconds);
  const possible: Field[] = [
    { title: "rank", cell: ranksOf, shown: systems.length > 1 },
    { title: noun, cell: ({ name }) => name },
    { title: "pass@1", cell: ({ score }) => percent(score) },
    { title: "95% interval", cell: ({ interval }) => (interval ? rateRange(interval) : NONE) },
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
    legend: sentences(
      systems.length > 1 && "rank: the ranks that the data allows.",
      "pass@1: the chance that one attempt solves a task.",
      k < Infinity && `pass@${k}: that any of ${k} does. pass^${k}: that all do.`,
      (priced || timed) && "Per solve includes failed attempts.",
    ),
  };
}

function ranksOf({ ranks }: RankedSystem): string {
  if (!ranks) return NONE;
  return ranks.best === ranks.worst ? String(ranks.best) : `${ranks.best}-${ranks.worst}`;
}

function perSolve(spending: RankedSystem["cost"], format: (amount: number | null) => string): string {
  return spending?.perSolved === null ? NONE : format(spending?.perSolved ?? null);
}
