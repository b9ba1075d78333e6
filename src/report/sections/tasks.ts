import type { Figures } from "../../analysis/findings.js";
import { counted, percent, points } from "../../domain/figures.js";
import { sentences } from "../../domain/phrases.js";
import type { AnyFindings } from "../findings.js";
import type { Section } from "../outline.js";
import { MATRIX_SECTION } from "../render/page/page-data.js";

export function tasksSection(subject: AnyFindings): Section[] {
  const { grid, taskRanking, leftOut } = subject;
  if (grid && grid.rows.length + (leftOut?.reviewOnly ?? 0) === 0) return [];
  const order = "The table starts with the tasks on which its columns disagree most.";
  const places = new Map(taskRanking.map(({ id }, place) => [id, place]));
  const placeOf = ({ task }: { task: string }): number => places.get(task) ?? places.size;
  return [
    {
      id: MATRIX_SECTION,
      title: "Task by task",
      hint: grid ? `${order} A cell opens its patch beside the human's fix, with what failed.` : order,
      grid: grid && { ...grid, rows: grid.rows.toSorted((a, b) => placeOf(a) - placeOf(b)) },
      notes: agreement(subject),
    },
  ];
}

function agreement(figures: Figures): string[] {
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
