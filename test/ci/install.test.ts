import { chmodSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { packagePath } from "../../src/files/package-root.js";
import { temporaryFolder, writeFiles } from "../support/folders.js";

test("the Action installs what the runner lacks, runs no package's script, and builds once", async () => {
  await using folder = temporaryFolder();
  const at = (...parts) => join(folder.path, ...parts);
  for (const program of ["sudo", "npm", "node"]) {
    writeFiles(folder.path, { [`bin/${program}`]: `#!/bin/sh\necho "${program} $*" >> "$CALLS"\n` });
    chmodSync(at("bin", program), 0o755);
  }
  const install = async (log) => {
    const env = { PATH: at("bin"), CALLS: at(log), GITHUB_ACTION_PATH: folder.path };
    await execa("/bin/bash", [packagePath("action", "install.sh")], { env, extendEnv: false });
    return readFileSync(at(log), { encoding: "utf8", flag: "a+" });
  };

  expect(await install("first")).toMatch(
    /^sudo apt-get update.*\nsudo apt-get install .*bubblewrap ripgrep\nnpm ci .*--ignore-scripts.*\nnode scripts\/build.mjs\n$/,
  );
  for (const program of ["bwrap", "rg"]) symlinkSync(at("bin", "npm"), at("bin", program));
  writeFiles(folder.path, { "dist/cli.cjs": "" });
  expect(await install("second")).toBe("");
});
