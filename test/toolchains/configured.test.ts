// needs: sandbox

import { expect, it } from "vitest";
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
