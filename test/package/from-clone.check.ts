import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { packagePath } from "../../src/files/package-root.js";
import { temporaryFolder } from "../support/folders.js";

test("`npm install --global .` works in a fresh clone, as the README has it", async () => {
  await using folder = temporaryFolder();
  const clone = join(folder.path, "clone");
  await execa("git", ["clone", "--quiet", packagePath(), clone]);
  const env = { npm_config_prefix: join(folder.path, "global"), npm_config_prefer_offline: "true" };
  await execa("npm", ["install", "--global", "."], { cwd: clone, env });
  const { stdout } = await execa(join(folder.path, "global", "bin", "mergerate"), ["schema"]);
  expect(JSON.parse(stdout).properties.agents).toBeDefined();
});
