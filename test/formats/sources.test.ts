import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { readResults } from "../../src/exchange/read-results.js";
import { temporaryFolder, writeFiles } from "../support/folders.js";
import { jsonLines, messages, resultsOf, zipOf, zstdMember } from "../support/result-files.js";

const table = (...rows) => ["system,task,resolved", ...rows].join("\n");

describe("several sources", () => {
  test("labels and features join the results", async () => {
    const { systems, tasks } = await resultsOf({
      "labels.csv": "agent,model,scaffold\nA,opus,tool\nabsent,haiku,tool",
      "a.csv": table("a,007,1"),
      "b.jsonl": jsonLines({ subject_id: "b", responses: { "007": 0 } }),
      "tasks.jsonl": jsonLines(
        {
          instance_id: "007",
          repo: "x/y",
          problem_statement: "Fix it",
          patch: "--- a\n+++ b\n-old\n+new\n same",
        },
        { instance_id: "7", repo: "z" },
      ),
    });
    expect(systems).toEqual([{ name: "a", model: "opus", harness: "tool" }, { name: "b" }]);
    expect(tasks).toEqual([{ id: "007", repository: "x/y", request: "Fix it", size: 2 }]);
  });

  test("task sets that do not overlap are refused, and those that differ are reported", async () => {
    await expect(
      resultsOf({ "a.csv": table("a,t1,1", "a,t2,1"), "b.csv": table("b,T-1,1") }),
    ).rejects.toThrow(
      '"b" (b.csv, row 2; tasks "T-1") shares no task with "a" (a.csv, row 2; tasks "t1", "t2").',
    );
    const results = await resultsOf({
      "a.csv": table("a,t1,1", "a,t2,1"),
      "b.csv": table("b,t1,1"),
      "l.csv": "system,model\nc,opus",
    });
    expect(messages(results)).toContain('"b" (b.csv, row 2) has 1 of the 2 tasks');
    expect(messages(results)).toContain("l.csv describes no system that has results");
  });

  test("two files may repeat a result but not contradict it", async () => {
    expect(messages(await resultsOf({ "a.csv": table("a,t1,1"), "b.csv": table("a,t1,1") }))).toContain(
      "counted once",
    );
    await expect(resultsOf({ "a.csv": table("a,t1,1"), "b.csv": table("a,t1,0") })).rejects.toThrow(
      'b.csv, row 2: "a" already has the opposite result for task "t1", at a.csv, row 2.',
    );
  });

  test("a folder's other files are named and left out, and a link back to it ends", async () => {
    await using folder = temporaryFolder();
    writeFiles(folder.path, {
      "runs/a.csv": table("a,t1,1"),
      "runs/config.json": '{"seed": 1}',
      "runs/ids.json": "[[1]]",
    });
    symlinkSync(join(folder.path, "runs"), join(folder.path, "runs", "latest"));
    const results = await readResults(["runs"], { directory: folder.path });
    expect(results.observations).toHaveLength(1);
    expect(messages(results)).toBe(
      'Left out 2 files in no known format: "runs/config.json", "runs/ids.json".',
    );
    await expect(readResults(["run"], { directory: folder.path })).rejects.toThrow(
      'There is no file or folder "run".',
    );
  });
});

test.for([
  ["an archive", zipOf({ "header.json": zstdMember("{}") }).subarray(0, 60)],
  ["a Parquet file", "PAR1 and no more"],
])("%s that was cut short is refused", async ([, file]) => {
  await expect(resultsOf({ file })).rejects.toThrow("Cannot read file");
});
