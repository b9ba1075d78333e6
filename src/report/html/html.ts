import type { Findings } from "../../analysis/findings.js";
import { at, columnsOf, matrixOf } from "../../analysis/matrix.js";
import type { Results } from "../../domain/results.js";
import { htmlDocument } from "../../ui/document.js";
import type { Outline } from "../outline/outline.js";
import type { Evidence, MatrixData, ReportPageData } from "./page-data.js";

export function htmlReport(
  outline: Outline,
  findings: Findings,
  results: Results,
  evidence: Evidence | null,
): Promise<string> {
  const data: ReportPageData = { ...outline, matrix: matrixData(findings, results, evidence), evidence };
  const withoutScripts = [
    outline.headline.title,
    ...outline.headline.text,
    "Open this file in a browser for the rest.",
  ];
  return htmlDocument({
    name: "report",
    title: `${outline.title} · mergerate`,
    data,
    withoutScripts: withoutScripts.join("\n\n"),
  });
}

/** The most telling tasks first. Review-only tasks, and agents that ran on no other, are known from the evidence. */
function matrixData(findings: Findings, results: Results, evidence: Evidence | null): MatrixData {
  const { tasks: tested, rows, controls } = matrixOf(results);
  const byName = new Map([...rows, ...controls].map((row) => [row.name, row]));
  const columns = columnsOf(tested);
  const idsOf = (some: { id: string }[] = []): string[] => some.map(({ id }) => id);
  const tasks = [...new Set([...idsOf(findings.taskRanking), ...idsOf(evidence?.tasks)])];
  const summarised = [...findings.systems, ...findings.controls].map(({ name }) => name);
  const untested = (evidence?.attempts ?? []).map(({ system }) => system).filter((name) => !byName.has(name));
  const names = new Set([...summarised, ...untested]);
  const counts = (values: ArrayLike<number> = []): number[] =>
    tasks.map((id) => at(values, columns.get(id) ?? -1) || 0);
  return {
    tasks,
    systems: [...names].map((name) => {
      const row = byName.get(name);
      return {
        name,
        passes: counts(row?.passes),
        scored: counts(row?.scored),
        unscored: counts(row?.unscored),
      };
    }),
  };
}
