import { readFileSync } from "node:fs";
import Papa from "papaparse";
import { reviewEvidence } from "../../src/analysis/decision/evidence.js";
import { pickAndRisk } from "../../src/analysis/decision/recommend.js";
import { replayPicks } from "../../src/analysis/decision/replay.js";
import { isScored, matrixOf } from "../../src/analysis/matrix.js";
import { spendingOf } from "../../src/analysis/summary.js";
import { groupBy } from "../../src/domain/group-by.js";
import { seededRandom, shuffled } from "../../src/stats/random.js";
import { stratifiedRate } from "../../src/stats/stratified-rate.js";
import { referenceData } from "./folders.js";
import { referenceResults, times } from "./results.js";

const rowsOf = (results) => matrixOf(results).rows.filter(isScored);
export const verified = async () => rowsOf(await referenceResults("swebench/verified.responses.jsonl"));
export const terminalBench = async () =>
  rowsOf(await referenceResults("repeated/terminal-bench-2.counts.jsonl"));

let index;

/** The OpenHands Index's systems on the first of its benchmarks whose name matches. */
export function openHands(name) {
  index ??= Papa.parse(readFileSync(referenceData("transfer/openhands-index.csv"), "utf8"), {
    header: true,
    skipEmptyLines: true,
  }).data;
  const wanted = index.find(({ bench }) => name.test(bench)).bench;
  const trials = index.filter(({ bench }) => bench === wanted);
  const systems = new Set(trials.map(({ system }) => system)).size;
  // Some systems ran a larger set, and their scores on it are no yardstick for the others.
  const byTask = groupBy(trials, ({ task }) => task);
  const observations = trials
    .filter(({ task }) => byTask.get(task).length > 0.8 * systems)
    .map(({ system, task, resolved, cost }) => ({
      system,
      task,
      attempt: 1,
      resolved: resolved === "True",
      cost: cost ? Number(cost) : undefined,
    }));
  return rowsOf({ systems: [], tasks: [], observations });
}

export const replayed = (pool, terms) => replayPicks(pool, { draw: 3, tasks: 30, ...terms }, seededRandom(1));

/** Merge rates that are known: a system's pass rate, times a share of clean passes between 40% and 90%. */
function reviewed(pool, { draw, repeats, reviews, worth }) {
  const random = seededRandom(1);
  return times(repeats, () => {
    const agents = shuffled(pool, random)
      .slice(0, draw)
      .map((row) => {
        const share = 0.4 + 0.5 * random();
        const cost = spendingOf(row, "cost")?.perTask ?? 0;
        const passed = times(60, () => random() < row.score).filter(Boolean).length;
        const sampled = Math.min(passed, reviews - 3);
        const { rate, variance } = stratifiedRate(
          [
            {
              size: passed,
              sampled,
              successes: times(sampled, () => random() < share).filter(Boolean).length,
            },
            { size: 60 - passed, sampled: Math.min(3, 60 - passed), successes: 0 },
          ].filter(({ size }) => size > 0),
        );
        return {
          name: row.name,
          rate,
          variance,
          reviews,
          cost,
          costVariance: 0,
          merit: row.score * share - cost / (worth ?? Infinity),
        };
      });
    const { pick, ...said } = pickAndRisk(reviewEvidence(agents), { worth });
    return {
      said,
      loss: Math.max(...agents.map(({ merit }) => merit)) - agents.find(({ name }) => name === pick).merit,
    };
  });
}

const priced = () => openHands(/^swe-bench$/).filter((row) => spendingOf(row, "cost"));
/** The first has every task, the second the first two thirds, and the third the last half. */
const uneven = (place, position) => [true, position < 20, position >= 15][place % 3];

/** Each basis of a recommendation, as a replay of so many draws of so many agents. */
export const BASES = {
  "tests, Verified": async (terms) => replayed(await verified(), terms),
  "tests, Verified's top 60": async (terms) => replayed((await verified()).slice(0, 60), terms),
  "10 tasks": async (terms) => replayed((await verified()).slice(0, 60), { ...terms, tasks: 10 }),
  repeats: async (terms) => replayed(await terminalBench(), { ...terms, resample: true }),
  "repeats, top 20": async (terms) =>
    replayed((await terminalBench()).slice(0, 20), { ...terms, resample: true }),
  "uneven task sets": async (terms) =>
    replayed((await verified()).slice(0, 60), { ...terms, isGiven: uneven }),
  "value at $5": async (terms) => replayed(priced(), { ...terms, worth: 5 }),
  "value at $30": async (terms) => replayed(priced(), { ...terms, worth: 30 }),
  "merge rates, 10 reviews": async (terms) => reviewed(priced(), { ...terms, reviews: 10 }),
  "merge rates, 25 reviews": async (terms) => reviewed(priced(), { ...terms, reviews: 25 }),
  "merge value at $10": async (terms) => reviewed(priced(), { ...terms, reviews: 15, worth: 10 }),
};
