import stringWidth from "string-width";
import type { GridCell, TaskGrid } from "../../analysis/grid.js";
import { counted } from "../../domain/figures.js";
import { sentences } from "../../domain/phrases.js";
import type { Outline, Section, Sheet } from "../outline.js";
import {
  blocks,
  conclusionText,
  legendText,
  listText,
  printable,
  prose,
  remarkText,
  type Terminal,
  table,
} from "../terminal.js";

export interface TextOptions {
  /** List every row, however long that makes the output. */
  all?: boolean | undefined;
}

const MOST_TASKS = 12;

/** What a task's id and title need beside the agents' names. */
const ROOM_FOR_TASK = 30;

/** An outline for the terminal, which has no charts. */
export function outlineText(
  { headline, notices, sections }: Outline,
  terminal: Terminal,
  layout: TextOptions = {},
): string {
  return blocks(
    conclusionText([headline.title, ...headline.text], terminal),
    headline.next && remarkText("Next", [headline.next], terminal),
    noticesText(notices, terminal),
    sectionsText(sections, terminal, layout),
  );
}

export function noticesText(notices: Outline["notices"], terminal: Terminal): string {
  const { yellow, dim } = terminal.colors;
  return notices
    .map(({ level, message }) => (level === "warning" ? yellow : dim)(prose(message, terminal)))
    .join("\n");
}

/** Each section opens with its title, and its finer points follow as a list. */
export function sectionsText(sections: Section[], terminal: Terminal, layout: TextOptions = {}): string {
  return blocks(
    ...sections.map(({ title, text = [], tables = [], folded, grid, notes = [] }) => {
      const drawn = blocks(
        ...(folded ? [] : tables).map((one) => sheetText(one, terminal, layout)),
        grid && gridText(grid, terminal, layout),
      );
      const opening = drawn || text.length > 0 ? text : notes.slice(0, 1);
      const points = opening === text ? notes : notes.slice(1);
      if (!drawn && opening.length === 0) return false;
      return [remarkText(title, opening, terminal).trimEnd(), drawn, listText(points, terminal)]
        .filter(Boolean)
        .join("\n");
    }),
  );
}

export function sheetText(
  { columns, rows, legend, mostRows = Infinity }: Sheet,
  terminal: Terminal,
  { all }: TextOptions = {},
): string {
  if (rows.length === 0) return "";
  const shown = all || rows.length <= mostRows + 2 ? rows : rows.slice(0, mostRows);
  const printed = table(
    columns,
    shown.map((row) => row.map(printable)),
    terminal,
  );
  const below = sentences(
    shown.length < rows.length && `${rows.length - shown.length} more with --all.`,
    legend,
  );
  return below.length > 0 ? `${printed}\n${legendText(below, terminal)}` : printed;
}

/** Tasks down and agents across. */
function gridText(grid: TaskGrid, terminal: Terminal, { all }: TextOptions): string {
  if (grid.rows.length === 0) return "";
  const { rows } = grid;
  const shown = all ? rows : rows.slice(0, MOST_TASKS);

  const named = stringWidth(grid.systems.join("  ")) + ROOM_FOR_TASK <= terminal.width;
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
