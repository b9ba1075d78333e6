import type { Results } from "../domain/results.js";
import { at, matrixOf } from "./matrix.js";

/** The attempts of one system at one task. */
export interface GridCell {
  passes: number;
  scored: number;
  unscored: number;
}

export interface TaskGrid {
  /** By score, with the controls last. */
  systems: string[];
  /** A cell for each system, or null where it was not run. */
  rows: { task: string; title?: string; cells: (GridCell | null)[] }[];
}

export function gridOf(results: Results): TaskGrid {
  const { tasks, rows, controls } = matrixOf(results);
  const systems = [...rows, ...controls];
  return {
    systems: systems.map(({ name }) => name),
    rows: tasks.map(({ id, title }, column) => ({
      task: id,
      title,
      cells: systems.map((row) => {
        const scored = at(row.scored, column);
        const unscored = at(row.unscored, column);
        return scored + unscored === 0 ? null : { passes: at(row.passes, column), scored, unscored };
      }),
    })),
  };
}
