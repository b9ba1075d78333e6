import { plainTable } from "../formats/results/plain-table.js";
import type { ResultsReader } from "../formats/results/reader.js";
import { responseMatrix } from "../formats/results/response-matrix.js";
import { evalArena } from "./eval-arena/results.js";
import { harbor } from "./harbor/job.js";
import { inspectLog } from "./inspect/results.js";
import { promptfoo } from "./promptfoo/output.js";
import { swebenchExperiments } from "./swebench/results/experiments.js";
import { swebenchInstanceReport } from "./swebench/results/instance-report.js";
import { swebenchLeaderboard } from "./swebench/results/leaderboard.js";
import { swebenchPredictions } from "./swebench/results/predictions.js";
import { swebenchPro } from "./swebench/results/pro.js";
import { swebenchRunReport } from "./swebench/results/run-report.js";
import { terminalBench } from "./terminal-bench/run.js";

/** The first to recognise a source reads it, so the plain table, which is the least particular, comes last. */
export const resultsReaders: readonly ResultsReader[] = [
  responseMatrix,
  evalArena,
  harbor,
  terminalBench,
  promptfoo,
  inspectLog,
  swebenchExperiments,
  swebenchLeaderboard,
  swebenchRunReport,
  swebenchInstanceReport,
  swebenchPro,
  swebenchPredictions,
  plainTable,
];
