import type { Findings } from "../../analysis/findings.js";
import { remarksOf } from "../../analysis/wording/remarks.js";
import { systemsTable } from "../../analysis/wording/systems-table.js";
import {
  blocks,
  conclusionText,
  legendText,
  printable,
  remarkText,
  type Terminal,
  table,
} from "../terminal.js";

export interface Layout {
  /** List every row, however long that makes the output. */
  all?: boolean | undefined;
}

const MOST_SYSTEMS = 8;

export function findingsText(findings: Findings, terminal: Terminal, layout: Layout = {}): string {
  return blocks(
    conclusionText(findings.conclusion, terminal),
    systemsText(findings, terminal, layout),
    remarksText(findings, terminal),
  );
}

export function systemsText(findings: Findings, terminal: Terminal, { all }: Layout): string {
  const { columns, rows, legend } = systemsTable(findings);
  if (rows.length === 0) return "";
  const shown = all || rows.length <= MOST_SYSTEMS + 2 ? rows : rows.slice(0, MOST_SYSTEMS);
  const more = shown.length < rows.length ? [`${rows.length - shown.length} more with --all.`] : [];
  const cells = shown.map((row) => row.map(printable));
  return `${table(columns, cells, terminal)}\n${legendText([...more, ...legend], terminal)}`;
}

export function remarksText(findings: Findings, terminal: Terminal): string {
  return remarksOf(findings)
    .map(({ title, sentences }) => remarkText(title, sentences, terminal))
    .join("\n");
}
