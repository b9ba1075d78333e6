import { beforeEach, expect, test } from "vitest";
import { readResults } from "../../src/exchange/read-results.js";
import { needsReferenceData, referenceData } from "../support/folders.js";
import { messages, outcomes } from "../support/result-files.js";

beforeEach(needsReferenceData);

const read = (...paths) => readResults(paths, { directory: referenceData() });

function scores({ systems, observations }) {
  return systems.map(({ name }) => {
    const scored = observations.filter(({ system, resolved }) => system === name && resolved !== null);
    return [name, scored.filter(({ resolved }) => resolved).length, scored.length];
  });
}

test("Harbor's two jobs have the scores in their folders' names", async () => {
  const results = await read("formats/harbor");
  expect(
    scores(results).map(([name, solved, scored]) => [name, ((100 * solved) / scored).toFixed(1), scored]),
  ).toEqual([
    ["predev-auto (predev-haiku-4-5__41.6)", "41.6", 89],
    ["predev-auto (predev-sonnet-4-6__56.2)", "56.2", 89],
  ]);
  expect(results.notices.filter(({ level }) => level === "warning")).toEqual([]);
});

test("Terminal-Bench 1's 418 empty verdicts are failures, and dropping them would change the leader", async () => {
  const results = await read("repeated/terminal-bench-1.trials.csv");
  const leader = (observations) =>
    scores({ ...results, observations }).sort((a, b) => b[1] / b[2] - a[1] / a[2])[0][0];
  expect(results.observations.filter(({ cause }) => cause).map(({ resolved }) => resolved)).toEqual(
    Array(418).fill(false),
  );
  expect(leader(results.observations)).not.toBe(leader(results.observations.filter(({ cause }) => !cause)));
});

test("Verified's labels and tasks join its matrix", async () => {
  const { systems, tasks, observations, notices } = await read(
    "swebench/verified.responses.jsonl",
    "swebench/verified.model_scaffold.csv",
    "requests/swebench-verified.tasks.jsonl",
  );
  expect([systems.length, tasks.length, observations.length, notices]).toEqual([134, 500, 67_000, []]);
  expect(systems.filter(({ model, harness }) => model && harness)).toHaveLength(84);
  expect(tasks.every(({ repository, request, size }) => repository && request && size > 0)).toBe(true);
});

test("swebench.com's entries bear out their scores, and the one without instances is named", async () => {
  const results = await read("swebench/bash-only.leaderboard-entries.json");
  expect(scores(results).map(([, solved]) => solved)).toEqual([384, 379, 379, 378]);
  expect(messages(results)).toMatch(
    /^[^\n]*1 entry with a score but no instances: "mini-SWE-agent \+ GPT-5-2 Codex"\.$/,
  );
});

test("SWE-bench's run and instance reports", async () => {
  const run = await read("formats/swebench-harness/run-report.claude-4-5-opus-high.json");
  expect(scores(run)).toEqual([["run-report.claude-4-5-opus-high", 17, 49]]);
  expect(scores(await read("formats/swebench-harness/logs"))).toEqual([["swebench-harness", 1, 2]]);
});

test("Inspect's own logs", async () => {
  expect(outcomes(await read("formats/inspect/log_formats.eval"))).toEqual(
    outcomes(await read("formats/inspect/log_formats.json")),
  );
  expect(scores(await read("formats/inspect"))).toEqual([
    ["openai/gpt-4o-mini", 2, 3],
    ["ollama/llama3.1", 0, 1],
    ["ollama/gemma3", 1, 1],
  ]);
});
