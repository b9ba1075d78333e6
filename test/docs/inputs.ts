// The files that the docs' commands read. Each is made just before the first command that names it.
import { parquetWriteBuffer } from "hyparquet-writer";
import writeWorkbook from "write-excel-file/node";
import { changeId } from "../../src/domain/review.js";
import { inStore } from "../support/mined.js";
import { harborTrial, inspectLog, inspectSample, jsonLines } from "../support/result-files.js";

const TASKS = Array.from({ length: 20 }, (_, at) => `t${at}`);
const SOLVES = { v1: 12, v2: 16, v3: 4 };
const RESULTS = Object.entries(SOLVES).flatMap(([system, solves]) =>
  TASKS.map((task, at) => ({ system, task, resolved: Number(at < solves) })),
);
const VOTES = TASKS.map((_, at) => ({ left: "v1", right: "v2", winner: at < 14 ? "left" : "right" }));

function tableOf(records) {
  return [Object.keys(records[0]), ...records.map(Object.values)];
}

function csvOf(records) {
  return tableOf(records).join("\n");
}

function parquetOf(records) {
  const columnData = Object.keys(records[0]).map((name) => ({ name, data: records.map((row) => row[name]) }));
  return Buffer.from(parquetWriteBuffer({ columnData }));
}

function responses() {
  const matrix = Object.entries(SOLVES).map(([name, solves]) => ({
    subject_id: name,
    responses: Object.fromEntries(TASKS.map((task, at) => [task, Number(at < solves)])),
  }));
  return jsonLines(...matrix);
}

function humanFix(repo) {
  const [{ id, base, commit, fixFiles }] = inStore(repo, (store) => store.tasks.all());
  return { id, patch: `${repo.git("diff", base, commit, "--", ...fixFiles)}\n` };
}

function predictions(repo) {
  const { id, patch } = humanFix(repo);
  return jsonLines({ instance_id: id, model_patch: patch, model_name_or_path: "elsewhere" });
}

function patches(repo) {
  const { id, patch } = humanFix(repo);
  return { [`${id}.patch`]: patch };
}

function verdicts(repo) {
  const [{ id: bundle, draws }] = inStore(repo, (store) => store.bundles.all());
  const judged = { verdict: "clean", seconds: 60, recognised: false, reviewedAt: new Date().toISOString() };
  const verdicts = draws.map((draw) => ({ id: changeId(draw), ...judged }));
  return JSON.stringify({ bundle, reviewer: "Second Reviewer", verdicts });
}

/** By name: a file's content, or a folder's files. */
export const INPUTS = {
  "results.csv": () => csvOf(RESULTS),
  "leaderboard.csv": () => csvOf(RESULTS),
  "leaderboard.json": () => JSON.stringify(RESULTS),
  "results.xlsx": () => writeWorkbook(tableOf(RESULTS)).toBuffer(),
  "responses.jsonl": responses,
  "labels.csv": () => csvOf(Object.keys(SOLVES).map((system) => ({ system, model: system, harness: "h" }))),
  "instances.jsonl": () =>
    jsonLines(...TASKS.map((task) => ({ instance_id: task, repo: "acme/widgets", problem_statement: task }))),
  "jobs/": () => Object.fromEntries(TASKS.map((task) => [`${task}__x/result.json`, harborTrial(task, 1)])),
  "logs/": () => ({ "log.json": JSON.stringify(inspectLog(TASKS.map((task) => inspectSample(task, "I")))) }),
  "votes.csv": () => csvOf(VOTES),
  "battles.parquet": () => parquetOf(VOTES),
  "export.csv": () => csvOf([{ "Issue key": "API-1", Summary: "Totals", Description: "They should be 0." }]),
  "predictions.jsonl": predictions,
  patches,
  "verdicts-NAME.json": verdicts,
};
