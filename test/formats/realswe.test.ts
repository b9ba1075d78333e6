// needs: time

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { exportTo } from "../../src/app/export.js";
import { importFrom } from "../../src/app/import.js";
import { findParts } from "../../src/exchange/realswe/find.js";
import { readRealSwe } from "../../src/exchange/realswe/read.js";
import { realSweFiles } from "../../src/exchange/realswe/write.js";
import { Source } from "../../src/formats/files/source.js";
import { Catalogue } from "../../src/requests/catalogue.js";
import { Store } from "../../src/store/store.js";
import { cleanEnvironment, mergerate } from "../support/cli.js";
import { family } from "../support/families.js";
import { temporaryFolder, writeFiles } from "../support/folders.js";
import { testRepository } from "../support/repository.js";
import { jsonLines } from "../support/result-files.js";
import { paperTask } from "../support/stand-in.js";

const head = (id, type) => ({ instance_id: id, repo: "o/r", base_commit: "abc", issue_type: type });
const tail = { source: "swebench_pro", image_name: "image:1" };
const voice = {
  formality: "casual",
  sentence_type: "imperative",
  certainty: "confident",
  perspective: "preserve",
};
const styleHead = (name) => ({
  format_version: 1,
  artifact: "realswe_style_profile",
  name,
  status: "complete",
  instances: 2,
  data_file: "data.jsonl",
});
const STYLED = jsonLines(
  { instance_id: "b", rephrased_fields: { P: "café broke ", D: "d!", R: "r!", E: null, A: "a!\n" } },
  { instance_id: "f", rephrased_fields: { P: "add it", M: "m!", A: null } },
);
const TASKS = jsonLines(
  { ...head("b", "bug"), problem_statement: "café broke \n\na!", composition: "PA", ...tail },
  { ...head("f", "feature"), problem_statement: "add it\n\nInterface: it()", composition: "P", ...tail },
);

/** In the shapes that RealSWE's source writes. */
const FILES = {
  "task-families.jsonl": jsonLines(
    {
      ...head("b", "bug"),
      ...tail,
      interface_suffix: null,
      restructured_fields: { P: "Café broke.", D: "d", R: "r", E: null, A: "a" },
    },
    {
      ...head("f", "feature"),
      ...tail,
      interface_suffix: "Interface: it()",
      restructured_fields: { P: "Add it.", M: "m", A: null },
    },
  ),
  "manifest.yaml": stringify({
    format_version: 1,
    artifact: "realswe_task_families",
    data_file: "task-families.jsonl",
    instances: 2,
    field_aliases: { bug: { P: "describe_the_bug" } },
    sources: { swebench_pro: { dataset: "set", revision: "123" } },
    selection: {
      candidate_instances: 3,
      selected_instances: 2,
      excluded_instances: 1,
      excluded_instance_ids: ["x"],
    },
  }),
  "styles/shipped/data.jsonl": STYLED,
  "styles/shipped/manifest.yaml": stringify({
    ...styleHead("shipped"),
    immutable: true,
    description: "As published.",
    generation: {
      source: "paper",
      model: "m1",
      reasoning_effort: "low",
      prompt: { version: "v1" },
      style: voice,
    },
  }),
  "styles/generated/data.jsonl": STYLED,
  "styles/generated/manifest.yaml": stringify({
    ...styleHead("generated"),
    expected_instances: 2,
    model: "m2",
    reasoning_effort: "high",
    style: voice,
    prompt_version: "v3",
  }),
  "benchmarks/bench/tasks.jsonl": TASKS,
  "benchmarks/bench/manifest.yaml": stringify({
    format_version: 1,
    artifact: "realswe_benchmark",
    name: "bench",
    instances: 2,
    data_file: "tasks.jsonl",
    style_profile: "shipped",
    composition: { bug: { P: 1, PA: 2.5 }, feature: "P" },
    seed: "20020709",
    counts: {
      total: 2,
      by_source: { swebench_pro: 2 },
      by_issue_type: { bug: 1, feature: 1 },
      by_composition: { P: 1, PA: 1 },
    },
    schema: [
      "instance_id",
      "repo",
      "base_commit",
      "issue_type",
      "problem_statement",
      "composition",
      "source",
      "image_name",
    ],
  }),
};

function given(files) {
  const repo = testRepository();
  writeFiles(join(repo.path, "in"), files);
  const options = { directory: repo.path, env: cleanEnvironment(repo.home) };
  return {
    ...repo,
    import: (path = "in") => importFrom({ ...options, path }),
    export: () => exportTo({ ...options, format: "realswe", out: "out" }),
    store: () => Store.open(join(repo.path, ".mergerate")),
    exported: (name) => readFileSync(join(repo.path, "out", name), "utf8"),
  };
}

test("what is imported is exported again: rows byte for byte, and manifests key for key", async () => {
  await using repo = given({ ...FILES, "styles/generated/checkpoint.jsonl": STYLED + STYLED });
  expect((await repo.import()).counts).toEqual({ family: 2, style: 2, benchmark: 1 });
  await repo.export();
  for (const [name, text] of Object.entries(FILES)) {
    const read = name.endsWith(".yaml") ? parse : String;
    expect(read(repo.exported(name)), name).toEqual(read(text));
  }
  expect(repo.exported("styles/own/data.jsonl")).toContain("Café broke.");
});

test("both shapes of style manifest are read, and the families join the tasks with their ids", async () => {
  await using repo = given(FILES);
  await repo.import();
  using store = repo.store();
  const read = { formality: "casual", sentenceType: "imperative", certainty: "confident" };
  expect(store.styles.all()).toEqual([
    { name: "generated", model: "m2", promptVersion: "v3", voice: read },
    { name: "shipped", model: "m1", promptVersion: "v1", voice: read },
  ]);
  const text = (variant) => new Catalogue(store).composer(variant)(paperTask("f")).text;
  expect(["bench", "MP@generated"].map(text)).toEqual([
    "add it\n\nInterface: it()",
    "m!\n\nadd it\n\nInterface: it()",
  ]);
});

test("a benchmark with no families and no manifest keeps its own texts", async () => {
  await using repo = given({ "RealSWE-bench/tasks.jsonl": TASKS });
  await repo.import("in/RealSWE-bench/tasks.jsonl");
  await repo.export();
  expect(repo.exported("benchmarks/RealSWE-bench/tasks.jsonl")).toBe(TASKS);
  using store = repo.store();
  expect(new Catalogue(store).composer("RealSWE-bench")(paperTask("b")).text).toBe("café broke \n\na!");
});

test.each([
  [
    "a repeated id",
    "styles/shipped/data.jsonl",
    (text) => text.replace('"f"', '"b"'),
    /line 2: "b" is there twice/,
  ],
  ["a file cut short", "benchmarks/bench/tasks.jsonl", (text) => text.split("\n")[0], /has 1 row.*says 2/],
  [
    "a field of the other type",
    "task-families.jsonl",
    (text) => text.replace('"M"', '"D"'),
    /a feature has no field "D"/,
  ],
  [
    "a style of another set",
    "styles/shipped/data.jsonl",
    (text) => text.replace('"f"', '"g"'),
    /no family "g"/,
  ],
  [
    "a name that is a path",
    "styles/shipped/manifest.yaml",
    (text) => text.replace("shipped", "../x"),
    /name is "..\/x"/,
  ],
  [
    "a later format",
    "manifest.yaml",
    (text) => text.replace("version: 1", "version: 2"),
    /format_version is 2/,
  ],
])("%s is named, and nothing is stored", async (_, name, spoil, message) => {
  await using repo = given({ ...FILES, [name]: spoil(FILES[name]) });
  await expect(repo.import()).rejects.toMatchObject({
    name: "InputError",
    message: expect.stringMatching(message),
  });
  using store = repo.store();
  expect(store.families.all()).toEqual([]);
});

test("export warns of what RealSWE would refuse, and replaces nothing", async () => {
  await using repo = given({ "kept.txt": "kept" });
  using store = repo.store();
  store.tasks.put(paperTask("t"));
  expect((await mergerate(repo, ["export", "realswe", "--out", "in"])).exitCode).toBe(2);
  expect(existsSync(join(repo.path, "in/kept.txt"))).toBe(true);
  expect(await mergerate(repo, ["export", "realswe", "--out", "out"])).toMatchObject({
    exitCode: 0,
    stderr: expect.stringMatching(/both types.*absent/s),
  });
});

test("any text survives writing and reading", async () => {
  await using folder = temporaryFolder();
  const text = fc.oneof(fc.string({ unit: "binary" }), fc.constantFrom("[NaN]", "a\r\n\u2028b", ""));
  await fc.assert(
    fc.asyncProperty(text, fc.option(text), text, async (P, D, note) => {
      const origin = { repository: P, base: "b", source: "s", image: null, interfaceNote: note };
      const families = [family("id", "bug", { P, D }, { origin })];
      writeFiles(folder.path, realSweFiles({ families, styles: [], benchmarks: [], manifests: {} }));
      expect((await readRealSwe(await findParts(Source.open(folder.path)), [])).families).toEqual(families);
    }),
    { seed: 1, numRuns: 40 },
  );
});
