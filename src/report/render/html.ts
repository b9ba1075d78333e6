import { gzipSync } from "node:zlib";
import { at, columnsOf, matrixOf } from "../../analysis/matrix.js";
import { standingReview } from "../../analysis/merge/sample.js";
import { concernTexts } from "../../domain/concern.js";
import { groupBy } from "../../domain/group-by.js";
import type { Observation, Results, ResultTask } from "../../domain/results.js";
import { today } from "../../domain/today.js";
import { findTask } from "../../project/find-task.js";
import { memberOf, type Project } from "../../project/project.js";
import { evidenceReader, humanPatches, transcriptOf } from "../../results/evidence.js";
import { sum } from "../../stats/summary.js";
import type { DiffFile } from "../../ui/diff/files.js";
import { shownFiles } from "../../ui/diff/shown-files.js";
import { htmlPieces } from "../../ui/document.js";
import type { Findings } from "../findings.js";
import { labelOf } from "../labels.js";
import type { Outline } from "../outline.js";
import { transcriptText } from "../transcript.js";
import type { MatrixData, PackedTask, ReportPageData, ShownAttempt, TaskPage } from "./page/page-data.js";

/** Up to this much of the tasks' pages stays plain text, which a search or a scanner for secrets can read. */
const MOST_PLAIN_BYTES = 2_000_000;
/** Past this, the largest tasks show fewer lines of each patch, so that the page can still be mailed. */
const MOST_BYTES = 18_000_000;
const LINES_A_PATCH = [3000, 300, 0];

export interface EvidenceSource {
  project: Project;
  transcripts: boolean;
}

/** `results` are those that the matrix shows. Only our own have a `source` for what lies behind them. */
export async function htmlReport(
  outline: Outline,
  findings: Findings,
  results: Results,
  source?: EvidenceSource,
): Promise<string[]> {
  const { title, headline, notices, sections } = outline;
  const pages = source && (await taskPages(results, source));
  // Apart from the rest of the data, so that no string ever holds them all.
  const attachments = new Map<string, string>();
  for (const [task, page] of pages ?? []) {
    if (typeof page !== "string") continue;
    const id = `packed-${attachments.size}`;
    attachments.set(id, page);
    pages?.set(task, id);
  }
  const data: ReportPageData = {
    ...outline,
    summary: outline.summary && {
      ...outline.summary,
      facts: [`Written ${today()}`, ...outline.summary.facts],
    },
    sections: sections.map(({ grid: _, ...section }) => section),
    matrix: matrixData(findings, results, pages),
  };
  const words = [
    headline.title,
    ...headline.text,
    headline.next ?? "",
    ...notices.map(({ message }) => message),
  ];
  const withoutScripts = [...words, "Open this file in a browser for the rest."].join("\n\n");
  return htmlPieces({ name: "report", title: `${title} · mergerate`, data, withoutScripts, attachments });
}

/** The most telling tasks first, and the systems in the order of the findings. */
function matrixData(
  findings: Findings,
  results: Results,
  pages: Map<string, PackedTask> | undefined,
): MatrixData {
  const { tasks, rows, controls } = matrixOf(results);
  const columns = columnsOf(tasks);
  const ids = [...findings.taskRanking, ...(pages ? tasks : [])].map(({ id }) => id);
  const order = [...new Set(ids)].flatMap((id) => columns.get(id) ?? []);
  const byName = new Map([...rows, ...controls].map((row) => [row.name, row]));
  const names = [...findings.systems, ...(pages ? rows : []), ...controls].map(({ name }) => name);
  const shown = order.flatMap((column) => tasks[column] ?? []);
  return {
    tasks: shown.map(({ id, title }) => ({ id, title, page: pages?.get(id) })),
    untested: shown.flatMap(({ reviewOnly }, place) => (reviewOnly ? place : [])),
    systems: [...new Set(names)]
      .flatMap((name) => byName.get(name) ?? [])
      .map((row) => {
        const counts = (values: ArrayLike<number>): number[] => order.map((column) => at(values, column));
        const firsts = new Map(
          row.observations.toSorted((a, b) => b.attempt - a.attempt).map((one) => [one.task, one]),
        );
        return {
          name: labelOf(row.system),
          passes: counts(row.passes),
          scored: counts(row.scored),
          unscored: counts(row.unscored),
          verdicts: pages
            ? shown.map(({ id }) => standingReview(firsts.get(id)?.reviews ?? [])?.verdict ?? null)
            : [],
        };
      }),
  };
}

/** One task is in memory at a time. */
async function taskPages(results: Results, source: EvidenceSource): Promise<Map<string, PackedTask>> {
  const pages = new Map<string, PackedTask>();
  const sizes = new Map<string, number>();
  const total = (): number => sum([...sizes.values()]);
  const byTask = groupBy(results.observations, ({ task }) => task);
  const labels = new Map(results.systems.map((system) => [system.name, labelOf(system)]));
  const pack = async (task: ResultTask, mostLines: number): Promise<void> => {
    const page = await taskPage(task, byTask.get(task.id) ?? [], { ...source, labels, mostLines });
    const json = JSON.stringify(page);
    const packed = total() + json.length > MOST_PLAIN_BYTES && gzipSync(json).toString("base64");
    pages.set(task.id, packed || page);
    sizes.set(task.id, (packed || json).length);
  };
  for (const mostLines of LINES_A_PATCH) {
    const isFirst = pages.size === 0;
    const sizeOf = ({ id }: ResultTask): number => sizes.get(id) ?? 0;
    for (const task of results.tasks.toSorted((a, b) => sizeOf(b) - sizeOf(a))) {
      if (!isFirst && (source.transcripts || total() <= MOST_BYTES)) return pages;
      await pack(task, mostLines);
    }
  }
  return pages;
}

async function taskPage(
  { id, request = "" }: ResultTask,
  observations: Observation[],
  {
    project,
    transcripts,
    labels,
    mostLines,
  }: EvidenceSource & { labels: Map<string, string>; mostLines: number },
): Promise<TaskPage> {
  const { store } = project;
  const task = findTask([store.tasks.get(id) ?? []].flat(), id);
  const filesOf = (patch: string | null): DiffFile[] | null =>
    patch === null ? null : shownFiles(patch, mostLines);
  const { fix, hiddenTests } = await humanPatches(task, memberOf(project, id).repository);
  const patches: TaskPage["patches"] = {};
  const attempts = observations
    .toSorted((a, b) => a.attempt - b.attempt)
    .flatMap(
      ({
        id: trialId = "",
        system,
        attempt,
        cost = null,
        seconds = null,
        reviews = [],
        measures,
      }): ShownAttempt[] => {
        const trial = store.trials.get(trialId);
        if (!trial) return [];
        // A twin's trial was graded by the twin's tests.
        const graded = trial.key.task === id ? task : (store.tasks.get(trial.key.task) ?? task);
        const { patch, ...evidence } = evidenceReader(graded, store)(trial);
        if (trial.patch !== null) patches[trial.patch] ??= filesOf(patch) ?? [];
        const standing = standingReview(reviews);
        return [
          {
            ...evidence,
            output: mostLines > 0 ? evidence.output : null,
            system: labels.get(system) ?? system,
            attempt,
            cost,
            seconds,
            patch: trial.patch,
            concerns: concernTexts(measures) ?? [],
            reviews: reviews
              .toSorted((a, b) => Number(b === standing) - Number(a === standing))
              .map(({ reviewer, verdict, reason, note, seconds }) => ({
                reviewer,
                verdict,
                reason,
                note,
                seconds,
              })),
            // A transcript can quote anything, so it needs asking for.
            transcript: transcripts ? transcriptText(transcriptOf(trial, store)) : undefined,
          },
        ];
      },
    );
  return { request, fix: filesOf(fix), hiddenTests: filesOf(hiddenTests), attempts, patches };
}
