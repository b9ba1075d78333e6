// needs: sandbox
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { mergerate, mergerateJson } from "../support/cli.js";
import { modelServer, TEST_KEY } from "../support/model-server.js";
import { testRepository } from "../support/repository.js";

const settingsFile = (repo) => join(repo.path, "mergerate.yaml");

/** A project in a language that no toolchain knows. Its tests print TAP, and need a variable. */
function perlProject() {
  const repo = testRepository();
  const module = (body) => `package Sum;\nsub add { ${body} }\n1;\n`;
  const tests = (...lines) =>
    [
      'die "SUM_MODE is not set" unless $ENV{SUM_MODE};',
      "require Sum;",
      `print "1..${lines.length}\\n";`,
      ...lines,
      "",
    ].join("\n");
  const loads = 'print "ok 1 - loads\\n";';
  repo.commit("Start", {
    "Makefile.PL": `# ${TEST_KEY}\nWriteMakefile(NAME => "Sum");\n`,
    ".github/workflows/ci.yml":
      "on: push\njobs:\n  t:\n    runs-on: ubuntu-latest\n    steps:\n      - run: prove -l t\n",
    "lib/Sum.pm": module("$_[0] - $_[1]"),
    "t/sum.t": tests(loads),
  });
  repo.commit("Make add add", {
    "lib/Sum.pm": module("$_[0] + $_[1]"),
    "t/sum.t": tests(loads, 'print Sum::add(2, 3) == 5 ? "ok" : "not ok", " 2 - adds\\n";'),
  });
  return repo;
}

const TEST = 'for file in {files}; do perl -Ilib "$file"; done';
const inTurn = (...replies) =>
  modelServer(() => ({ text: JSON.stringify(replies.length > 1 ? replies.shift() : replies[0]) }));

test("says what it detected and where, proves it, and writes a file that sets nothing", async () => {
  await using repo = testRepository();
  const check = (n) =>
    `require("node:test").test("is", () => require("node:assert").equal(require("./n") + process.env.UNIT, "${n}kg"));\n`;
  repo.commit("Start", {
    "package.json": '{"scripts": {"test": "node --test"}}',
    ".github/workflows/ci.yml":
      "on: push\njobs:\n  t:\n    runs-on: ubuntu-latest\n    env: { UNIT: kg }\n    steps:\n      - run: npm test\n",
    "n.js": "module.exports = 1;\n",
    "n.test.js": check(1),
  });
  const commit = repo.commit("Make it two", { "n.js": "module.exports = 2;\n", "n.test.js": check(2) });
  const result = await mergerateJson(repo, ["init"]);
  expect(result).toMatchObject({
    proof: { commit, failToPass: 1 },
    model: null,
    settings: {},
    file: { written: true },
  });
  expect(result.detected).toContainEqual({
    kind: "variable",
    value: "UNIT=kg",
    source: ".github/workflows/ci.yml",
  });
  expect(result.detected).toContainEqual({ kind: "install", value: "javascript", source: "package.json" });
  expect(readFileSync(settingsFile(repo), "utf8")).toMatch(/^(#.*\n)+$/);
});

test("a model finds the settings of another language from its failures, and the user's own stay", async () => {
  await using repo = perlProject();
  const own = "# Ours\nworth:   20   # dollars\n";
  writeFileSync(settingsFile(repo), own);
  expect((await mergerate(repo, ["mine"])).stderr).toContain("mergerate init");
  await using server = await inTurn(
    { test: TEST, grants: { bash: { paths: ["/"] } } },
    { test: TEST },
    { test: TEST, env: [{ name: "SUM_MODE", value: "on" }] },
  );
  const unasked = await mergerate(repo, ["init"], { env: server.env });
  expect([unasked.exitCode, server.requests.length, unasked.stderr]).toEqual([
    1,
    0,
    expect.stringContaining("Likely cost"),
  ]);

  const result = await mergerateJson(repo, ["init"], { env: server.env });
  expect(result).toMatchObject({ model: { rounds: 2 }, settings: { test: TEST, env: { SUM_MODE: "on" } } });
  const [first, refused, second] = server.requests.map(({ body }) => JSON.stringify(body));
  for (const shown of ["WriteMakefile", "prove -l t"]) expect(first).toContain(shown);
  expect(first).not.toContain(TEST_KEY);
  expect(refused).toContain("grants");
  expect(second).toContain("SUM_MODE is not set at t/sum.t");
  const written = readFileSync(settingsFile(repo), "utf8");
  expect([written.startsWith(own), written.includes("grants")]).toEqual([true, false]);
  expect((await mergerateJson(repo, ["mine"])).tasks).toMatchObject([{ failToPass: ["adds"] }]);
});

test("settings under which no real test runs are not kept", async () => {
  await using repo = perlProject();
  await using server = await inTurn({ test: "echo 1..1; echo ok 1 - all is well" });
  const { exitCode, stdout } = await mergerate(repo, ["init", "--yes", "--json"], { env: server.env });
  expect([exitCode, existsSync(settingsFile(repo))]).toEqual([1, false]);
  expect(JSON.parse(stdout)).toMatchObject({ proof: null, settings: {}, model: { rounds: 4 } });
});
