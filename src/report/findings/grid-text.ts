import type { Grid, GridCell } from "../../analysis/grid.js";
import { counted } from "../../domain/figures.js";
import { sentences } from "../../domain/phrases.js";
import { legendText, printable, type Terminal, table } from "../terminal.js";
import type { Layout } from "./text.js";

const MOST_TASKS = 12;
/** What a task's id and title need beside the agents' names. */
const ROOM_FOR_TASK = 30;

/** Tasks down and agents across. `order` lists the tasks to show first. */
export function gridText(grid: Grid, order: string[], terminal: Terminal, { all }: Layout): string {
  if (grid.rows.length === 0) return "";
  const places = new Map(order.map((task, place) => [task, place]));
  const placeOf = (task: string): number => places.get(task) ?? order.length;
  const rows = grid.rows.toSorted((a, b) => placeOf(a.task) - placeOf(b.task));
  const shown = all ? rows : rows.slice(0, MOST_TASKS);

  const named = grid.systems.join("  ").length + ROOM_FOR_TASK <= terminal.width;
  const titles = grid.systems.map((name, place) => (named ? printable(name) : `#${place + 1}`));
  const printed = table(
    [{ title: "task" }, ...titles.map((title) => ({ title, align: "right" as const }))],
    shown.map(({ task, title, cells }) => [
      printable(title ? `${task} ${title}` : task),
      ...cells.map((cell) => cellText(cell, terminal)),
    ]),
    terminal,
  );
  const cells = shown.flatMap((row) => row.cells);
  const legend = sentences(
    shown.length < rows.length && `${counted(rows.length - shown.length, "more task")} with --all.`,
    !named && `${grid.systems.map((name, place) => `#${place + 1} ${name}`).join(", ")}.`,
    cells.some((cell) => cell?.unscored) && "?: an attempt with no verdict.",
    cells.includes(null) && "-: not run.",
  );
  return legend.length > 0 ? `${printed}\n${legendText(legend, terminal)}` : printed;
}

function cellText(cell: GridCell | null, { colors }: Terminal): string {
  if (!cell) return colors.dim("-");
  const { passes, scored, unscored } = cell;
  if (scored === 0) return colors.yellow("?");
  if (scored + unscored > 1) return `${passes}/${scored}${unscored > 0 ? "?" : ""}`;
  return passes === 1 ? colors.green("pass") : colors.red("fail");
}
