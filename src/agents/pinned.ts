import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { cacheFolder } from "../config/folders.js";
import { digest } from "../domain/digest.js";
import { InputError } from "../domain/errors.js";
import { waitForLock } from "../files/lock.js";
import { removeTree } from "../files/remove.js";
import { redact } from "../models/redact.js";
import { lastWords, Output } from "../sandbox/output.js";
import type { Harness } from "./harness.js";
import type { AgentPorts } from "./host.js";

/** Where a pinned release is, both while it is installed and when it runs. */
export const PINNED = "/mergerate/harness";
const INSTALL_SECONDS = 1800;

export const INSTALLERS = {
  npm: { tool: "npm", script: 'npm install --global --prefix "$1" --no-audit --no-fund "$2@$3"' },
  pip: { tool: "python3", script: 'python3 -m venv "$1" && "$1/bin/pip" install --quiet "$2==$3"' },
};

/** The cache's folder for one release, which is installed in a sandbox the first time. */
export async function ensureRelease(
  release: NonNullable<Harness["release"]>,
  version: string,
  { agents, sandbox, limits, signal }: AgentPorts,
): Promise<string> {
  const root = join(cacheFolder(agents.env), "harnesses");
  const folder = join(root, digest([release, version, sandbox.identity]));
  // The folder cannot be renamed once it is complete: under Seatbelt, a virtualenv holds its real path.
  const done = join(folder, "installed");
  if (existsSync(done)) return folder;
  await mkdir(root, { recursive: true });
  using _lock = await waitForLock(`${folder}.lock`, signal);
  if (existsSync(done)) return folder;

  agents.emit({ type: "stage", message: `Installing ${release.name} ${version}` });
  await removeTree(folder);
  await mkdir(folder);
  try {
    const { tool, script } = INSTALLERS[release.from];
    await using box = await sandbox.open({
      tools: [tool],
      mounts: [{ source: folder, target: PINNED, mode: "write" }],
      network: { mode: "host" },
      limits,
    });
    const output = new Output();
    const exit = await box.run({
      argv: ["sh", "-c", script, "sh", PINNED, release.name, version],
      cwd: PINNED,
      timeoutSeconds: INSTALL_SECONDS,
      onOutput: output.add,
      signal,
    });
    if (exit.code !== 0) {
      throw new InputError(
        redact(
          `Version ${JSON.stringify(version)} of ${release.name} could not be installed.${lastWords(output.read())}`,
          agents.models.secrets,
        ),
        "Check that this version exists and that its registry can be reached, or leave `version` out to use the one on PATH.",
      );
    }
    await writeFile(done, "");
    return folder;
  } catch (error) {
    await removeTree(folder);
    throw error;
  }
}
