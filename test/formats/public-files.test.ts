import { describe, expect, test } from "vitest";
import { readVotes } from "../../src/formats/votes/read-votes.js";
import { temporaryFolder, writeFiles } from "../support/folders.js";
import {
  harborTrial,
  jsonLines,
  messages,
  promptfooResult,
  resultsOf,
  terminalBenchTrial,
} from "../support/result-files.js";

const inFolder = (files) =>
  resultsOf(
    Object.fromEntries(
      Object.entries(files).map(([name, value]) => [
        name,
        typeof value === "string" ? value : JSON.stringify(value),
      ]),
    ),
    { paths: ["."] },
  );

/** "solved/scored" for each system. */
function scores({ systems, observations }) {
  const count = (name, ...verdicts) =>
    observations.filter(({ system, resolved }) => system === name && verdicts.includes(resolved)).length;
  return Object.fromEntries(
    systems.map(({ name }) => [name, `${count(name, true)}/${count(name, true, false)}`]),
  );
}

describe("a folder named for one of SWE-bench's splits", () => {
  const read = async (lists) =>
    Object.values(scores(await inFolder({ "verified/20250101_a/results/results.json": lists })));

  test("gives way to the file's own total", async () => {
    expect(await read({ total_instances: 4, resolved: ["x-1"], unremoved_images: ["image"] })).toEqual([
      "1/4",
    ]);
    expect(await read({ total_instances: 2, resolved_ids: ["x-1"], unresolved_ids: ["x-2"] })).toEqual([
      "1/2",
    ]);
  });

  test("gives way to another benchmark's own ids", async () => {
    expect(await read({ resolved: ["acme__a-1"], unresolved: ["acme__a-2"] })).toEqual(["1/2"]);
    expect(await read({ resolved: ["django__django-1"], unresolved: ["django__django-2"] })).toEqual([
      "1/500",
    ]);
  });
});

describe("predictions beside instance reports", () => {
  const reports = (folder, verdicts) =>
    Object.fromEntries(
      Object.entries(verdicts).map(([id, resolved]) => [
        `${folder}/${id}/report.json`,
        { [id]: { resolved, patch_successfully_applied: true } },
      ]),
    );
  const predictions = (agent, patches) =>
    jsonLines(
      ...Object.entries(patches).map(([instance_id, model_patch]) => ({
        instance_id,
        model_name_or_path: agent,
        model_patch,
      })),
    );
  const RUN = "logs/run_evaluation/one";

  test("give the denominator, each for its own agent", async () => {
    const results = await inFolder({
      ...reports(`${RUN}/org__a`, { t1: true, t2: false }),
      ...reports(`${RUN}/b`, { t1: true, t2: true }),
      "a.jsonl": predictions("org/a", { t1: "x", t2: "x", t3: "", t4: "x", t5: null }),
      "b.json": {
        t1: { model_name_or_path: "b", model_patch: "x" },
        t3: { model_name_or_path: "b", model_patch: "" },
      },
    });
    expect(scores(results)).toEqual({ "org__a.one": "1/5", "b.one": "2/3" });
    expect(messages(results)).toContain("4 trials without a verdict counted as failed");
  });

  test("belong to the nearest reports, whatever they call the agent", async () => {
    const run = (name, patches) => ({
      ...reports(`${name}/logs`, { t1: true }),
      [`${name}/preds.jsonl`]: predictions("gpt", patches),
    });
    const results = await inFolder({
      ...run("a", { t1: "x", t2: "" }),
      ...run("b", { t1: "x", t2: "", t3: "" }),
    });
    expect(scores(results)).toEqual({ a: "1/2", b: "1/3" });
  });

  test("add nothing to an unfinished evaluation, or to a run's own summary", async () => {
    const all = { "p.jsonl": predictions("a", { t1: "x", t2: "x", t3: "x" }) };
    const unfinished = await inFolder({ ...reports(`${RUN}/a`, { t1: true }), ...all });
    expect(scores(unfinished)).toEqual({ "a.one": "1/1" });
    expect(messages(unfinished)).toContain("looks unfinished");
    const summed = await inFolder({ "a.one.json": { resolved_ids: ["t1"], unresolved_ids: ["t2"] }, ...all });
    expect([scores(summed), messages(summed)]).toEqual([{ "a.one": "1/2" }, ""]);
  });

  test("are left out, with a warning, where they could be anyone's", async () => {
    const results = await inFolder({
      ...reports(`${RUN}/a`, { t1: true }),
      ...reports(`${RUN}/b`, { t1: true }),
      "p.jsonl": predictions("c", { t1: "x", t2: "" }),
    });
    expect(scores(results)).toEqual({ "a.one": "1/1", "b.one": "1/1" });
    expect(messages(results)).toContain('Left out the patches of "c"');
  });
});

describe("Harbor", () => {
  const started = { agent_execution: { started_at: "2025-01-14T10:00:00Z" } };
  test.for([
    ["Command timed out after 300 seconds", started, false],
    ["Command timed out after 300 seconds", {}, null],
    ["Model call failed at episode 3: Request timed out", started, null],
    ["Docker compose command failed", started, null],
  ])("judges the error %j", async ([exception_message, phase, resolved]) => {
    const exception_info = { exception_type: "RuntimeError", exception_message };
    const results = await inFolder({
      "job/a/result.json": harborTrial("a", null, { ...phase, exception_info }),
    });
    expect(results.observations[0].resolved).toBe(resolved);
  });

  test("reads the finished trials of a stopped job, and none of its logs", async () => {
    const results = await inFolder({
      "job/config.json": { job_name: "job" },
      "job/a/result.json": harborTrial("a", 1),
      "job/b/config.json": { trial_name: "b" },
      "job/b/agent/table.csv": "system,task,resolved\nz,a,1\n",
    });
    expect(scores(results)).toEqual({ "terminus + opus": "1/1" });
    expect(messages(results)).toContain("was stopped");
  });
});

describe("Terminal-Bench 1", () => {
  const run = (folder, model_name, trials, isFinished = true) => ({
    [`${folder}/run_metadata.json`]: { run_id: folder, agent_name: "droid", model_name },
    ...Object.fromEntries(
      trials.flatMap((trial) => [
        [`${folder}/${trial.task_id}/${trial.trial_name}/results.json`, { ...trial, id: folder }],
        [`${folder}/${trial.task_id}/${trial.trial_name}/agent-logs/debug.json`, "{broken"],
      ]),
    ),
    ...(isFinished && {
      [`${folder}/results.json`]: {
        results: trials.map((trial) => ({ ...trial, id: folder })),
        n_resolved: 1,
        accuracy: 0.5,
      },
    }),
  });
  const TRIALS = [
    terminalBenchTrial("a", true),
    terminalBenchTrial("b", null, { failure_mode: "test_timeout" }),
  ];

  test("takes runs of one agent and model for repeats, stopped ones too", async () => {
    const results = await inFolder({
      ...run("one", "opus", TRIALS),
      ...run("two", "opus", TRIALS.slice(0, 1), false),
    });
    expect(scores(results)).toEqual({ "droid + opus": "2/3" });
  });

  test("keeps runs that log no model apart, unless they are one entry of the leaderboard", async () => {
    expect(scores(await inFolder({ ...run("one", null, TRIALS), ...run("two", null, TRIALS) }))).toEqual({
      "droid (one)": "1/2",
      "droid (two)": "1/2",
    });
    const entry = "20250924_droid_gpt-5";
    expect(
      scores(await inFolder({ ...run(`${entry}/one`, null, TRIALS), ...run(`${entry}/two`, null, TRIALS) })),
    ).toEqual({ [entry]: "2/4" });
  });
});

describe("promptfoo", () => {
  test("counts repeats as attempts, and leaves a failed call unscored", async () => {
    const rows = [
      promptfooResult("a", true, { testIdx: 0 }),
      promptfooResult("a", false, { testIdx: 1, failureReason: 1, error: "Expected 4", gradingResult: {} }),
      promptfooResult("b", false, { testIdx: 2, failureReason: 2, error: "API error: 429" }),
    ];
    const results = await inFolder({ "out.jsonl": jsonLines(...rows) });
    expect([results.tasks.length, scores(results)]).toEqual([2, { opus: "1/2" }]);
  });

  test("makes a system of each prompt", async () => {
    const rows = [
      promptfooResult("a", true),
      promptfooResult("a", false, { promptIdx: 1, prompt: { label: "You are\n{{question}}" } }),
    ];
    expect(scores(await inFolder({ "out.json": { results: { version: 3, results: rows } } }))).toEqual({
      "opus (plain)": "1/1",
      "opus (column 2)": "0/1",
    });
  });
});

test("files of true and false are named by their folder or their own name, and settings are none", async () => {
  const results = await inFolder({
    "a/eval_results.json": { "x-1": true, "x-2": false },
    "b.json": { "x-1": true, "x-2": true },
    "settings.json": { debug: true, quiet: false },
  });
  expect(scores(results)).toEqual({ a: "1/2", b: "2/2" });
});

test("a vote may name the winner's column", async () => {
  await using folder = temporaryFolder();
  writeFiles(folder.path, { "votes.csv": "model_a,Challenger,winner\nx,y,challenger\nx,y,model_a\n" });
  const { votes } = await readVotes("votes.csv", {
    directory: folder.path,
    columns: { left: "Challenger", right: "model_a" },
  });
  expect(votes.map((vote) => vote[vote.winner])).toEqual(["y", "x"]);
});
