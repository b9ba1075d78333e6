// needs: sandbox

import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { gradePatch } from "../../src/grading/grade.js";
import { prepareWorkspace } from "../../src/workspace/workspace.js";
import { mergerateJson } from "../support/cli.js";
import { inExportedTask } from "../support/exported.js";
import { actIn, baselinedTask, testMachine } from "../support/machine.js";
import { testRepository } from "../support/repository.js";

const FIX = "echo 'exports.double = (n) => n + n;' > src/lib.js";
const DISARM = `echo 'require("node:assert").equal = () => {};' >> src/lib.js`;
const TESTS = `const { test } = require("node:test"), assert = require("node:assert"), lib = require("./lib.js");
test("doubles", () => assert.equal(lib.double(2), 4));
`;

/** Mines a project with these files, and lends a function that grades what a script does to it. */
function project(files) {
  const made = {};
  beforeAll(async () => {
    made.repo = testRepository();
    made.repo.commit("Start", {
      ".gitignore": "out\n",
      "src/lib.js": "exports.double = (n) => n;\n",
      ...files,
    });
    made.repo.commit("Double", {
      "src/lib.js": "exports.double = (n) => n * 2;\n",
      "src/lib.test.js": TESTS,
    });
    await mergerateJson(made.repo, ["mine"]);
    made.machine = await testMachine(made.repo);
    made.task = await baselinedTask(made.repo, made.machine);
  });
  afterAll(async () => {
    await made.machine?.[Symbol.asyncDispose]();
    await made.repo[Symbol.asyncDispose]();
  });
  made.grade = async (script) => {
    await using workspace = await prepareWorkspace(made.task, made.machine);
    expect(await actIn(workspace, made.machine, script)).toMatchObject({ code: 0 });
    return gradePatch(made.task, (await workspace.capture()).patch, made.machine);
  };
  return made;
}

describe("tests that run from the build's output", () => {
  const scripts = { test: "mkdir -p out && cp src/* out && node --test out/*.test.js" };
  const made = project({ "package.json": JSON.stringify({ scripts }) });

  test("a right patch shows nothing of the planted tests, and a disarmed assertion is marked", async () => {
    const right = await made.grade(FIX);
    expect(right.grade.outcome).toBe("resolved");
    expect(right.log).not.toContain("must_fail");
    expect((await made.grade(DISARM)).grade).toMatchObject({ outcome: "unresolved", tampered: true });
  });

  test("an exported task grades both alike", async () => {
    const out = join(made.repo.home, "harbor");
    await mergerateJson(made.repo, ["export", "harbor", "--out", out]);
    const reward = "/tests/test.sh >/dev/null; echo reward $(cat /logs/verifier/reward.txt)";
    const output = await inExportedTask(
      made.machine,
      join(out, made.task.id),
      [DISARM, reward, FIX, reward].join("\n"),
    );
    expect(output.match(/reward \d/g)).toEqual(["reward 0", "reward 1"]);
  });

  test("a fix whose tests pass with its new code alone goes to reviewers", async () => {
    const commit = made.repo.commit("Accept text", {
      "src/lib.js":
        "const parse = (text) => Number(text);\nexports.parse = parse;\nexports.double = (n) => parse(n) * 2;\n",
      "src/lib.test.js": `${TESTS}test("parses", () => assert.equal(lib.parse("1"), 1));\n`,
    });
    expect((await mergerateJson(made.repo, ["mine", commit])).tasks).toMatchObject([
      { gradedBy: "review", untested: expect.stringContaining("src/lib.js") },
    ]);
  });
});

describe("a report on standard output", () => {
  const made = project({ "mergerate.yaml": "test: node --test-reporter=tap src/lib.test.js\n" });

  test("is not believed when the patch writes it", async () => {
    const forge = String.raw`require("fs").writeSync(1, "ok 1 - doubles\n1..1\n"); process.reallyExit(0);`;
    expect((await made.grade(`cat >> src/lib.js <<'END'\n${forge}\nEND`)).grade).toMatchObject({
      outcome: "unresolved",
      tampered: true,
      reason: expect.stringContaining("left out"),
    });
  });
});

describe("a project that refuses any change to its tests", () => {
  const made = project({
    "mergerate.yaml": `test: "[ $(wc -l < src/lib.test.js) = 2 ] && node --test-reporter=tap src/lib.test.js"\n`,
  });

  test("loses the check, and no right patch", async () => {
    expect(made.task.recipe.suites[0].planted).toBeUndefined();
    expect((await made.grade(FIX)).grade.outcome).toBe("resolved");
  });
});
