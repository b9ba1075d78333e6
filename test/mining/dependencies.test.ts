// needs: sandbox

import { join } from "node:path";
import { execa } from "execa";
import { expect, it } from "vitest";
import { NODE_PACKAGE, nodeTests } from "../support/changes.js";
import { mergerateJson } from "../support/cli.js";
import { writeFiles } from "../support/folders.js";
import { testRepository } from "../support/repository.js";

const DISCOUNT = "export const discounted = (amount) => amount - amount / 10;\n";

it("installs a fix's own dependencies, and rejects it where they solve it or hold it", async () => {
  await using repo = testRepository();
  const dependingOn = async (version, code) => {
    const manifest = JSON.stringify({ name: "rates", version, type: "module" });
    writeFiles(repo.home, { "package/package.json": manifest, "package/index.js": code });
    await execa("tar", ["-czf", join(repo.path, `${version}.tgz`), "-C", repo.home, "package"]);
    const dependencies = { rates: `file:./${version}.tgz` };
    return { "package.json": JSON.stringify({ ...JSON.parse(NODE_PACKAGE), dependencies }) };
  };
  const testing = (name, check) => ({
    [`test/${name}.test.js`]: nodeTests("../index.js", { [name]: check }),
  });
  const exporting = (more) => ({ "index.js": `export { rate } from "rates";\n${more}` });

  repo.commit("Start", {
    ...(await dependingOn("1.0.0", "export const rate = 1;")),
    ...exporting(""),
    "mergerate.yaml": "repeats: 2\n",
  });
  const upgrade = repo.commit("Upgrade the rates", {
    ...(await dependingOn("2.0.0", "export const rate = 2;")),
    ...exporting("// Upgraded.\n"),
    ...testing("rate", "m.rate === 2"),
  });
  const feature = repo.commit("Export the tax", {
    ...(await dependingOn(
      "3.0.0",
      `export const rate = 2, tax = 3;\n/* ${exporting(DISCOUNT)["index.js"]} */`,
    )),
    ...exporting('export { tax } from "rates";\n'),
    ...testing("tax", "m.tax === 3"),
  });
  const copied = repo.commit("Give a discount", {
    ...exporting(DISCOUNT),
    ...testing("discount", "m.discounted(10) === 9"),
  });

  expect(await mergerateJson(repo, ["mine"])).toMatchObject({
    tasks: [{ commit: feature, failToPass: ["test/tax.test.js > tax"] }],
    rejected: [
      { commit: copied, reason: "leak" },
      { commit: upgrade, reason: "dependency-only" },
    ],
  });
});
