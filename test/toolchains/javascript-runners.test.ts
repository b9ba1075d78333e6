// needs: javascript

import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { describe, expect, it } from "vitest";
import { INSIDE } from "../../src/domain/inside.js";
import { packagePath } from "../../src/files/package-root.js";
import { readReports } from "../../src/grading/reports.js";
import { statusesOf } from "../../src/grading/statuses.js";
import { languageOf, runnerNamed } from "../../src/toolchains/registry.js";
import { detectIn } from "../support/changes.js";
import { temporaryFolder, testTool, writeFiles } from "../support/folders.js";

const NAME = "adds [1, 2] → 3 (12 ms)";
const NOISE = 'console.log("progress 50%"); process.stdout.write("{ half a line");';

const describing = (header) => `${header}
describe("sum", () => {
  it("${NAME}", () => { ${NOISE} });
  it("fails", () => { throw new Error("no"); });
  it("twin", () => { throw new Error("no"); });
  it("twin", () => {});
  it.skip("later", () => {});
});`;

const RUNNERS = {
  vitest: {
    script: "eslint . && vitest run --coverage --bail 1 --silent",
    file: "a b.test.mjs",
    source: describing('import { describe, it } from "vitest";'),
  },
  jest: { script: "cross-env TZ=UTC jest --coverage --bail", file: "a b.test.js", source: describing("") },
  mocha: { script: "nyc mocha --reporter spec --bail test/", file: "a b.js", source: describing("") },
  "node:test": {
    script: "c8 node --test --test-reporter=spec",
    file: "a b.test.js",
    source: describing('const { describe, it } = require("node:test");'),
  },
  ava: {
    script: "xo && ava --fail-fast",
    file: "a b.js",
    source: `const test = require("ava");
test("sum > ${NAME}", (t) => { ${NOISE} t.pass(); });
test("sum > fails", (t) => t.fail());
test("sum > twin", (t) => t.fail());
test.skip("sum > later", (t) => t.pass());`,
  },
  tap: {
    script: "tap --bail -Rterse",
    file: "a b.js",
    source: `const t = require("tap");
t.test("sum", async (t) => {
  t.test("${NAME}", async (t) => { console.log("progress 50%"); t.ok(true); });
  t.test("fails", async (t) => t.equal(1, 2));
  t.test("twin", async (t) => t.fail());
  t.test("twin", async (t) => t.pass());
  t.skip("later", async () => {});
});`,
  },
  tape: {
    script: "nyc tape 'test/**/*.js' | tap-spec",
    tool: "tape",
    file: "a b.js",
    source: `const test = require("tape");
test("sum", (t) => {
  t.test("${NAME}", (t) => { ${NOISE} t.comment("a remark"); t.ok(true); t.end(); });
  t.test("fails", (t) => { t.ok(true); throw new Error("no"); });
  t.test("twin", (t) => { t.plan(1); t.pass(); setImmediate(() => t.fail("too late")); });
  t.test("twin", async (t) => t.pass());
  t.test("later", { skip: true }, () => {});
});`,
  },
};

const ASSERTS = {
  vitest: "expect(a).toEqual(b); expect(a).not.toBe(b)",
  jest: "expect(a).toBe(b); expect(a).toThrow()",
  mocha: "assert.equal(a, b)",
  "node:test": "t.assert.strictEqual(a, b)",
  ava: "t.is(a, b); t.throws(a)",
  tap: "t.same(a, b); t.ok(a)",
  tape: "t.deepEqual(a, b); t.throws(a)",
};

/** Runs the detected command with the real runner, and reads its report. */
async function statusesFrom(runner, files, changed, script = RUNNERS[runner].script) {
  const manifest = { scripts: { test: script }, devDependencies: { tap: "^18.8.0" } };
  const all = { "package.json": JSON.stringify(manifest), ...files };
  const { build, changedSuites } = await detectIn(all, changed);
  const [suite] = changedSuites;
  expect(suite.runner).toBe(runner);
  await using folder = temporaryFolder();
  const [tree, reports] = [join(folder.path, "tree"), join(folder.path, "reports")];
  writeFiles(tree, all);
  mkdirSync(reports);
  symlinkSync(
    testTool(RUNNERS[runner].tool ?? "javascript-runners", "node_modules"),
    join(tree, "node_modules"),
  );
  for (const { command } of build) await execa("sh", ["-c", command], { cwd: tree });
  const exit = await execa(
    "sh",
    ["-c", suite.command.replaceAll(INSIDE.programs, packagePath("dist", "inside"))],
    {
      cwd: tree,
      env: {
        PATH: `${join(tree, "node_modules/.bin")}:${process.env.PATH}`,
        HOME: folder.path,
        MERGERATE_REPORTS: reports,
      },
      extendEnv: false,
      reject: false,
    },
  );
  const cases = runnerNamed(runner).parse(await readReports(reports), suite);
  return { code: exit.exitCode, statuses: Object.fromEntries(statusesOf([{ cases }])) };
}

describe.each(Object.entries(RUNNERS))("%s", (runner, { file, source }) => {
  const path = `test/${file}`;

  it("names each test by file, suite and whole title, whatever the tests print", async () => {
    const { code, statuses } = await statusesFrom(runner, { [path]: source }, [path]);
    expect(code).not.toBe(0);
    expect(statuses).toEqual({
      ...(runner === "tap" && { [`${path} > sum`]: "failed" }),
      ...(runner === "tape" && { [`${path} > sum`]: "passed" }),
      [`${path} > sum > ${NAME}`]: "passed",
      [`${path} > sum > fails`]: "failed",
      [`${path} > sum > twin`]: "failed",
      [`${path} > sum > later`]: "skipped",
    });
  });

  it("fails every test that is planted among its own", async () => {
    const { planting } = languageOf(path);
    const asserting = `${source}\n() => { ${ASSERTS[runner]} };\n`;
    const tests = planting.failures(asserting).map((body, at) => ({ name: `test_planted_${at}`, body }));
    expect(tests.filter(({ body }) => body.includes(ASSERTS[runner].split("(")[0]))).not.toEqual([]);
    const { statuses } = await statusesFrom(
      runner,
      { [path]: asserting + planting.plant(path, asserting, tests).text },
      [path],
    );
    expect(tests.map(({ name }) => statuses[`${path} > ${name}`])).toEqual(tests.map(() => "failed"));
  });

  it("reports no test from a file that fails to load or exits early", async () => {
    const exits = path.replace("a b", "exits");
    const files = {
      [path]: `throw new Error("cannot load");\n${source}`,
      [exits]: `process.exit(0);\n${source}`,
    };
    expect((await statusesFrom(runner, files, [path, exits])).statuses).toEqual({});
  });
});

it("tape passes no test that never ends, or that falls short of its plan", async () => {
  const files = {
    "test/open.js": 'require("tape")("open", (t) => t.pass());',
    "test/short.js": 'require("tape")("short", (t) => { t.plan(2); t.pass(); t.end(); });',
    "test/whole.js": 'require("tape")("whole", (t) => { t.plan(1); setImmediate(t.pass); });',
  };
  expect((await statusesFrom("tape", files, Object.keys(files))).statuses).toEqual({
    "test/open.js > open": "failed",
    "test/short.js > short": "failed",
    "test/whole.js > whole": "passed",
  });
});

it("mocha reports through a compiler hook that reads every file as CommonJS", async () => {
  const hook = `require.extensions[".mjs"] = (module, file) => module._compile(require("fs").readFileSync(file, "utf8"), file, "commonjs");`;
  const files = { "hook.js": hook, "test/a.js": 'it("works", () => {});' };
  const { statuses } = await statusesFrom("mocha", files, ["test/a.js"], "mocha -r ./hook.js");
  expect(statuses).toEqual({ "test/a.js > works": "passed" });
});

it.each([
  ["its flag", "nyc --require ./hook.js mocha", {}],
  ["its short flag, around another script", "nyc -i ./hook.js npm run unit", {}],
  [".nycrc", "nyc mocha", { ".nycrc": '{"require": ["./hook.js"], "include": ["src"]}' }],
  [".nycrc.yml", "nyc mocha", { ".nycrc.yml": "# require: [gone]\nrequire:\n  - ./hook.js\nall: true\n" }],
  [
    "nyc.config.js",
    "nyc mocha",
    { "nyc.config.js": 'module.exports = { ...require("./base"), require: "./hook.js" };' },
  ],
])("mocha loads the compiler hook that nyc is given by %s", async (_where, test, settings) => {
  const files = {
    ...settings,
    "package.json": JSON.stringify({ scripts: { test, unit: "mocha" } }),
    "hook.js": `require.extensions[".ts"] = (module, file) => module._compile(require("fs").readFileSync(file, "utf8").replace("TYPED", ""), file);`,
    "test/a.ts": 'it("works", () => {}) TYPED;',
  };
  expect((await statusesFrom("mocha", files, ["test/a.ts"])).statuses).toEqual({
    "test/a.ts > works": "passed",
  });
  expect((await detectIn(files, ["test/a.ts"])).testPaths).toEqual(["hook.js"]);
});

it.each(["out/**/*.test.js", "$(find out -name '*.test.js')"])(
  "node:test runs the compiled tests named by %s",
  async (tests) => {
    const source = 'require("node:test").it("works", () => {});';
    const files = { "src/a.test.js": source, "src/deep/b.test.js": source };
    const script = `cp -r src out && node --test ${tests}`;
    expect((await statusesFrom("node:test", files, ["src/a.test.js"], script)).statuses).toEqual({
      "out/a.test.js > works": "passed",
      "out/deep/b.test.js > works": "passed",
    });
  },
);

it.each(["mocha", "mocha test/setup.js 'test/*.spec.js'", "mocha 'test/**/*.js'"])(
  "%s keeps the set-up file that it loads among the tests",
  async (script) => {
    const files = {
      "test/setup.js": "global.check = () => {};",
      "test/fixtures/init.js": "process.exit(1);",
      "test/a.spec.js": 'it("works", () => check());',
    };
    const { statuses } = await statusesFrom("mocha", files, ["test/a.spec.js"], script);
    expect(statuses).toEqual({ "test/a.spec.js > works": "passed" });
  },
);
