import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { InputError } from "../../src/domain/errors.js";
import { resultsReaders } from "../../src/exchange/readers.js";
import {
  harborTrial,
  inspectLog,
  inspectSample,
  jsonLines,
  promptfooResult,
  resultsOf,
  terminalBenchTrial,
} from "../support/result-files.js";

const DETAILS = {
  "007": { resolved: true, cost: 1, api_calls: 3 },
  "1.10": { resolved: false, cost: 2, api_calls: 4 },
};
const arenaRow = (example_id, correct) => ({
  benchmark_id: "b",
  model: "m",
  example_id,
  pass1: correct,
  correct,
  count: 1,
});

/** In each, one system solves task 007 and fails task 1.10. */
const SAMPLES = {
  "response matrix": { "a.jsonl": jsonLines({ subject_id: "m", responses: { "007": 1, "1.10": 0 } }) },
  "eval-arena rows": { "a.jsonl": jsonLines(arenaRow("007", 1), arenaRow("1.10", 0)) },
  "Harbor job": {
    "job/result.json": JSON.stringify({
      n_total_trials: 2,
      stats: { evals: { m: { metrics: [{ mean: 0.5 }] } } },
    }),
    "job/a/result.json": harborTrial("007", 1),
    "job/b/result.json": harborTrial("1.10", 0),
  },
  "Inspect log": {
    "a.json": JSON.stringify(inspectLog([inspectSample("007", "C"), inspectSample("1.10", "I")])),
  },
  "SWE-bench experiments": {
    "evaluation/bash-only/20250101_m/per_instance_details.json": JSON.stringify(DETAILS),
    "evaluation/bash-only/20250101_m/metadata.yaml": "info: { name: m, resolved: 50 }",
  },
  "swebench.com entries": {
    "a.json": JSON.stringify([{ name: "m", folder: "m", resolved: 50, per_instance_details: DETAILS }]),
  },
  "SWE-bench run report": {
    "m.run.json": JSON.stringify({ resolved_ids: ["007"], unresolved_ids: ["1.10"] }),
  },
  "SWE-bench instance report": {
    "m/007/report.json": JSON.stringify({ "007": { resolved: true, patch_successfully_applied: true } }),
    "m/1.10/report.json": JSON.stringify({ resolved: false, patch_successfully_applied: false }),
  },
  "Terminal-Bench 1 run": {
    "run/results.json": JSON.stringify({
      results: [terminalBenchTrial("007", true), terminalBenchTrial("1.10", false)],
      n_resolved: 1,
      accuracy: 0.5,
    }),
  },
  "promptfoo output": {
    "a.json": JSON.stringify({
      results: { results: [promptfooResult("007", true), promptfooResult("1.10", false)] },
    }),
  },
  "SWE-bench Pro results": { "m/eval_results.json": JSON.stringify({ "007": true, "1.10": false }) },
  table: { "a.csv": "system,task,resolved\nm,007,1\nm,1.10,0\n" },
};

// Predictions hold no results of their own.
const FORMATS = resultsReaders.map(({ format }) => format).filter((name) => name !== "SWE-bench predictions");

describe.for(FORMATS)("%s", (format) => {
  const files = SAMPLES[format];
  const [[firstName, firstContent]] = Object.entries(files);
  const verdicts = ({ observations }) =>
    Object.fromEntries(observations.map(({ task, resolved }) => [task.split(" ")[0], resolved]));

  test("is found in a folder, and keeps ids as they are written", async () => {
    const results = await resultsOf({ ...files, "notes.txt": "Not results" }, { paths: ["."] });
    expect(new Set(results.sources.map((source) => source.format))).toEqual(new Set([format]));
    expect(results.systems).toHaveLength(1);
    expect(verdicts(results)).toEqual({ "007": true, "1.10": false });
    // These alone cannot show how many patches there were.
    const flatters = format === "SWE-bench instance report";
    expect(results.notices).toMatchObject(
      flatters ? [{ message: expect.stringContaining('"m" may be too high') }] : [],
    );
  });

  test("is recognised by its content, under any name and with a byte-order mark", async () => {
    const name = firstName.replace(/[^/]+$/, "download");
    const { sources } = await resultsOf({ ...files, [name]: `\ufeff${firstContent}` }, { paths: [name] });
    expect(sources).toEqual([{ path: name, format }]);
  });

  test("counts once when it is named twice", async () => {
    expect((await resultsOf(files, { paths: [firstName, ".", "."] })).observations).toHaveLength(2);
  });

  test("when damaged, is read or refused with a message that names a file", () => {
    const junk = fc.constantFrom("", "null", "[]", "{}", '"x"', "-1", "0.5", "true", '"', ",", "\n");
    const tokens = firstContent.match(/"[^"]*"|[\w.]+|./gs);
    return fc.assert(
      fc.asyncProperty(fc.nat(tokens.length - 1), junk, async (at, replacement) => {
        const damaged = { ...files, [firstName]: tokens.with(at, replacement).join("") };
        await resultsOf(damaged, { paths: [firstName] }).catch((error) => {
          expect(error).toBeInstanceOf(InputError);
          expect(error.message).toContain(firstName);
        });
      }),
      { seed: 1, numRuns: 40 },
    );
  });
});
