// needs: sandbox

import { mkdirSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { readReports } from "../../src/grading/reports.js";
import { mergerateCapped } from "../support/capped.js";
import { NODE_PACKAGE, nodeTests } from "../support/changes.js";
import { temporaryFolder } from "../support/folders.js";
import { testRepository } from "../support/repository.js";

it("rejects a change of too many files or lines, and cuts a huge message, in little memory", async () => {
  await using repo = testRepository();
  const tests = (name) => ({ [`test/${name}.test.js`]: nodeTests("../a.js", { [name]: "m.a" }) });
  repo.commit("Start", { "package.json": NODE_PACKAGE, "a.js": "" });
  const files = Object.fromEntries(Array.from({ length: 101 }, (_, at) => [`src/part${at}.js`, "1;\n"]));
  repo.commit("Add many files", { ...files, ...tests("files") });
  repo.commit(`Add many lines\n\n${"<!-- `` #1 ".repeat(10_000)}`, {
    "a.js": "1;\n".repeat(2_000_000),
    ...tests("lines"),
  });

  const { stdout } = await mergerateCapped(repo, ["mine", "--json"]);
  expect(JSON.parse(stdout).rejected).toMatchObject([
    { reason: "too-large", detail: expect.stringContaining("2,000,000 lines") },
    { reason: "too-large", detail: expect.stringContaining("101 files") },
  ]);
});

it("refuses test reports of over 256 MB without reading them", async () => {
  await using folder = temporaryFolder();
  mkdirSync(join(folder.path, "nested"));
  const report = join(folder.path, "nested", "report.xml");
  writeFileSync(report, "");
  truncateSync(report, 2 ** 33);
  await expect(readReports(folder.path)).rejects.toThrow("larger than 256 MB");
});
