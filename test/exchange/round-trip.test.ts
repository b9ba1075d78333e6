// needs: sandbox, interchange

import { mkdtempSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { execa } from "execa";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { packagePath } from "../../src/files/package-root.js";
import { Repository } from "../../src/git/repository.js";
import { exportTo, importFrom, mine, report, run } from "../../src/index.js";
import { addBundle, createMirror, shapeOf, writeBundle } from "../../src/workspace/bundles.js";
import { cleanEnvironment, mergerate, mergerateJson } from "../support/cli.js";
import { inExportedTask } from "../support/exported.js";
import { testTool, writeFiles } from "../support/folders.js";
import { testMachine } from "../support/machine.js";
import { inStore } from "../support/mined.js";
import { modelServer, runsCommands, TEST_KEY } from "../support/model-server.js";
import { testRepository } from "../support/repository.js";

const ANSWER = "the-answer-that-nobody-may-read";
const SOLVE = `sed -i 's/wrong/${ANSWER}/' word.js`;
const REQUEST = "Fix the word\n\nIt is wrong.\u2028Café.\n\nExpected behavior: the right word is exported.";
const TESTS = `const { test } = require("node:test");
const { equal } = require("node:assert");
test("has its dependency", () => equal(require("helper"), 1));
`;
const BASE = {
  "package.json": '{"scripts": {"test": "node --test"}}',
  ".gitignore": "node_modules\nbuilt.js\n",
  "word.js": 'module.exports = "wrong";\n',
  "word.test.js": TESTS,
  "mergerate.yaml": JSON.stringify({
    install: "mkdir -p node_modules/helper && echo 'module.exports = 1' > node_modules/helper/index.js",
    build: "test -f built.js || cp word.js built.js",
  }),
};

const repo = testRepository();
const at = (...parts) => join(repo.home, ...parts);
const options = (place = repo, env = {}) => ({
  directory: place.path,
  env: cleanEnvironment(repo.home, env),
  approve: async () => {},
});
const rowsOf = (path) =>
  readFileSync(path, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
const python = (...args) =>
  execa(testTool("interchange", "bin", "python"), [packagePath("test", "exchange", "loaders.py"), ...args], {
    cwd: repo.home,
    env: { HOME: repo.home, HF_HUB_OFFLINE: "1", PYTHON_DOTENV_DISABLED: "1", PYTHONUTF8: "1" },
    extendEnv: false,
  });

let id;
let machine;

beforeAll(async () => {
  repo.commit("Start", BASE);
  repo.git("branch", "base");
  repo.commit(REQUEST, {
    "word.js": `module.exports = "${ANSWER}";\n`,
    "word.test.js": `${TESTS}test("is >>>>> long\\nenough ", () => equal(require("./built").length, ${ANSWER.length}));\n`,
  });
  [{ id }] = (await mine(options())).tasks;
  await using server = await modelServer(runsCommands(SOLVE));
  await run({ ...options(repo, server.env), agents: ["bash:gpt-5.5"] });
  await exportTo({ ...options(), format: "harbor", out: at("tasks"), requests: ["original", "minimal"] });
  for (const format of ["swebench", "predictions"])
    await exportTo({ ...options(), format, out: at(`${format}.jsonl`) });
  await exportTo({ ...options(), format: "atif", out: at("atif") });
  machine = await testMachine(repo);
});

afterAll(async () => {
  await machine?.[Symbol.asyncDispose]();
  await repo[Symbol.asyncDispose]();
});

const inTask = (script) => inExportedTask(machine, at("tasks", id), script, { given: at("given") });

const rewardAfter = async (script) =>
  (await inTask(`${script}\n/tests/test.sh\ncat /logs/verifier/reward.txt`)).trim().split("\n").slice(-2);

describe("a Harbor export", () => {
  test("loads in Harbor, with a task for each variant", async () => {
    const [original, minimal, other] = JSON.parse((await python("harbor", at("tasks"))).stdout);
    expect([original.name, minimal.name, other]).toEqual([`repo/${id}`, `repo/${id}__minimal`, undefined]);
    expect(original.instruction).toContain("Expected behavior");
    expect(minimal.instruction).not.toContain("Expected behavior");
    expect(original.config).toMatchObject({
      agent: { network_mode: "allowlist", timeout_sec: 1800 },
      verifier: { network_mode: "no-network" },
      environment: { workdir: "/workspace" },
    });
  });

  test("is rewarded with its solution, even when the repository is gone", async () => {
    expect(await rewardAfter("/solution/solve.sh && rm -rf .git")).toEqual(["Resolved.", "1"]);
  });

  test("shows no answer, and is not rewarded without the solution, whatever is done to tests and built files", async () => {
    const script = `
      if { git cat-file --batch-all-objects --batch; grep -r "" . /setup /tests; } | grep -e ${ANSWER}; then exit 9; fi
      if grep -r "long" . /setup --include='*.js'; then exit 8; fi
      echo 'require("node:test").test("is >>>>> long\\\\nenough ", () => {})' >> word.test.js
      echo 'module.exports = "x".repeat(${ANSWER.length})' > built.js`;
    expect(await rewardAfter(script)).toEqual(["Unresolved: 1 required test did not pass.", "0"]);
  });
});

test("SWE-bench loads the instances and predictions, and grades by the instance's script", async () => {
  const harness = python("swebench", at("swebench.jsonl"), at("predictions.jsonl"));
  const lines = harness[Symbol.asyncIterator]();
  const { ids, script, predictions } = JSON.parse((await lines.next()).value);
  expect(ids).toEqual([id]);
  expect(predictions).toMatchObject([{ instance_id: id, model_name_or_path: "bash:gpt-5.5" }]);
  writeFiles(at("given"), { "eval.sh": script, "patch.diff": predictions[0].model_patch });
  writeFileSync(at("with.log"), await inTask("git apply /given/patch.diff; bash /given/eval.sh 2>&1"));
  writeFileSync(at("without.log"), await inTask("bash /given/eval.sh 2>&1"));
  harness.stdin.end(`${at("with.log")}\n${at("without.log")}\n`);
  const [solved, unsolved] = JSON.parse((await lines.next()).value);
  await lines.next();
  expect(solved).toMatchObject({ resolved: true });
  expect(unsolved).toMatchObject({
    resolved: false,
    patch_successfully_applied: true,
    tests_status: { FAIL_TO_PASS: { success: [] }, PASS_TO_PASS: { failure: [] } },
  });
});

test("Harbor's validator accepts a trajectory, which holds the agent's calls and their results", async () => {
  expect(JSON.parse((await python("atif", at("atif"))).stdout)).toEqual([[]]);
  const { steps, extra } = JSON.parse(readFileSync(at("atif", readdirSync(at("atif"))[0]), "utf8"));
  expect(extra).toMatchObject({ task: id, outcome: "resolved" });
  expect(steps[0]).toMatchObject({ source: "user", message: expect.stringContaining("Fix the word") });
  const [call] = steps[1].tool_calls;
  expect(Object.values(call.arguments)).toContain(SOLVE);
  expect(steps[1].observation.results).toMatchObject([{ source_call_id: call.tool_call_id }]);
});

test("an unfair task is exported only when it is named", async () => {
  const fairness = inStore(repo, (store) => store.fairness.get(id));
  inStore(repo, (store) => store.fairness.put({ ...fairness, telling: ["the right word is exported"] }));
  try {
    const unfair = { ...options(), format: "swebench", out: at("unfair.jsonl") };
    await expect(exportTo(unfair)).rejects.toThrow(`nothing to export but what is unfair: ${id}`);
    expect((await exportTo({ ...unfair, tasks: [id] })).counts).toEqual({ instance: 1 });
  } finally {
    inStore(repo, (store) => store.fairness.put(fairness));
  }
});

test("no export holds a key or a path of this machine", async () => {
  const packed = /^H4sI\S+$/m.exec(rowsOf(at("swebench.jsonl"))[0].eval_script)[0];
  writeFileSync(at("kit.json"), gunzipSync(Buffer.from(packed, "base64")));
  const secrets = [TEST_KEY, repo.path, repo.home, packagePath(), testTool().replace(/\/node_modules.*/, "")];
  const exports = ["tasks", "atif", "swebench.jsonl", "predictions.jsonl", "kit.json"].map((name) =>
    at(name),
  );
  const found = await execa("grep", ["-rlF", "-f", "-", ...exports], {
    input: secrets.join("\n"),
    reject: false,
  });
  expect([found.exitCode, found.stdout]).toEqual([1, ""]);
});

describe("in a clone that has never had the fix", () => {
  const clone = testRepository();
  const diff = (word) =>
    `--- a/word.js\n+++ b/word.js\n@@ -1 +1 @@\n-module.exports = "wrong";\n+module.exports = "${word}";`;
  const take = (name, content, labels = {}) => {
    writeFiles(repo.home, { [name]: JSON.stringify(content) });
    return importFrom({ ...options(clone), path: at(name), ...labels });
  };
  let objects;

  beforeAll(async () => {
    clone.git("pull", "--quiet", repo.path, "base");
    objects = clone.git("count-objects", "-v");
    const [instance] = rowsOf(at("swebench.jsonl"));
    const foreign = { ...instance, instance_id: "other__project-1", base_commit: "1".repeat(40) };
    expect((await take("instances.json", [instance, foreign])).counts).toEqual({ task: 1 });
  });
  afterAll(() => clone[Symbol.asyncDispose]());

  test("an instance becomes the same task, the repository is not written, and a worker can get the commit", async () => {
    const [imported, mined] = [clone, repo].map((place) => inStore(place, (store) => store.tasks.get(id)));
    const { failToPass, passToPass, request, base } = mined;
    expect(imported).toMatchObject({ failToPass, passToPass, request, base });
    expect([clone.git("count-objects", "-v"), clone.git("status", "--porcelain")]).toEqual([objects, ""]);

    const source = await Repository.open(clone.path);
    const mirror = await createMirror(mkdtempSync(at("mirror-")), await shapeOf(source));
    await addBundle(mirror, await writeBundle(source, [imported.commit], [], mkdtempSync(at("bundle-"))));
    expect(await (await mirror.snapshot(imported.commit)).read("word.js")).toContain(ANSWER);
  });

  test("an imported task is checked for fairness, like a mined one", () => {
    const [imported, mined] = [clone, repo].map((place) => inStore(place, (store) => store.fairness.get(id)));
    expect(imported).toEqual({ ...mined, task: id });
  });

  test("one change is one task, whatever its wording or id", async () => {
    expect(await importFrom({ ...options(clone), path: at("tasks") })).toMatchObject({
      format: "harbor",
      counts: { task: 0 },
    });
    const [instance] = rowsOf(at("swebench.jsonl"));
    await expect(take("renamed.json", { ...instance, instance_id: "acme__words-1" })).rejects.toThrow(
      `the same change as task ${id}`,
    );
  });

  test("mining the change that was imported makes no second task", async () => {
    await using later = testRepository();
    later.git("pull", "--quiet", repo.path, "base");
    const [instance] = rowsOf(at("swebench.jsonl"));
    writeFiles(repo.home, { "other-id.json": JSON.stringify({ ...instance, instance_id: "acme__words-1" }) });
    await importFrom({ ...options(later), path: at("other-id.json") });
    later.git(
      "pull",
      "--quiet",
      repo.path,
      inStore(repo, (store) => store.tasks.get(id).commit),
    );
    const mineAgain = () => mergerateJson({ ...later, home: repo.home }, ["mine"]);
    expect(await mineAgain()).toMatchObject({ tasks: [{ id: "acme__words-1" }], validated: 0 });
  });

  test("predictions are graded, reported, offered for review and exported again", async () => {
    await mergerateJson({ ...clone, home: repo.home }, [
      "import",
      at("predictions.jsonl"),
      "--agent",
      "cloud",
    ]);
    await take(
      "keyed.json",
      { [id]: { model_name_or_path: "cloud", model_patch: diff(ANSWER) } },
      { attempt: 2 },
    );
    await take("array.json", [
      { instance_id: id, model_name_or_path: "stale", model_patch: diff(ANSWER).replace("wrong", "gone") },
      { instance_id: "elsewhere-1", model_name_or_path: "stale", model_patch: null },
    ]);
    const [first, second, stale] = inStore(clone, (store) => store.trials.all());
    expect(second.patch).toBe(first.patch);
    expect(stale).toMatchObject({ provenance: { purpose: "imported" }, usage: { cost: null } });

    await exportTo({ ...options(clone), format: "eval-arena", out: at("arena.jsonl") });
    expect(rowsOf(at("arena.jsonl"))).toEqual([
      { benchmark_id: "repo", model: "cloud", example_id: id, pass1: 1, correct: 2, count: 2 },
      { benchmark_id: "repo", model: "stale", example_id: id, pass1: 0, correct: 0, count: 1 },
    ]);
    expect((await report(options(clone))).systems).toMatchObject([
      { name: "cloud", score: 1 },
      { name: "stale", score: 0 },
    ]);
    await mergerateJson({ ...clone, home: repo.home }, ["review", "bundle", at("review.html")]);
    expect(inStore(clone, (store) => store.bundles.all()[0].draws.map(({ patch }) => patch))).toContain(
      first.patch,
    );
    const oneFile = exportTo({ ...options(clone), format: "predictions", out: at("all.jsonl") });
    await expect(oneFile).rejects.toThrow("would keep only the last");
    await exportTo({ ...options(clone), format: "predictions", out: at("runs") });
    expect(readdirSync(at("runs"))).toEqual(["cloud.1.jsonl", "cloud.2.jsonl", "stale.1.jsonl"]);

    await importFrom({ ...options(clone), path: at("runs") });
    const rival = [{ instance_id: id, model_name_or_path: "cloud", model_patch: diff("other") }];
    await expect(take("rival.json", rival)).rejects.toThrow("already has another patch as attempt 1");
    expect(inStore(clone, (store) => store.trials.all())).toEqual([first, second, stale]);
  });

  test("a patch that PowerShell saved is the same patch, and a control's is never ranked", async () => {
    const saved = Buffer.from(`\ufeff${diff(ANSWER)}\n`.replaceAll("\n", "\r\n"), "utf16le");
    writeFiles(repo.home, { [`${id}.patch`]: saved });
    await importFrom({ ...options(clone), path: at(`${id}.patch`), agent: "reference" });
    const trials = inStore(clone, (store) => store.trials.all());
    expect(trials.at(-1).patch).toBe(trials[0].patch);
    expect((await report(options(clone))).systems.map(({ name }) => name)).toEqual(["cloud", "stale"]);
  });

  test("a prediction's id tells the variant that was exported, though none has run", async () => {
    await take("variant.json", [{ instance_id: `${id}__full`, model_name_or_path: "x", model_patch: "" }]);
    expect(inStore(clone, (store) => store.trials.all()).at(-1)).toMatchObject({ variant: "full" });
  });

  test("patches of which none applies are refused", async () => {
    const model_patch = diff(ANSWER).replaceAll("word.js", "repo/word.js");
    const rows = [1, 2, 3].map((attempt) => ({
      instance_id: id,
      model_name_or_path: "y",
      model_patch,
      attempt,
    }));
    await expect(take("misplaced.json", rows)).rejects.toThrow("None of the 3 patches applies");
  });

  test("RealSWE's requests join the task by its id", async () => {
    const fields = { P: "The word is off.", D: "It should be right.", R: null, E: null, A: null };
    const origin = {
      repo: "acme/words",
      base_commit: "",
      source: "swebench_verified",
      image_name: "",
      interface_suffix: null,
    };
    await take("task-families.jsonl", {
      instance_id: id,
      issue_type: "bug",
      ...origin,
      restructured_fields: fields,
    });
    await exportTo({
      ...options(clone),
      format: "swebench",
      out: at("minimal.jsonl"),
      requests: ["minimal"],
    });
    expect(rowsOf(at("minimal.jsonl"))).toMatchObject([
      { instance_id: `${id}__minimal`, problem_statement: fields.P },
    ]);
  });

  test("instances of another repository are refused, with the one to clone", async () => {
    const row = { ...rowsOf(at("swebench.jsonl"))[0], repo: "acme/other", base_commit: "2".repeat(40) };
    writeFileSync(at("other.jsonl"), JSON.stringify(row));
    const { exitCode, stderr } = await mergerate(clone, ["import", at("other.jsonl")]);
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining("acme/other")]);
  });
});
