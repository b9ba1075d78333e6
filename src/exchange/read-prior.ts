import { readdirSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { testEvidence } from "../analysis/decision/evidence.js";
import type { PriorScore } from "../analysis/decision/prior.js";
import { isScored, matrixOf } from "../analysis/matrix.js";
import { InputError } from "../domain/errors.js";
import { type Project, rootOf } from "../project/project.js";

/** The scores in a plain table of them, or in any results that `audit` reads. */
export async function readPrior(
  source: string | undefined,
  directory: string,
): Promise<PriorScore[] | undefined> {
  if (source === undefined) return undefined;
  const { readScoreTable } = await import("../formats/score-table.js");
  const scores = (await readScoreTable(source, directory)) ?? (await scoresIn(source, directory));
  if (scores.length > 0) return scores;
  throw new InputError(
    `The prior ${JSON.stringify(source)} holds no score.`,
    "Give results that `mergerate audit` reads, or a table with the columns name and score.",
  );
}

/** The one that is given, or else the configured one, whose path starts at the project's root. */
export function priorOf(project: Project, given?: string): Promise<PriorScore[] | undefined> {
  return given === undefined
    ? readPrior(project.config.prior, rootOf(project))
    : readPrior(given, project.directory);
}

async function scoresIn(source: string, directory: string): Promise<PriorScore[]> {
  const { readResults } = await import("./read-results.js");
  const rows = matrixOf(await readResults([source], { directory })).rows.filter(isScored);
  // A score that was earned on easier tasks must not count for more.
  const rates = new Map(testEvidence(rows).systems.map(({ name, rate }) => [name, rate]));
  return rows.map(({ system: { name, model, harness }, score }) => ({
    name,
    model,
    harness,
    score: rates.get(name) ?? score,
  }));
}

/** What no output may be written over. */
export function priorPaths(project: Project, given: string | undefined): string[] {
  const { prior } = project.config;
  return given === undefined && prior !== undefined
    ? priorFiles(prior, rootOf(project))
    : priorFiles(given, project.directory);
}

/** A folder comes with its tables, since any of them may have been read. */
export function priorFiles(source: string | undefined, directory: string): string[] {
  if (source === undefined) return [];
  const path = resolve(directory, source);
  const isFolder = statSync(path, { throwIfNoEntry: false })?.isDirectory();
  const inside = isFolder ? readdirSync(path, { recursive: true, encoding: "utf8" }) : [];
  return [path, ...inside.filter((name) => /\.csv$/i.test(name)).map((name) => resolve(path, name))];
}
