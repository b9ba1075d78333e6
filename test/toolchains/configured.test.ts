// needs: sandbox

import fc from "fast-check";
import { expect, it } from "vitest";
import { runnerNamed } from "../../src/toolchains/registry.js";
import { parseTap } from "../../src/toolchains/reports/tap.js";
import { mergerateJson } from "../support/cli.js";
import { writeFiles } from "../support/folders.js";
import { testRepository } from "../support/repository.js";

const XML = `<testsuite name='s'><testcase classname='greeting' name='is polite'>$(sh tests/greet.sh | grep -q '^not' && echo '<failure/>')</testcase></testsuite>`;

it.each([
  ["TAP on standard output", { test: "for f in {files}; do sh $f; done" }, "is polite"],
  [
    "JUnit XML among the reports",
    { test: `echo "${XML}" > "$MERGERATE_REPORTS/a.xml"; echo "ok 1 - noise"` },
    "greeting > is polite",
  ],
  [
    "JUnit XML in the tree",
    { test: `mkdir -p out/a; echo "${XML}" > out/a/a.xml`, testReports: "out/**/*.xml" },
    "greeting > is polite",
  ],
])("mines another language through configured commands and %s", async (_format, settings, id) => {
  await using repo = testRepository();
  repo.commit("Start", { "greet.sh": "echo hey", "names.list": "world" });
  repo.commit("Greet politely", {
    "greet.sh": "echo hello $(cat vendor/names)",
    "tests/greet.sh": `echo 1..1; [ "$(sh built.sh)" = "hello world" ] || printf 'not '; echo "ok 1 - is polite"`,
  });
  expect((await mergerateJson(repo, ["mine", "HEAD"])).rejected).toMatchObject([{ reason: "no-runner" }]);

  const steps = {
    install: "mkdir vendor; cp names.list vendor/names",
    installFiles: ["*.list"],
    build: "cp greet.sh built.sh",
  };
  writeFiles(repo.path, { "mergerate.yaml": JSON.stringify({ ...steps, ...settings, repeats: 2 }) });
  expect((await mergerateJson(repo, ["mine"])).tasks).toMatchObject([{ failToPass: [id] }]);
});

it.each([
  "1..1\nok 1 - a\n1..1\nnot ok 1 - b\n",
  "ok 1 - a\n1..1\nnot ok 1 - b\n1..1\n",
  "TAP version 13\nok 1 a\n1..1\nTAP version 13\nnot ok 1 b\n1..1\n",
])("reads one TAP stream after another: %j", (text) => {
  expect(runnerNamed("configured").parse([{ name: "standard-output", text }])).toEqual([
    { id: "a", status: "passed" },
    { id: "b", status: "failed" },
  ]);
});

it("reads back any TAP points, with noise between them", () => {
  const name = fc.stringMatching(/^[a-z][a-z (),.[\]]{0,20}[a-z]$/);
  const cases = fc.array(fc.record({ id: name, status: fc.constantFrom("passed", "failed", "skipped") }));
  const line = ({ id, status }, at) =>
    `${status === "failed" ? "not " : ""}ok ${at + 1} - ${id}${status === "skipped" ? " # SKIP" : ""}\nprogress 50%\n`;
  fc.assert(
    fc.property(cases, (points) => void expect(parseTap(points.map(line).join(""))).toEqual(points)),
    { seed: 1 },
  );
});
