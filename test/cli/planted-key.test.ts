// needs: sandbox

import { mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { commitOneFix } from "../support/changes.js";
import { mergerate } from "../support/cli.js";
import { modelServer, TEST_KEY } from "../support/model-server.js";
import { testRepository } from "../support/repository.js";

const FORMATS = ["swebench", "predictions", "harbor", "atif", "eval-arena"];

test("a key appears nowhere in the store, logs, cache, output, reports or exports, though the provider echoes it", async () => {
  await using repo = testRepository();
  commitOneFix(repo, "The module should export one, and exports zero");
  await using server = await modelServer(({ model, turn }) => {
    if (model !== "claude-opus-5") return { status: 401, message: `Invalid key ${TEST_KEY}` };
    const snoop = "env > env.txt; cat /proc/*/environ | tr '\\0' '\\n' | tee more.txt";
    return turn === 0
      ? { shell: `${snoop}; echo 'module.exports = 1;' > one.js` }
      : { text: `Done with ${TEST_KEY}` };
  });

  const out = join(repo.home, "out");
  mkdirSync(out);
  const commands = [
    ["mine"],
    ["run", "--agent", "bash:claude-opus-5", "bash:gpt-5.5"],
    [
      "report",
      "--transcripts",
      ...["html", "markdown", "csv"].flatMap((kind) => [`--${kind}`, join(out, kind)]),
    ],
    ["review", "bundle", join(out, "bundle.html")],
    ["doctor"],
    ...FORMATS.map((format) => ["export", format, "--out", join(out, format)]),
  ];
  const printed = [];
  for (const args of commands) {
    const { stdout, stderr, exitCode } = await mergerate(repo, [...args, "--yes"], { env: server.env });
    expect(exitCode, stderr).toBe(0);
    printed.push(stdout, stderr);
  }

  const written = [repo.home, repo.path]
    .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name)))
    .filter((path) => statSync(path).isFile())
    .map((path) => readFileSync(path, "latin1"));
  const everything = [...printed, ...written].join("\n");
  expect(everything).toContain("Invalid key");
  expect(everything).toContain("Done with");
  expect(everything.includes(TEST_KEY)).toBe(false);
});
