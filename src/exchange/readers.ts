import { plainTable } from "../formats/results/plain-table.js";
import type { ResultsReader } from "../formats/results/reader.js";
import { responseMatrix } from "../formats/results/response-matrix.js";
import { evalArena } from "./eval-arena/results.js";
import { harbor } from "./harbor/job.js";
import { inspectLog } from "./inspect/results.js";
import { swebenchExperiments } from "./swebench/results/experiments.js";
import { swebenchInstanceReport } from "./swebench/results/instance-report.js";
import { swebenchLeaderboard } from "./swebench/results/leaderboard.js";
import { swebenchRunReport } from "./swebench/results/run-report.js";

/** The first to recognise a source reads it, so the plain table, which is the least particular, comes last. */
export const resultsReaders: readonly ResultsReader[] = [
  responseMatrix,
  evalArena,
  harbor,
  inspectLog,
  swebenchExperiments,
  swebenchLeaderboard,
  swebenchRunReport,
  swebenchInstanceReport,
  plainTable,
];
