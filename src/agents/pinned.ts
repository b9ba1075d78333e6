import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { cacheFolder } from "../config/folders.js";
import { digest } from "../domain/digest.js";
import { InputError } from "../domain/errors.js";
import { waitForLock } from "../files/lock.js";
import { removeTree } from "../files/remove.js";
import { redact } from "../models/redact.js";
import { locate } from "../sandbox/lending/locate.js";
import { lastWords, Output } from "../sandbox/output.js";
import type { Harness, Release } from "./harness.js";
import type { AgentPorts } from "./host.js";

/** Where a pinned release is, both while it is installed and when it runs. */
export const PINNED = "/mergerate/harness";
const INSTALL_SECONDS = 1800;

const INSTALLERS = {
  npm: 'npm install --global --prefix "$1" --no-audit --no-fund "$2@$3"',
  pip: '"$0" -m venv "$1" && "$1/bin/pip" install --quiet "$2==$3"',
};

/** The package that holds this version of the harness, if it is not part of mergerate. */
export function releaseOf({ release, packageOf }: Harness, version: string | undefined): Release | undefined {
  return release && { ...release, name: (version && packageOf?.(version)) || release.name };
}

export function installCommand(harness: Harness, version?: string): string {
  const { from, name } = releaseOf(harness, version) ?? {};
  const python = harness.pythons ? ` --python ${harness.pythons[0]}` : "";
  return `\`${from === "npm" ? "npm install --global" : `pipx install${python}`} ${name}\``;
}

/** The program that installs and runs a pinned release. An image brings its own Python. */
export async function installerOf(
  { release, pythons = [] }: Harness,
  { agents, sandbox }: AgentPorts,
): Promise<string> {
  if (release?.from === "npm") return "npm";
  for (const python of /^(podman|docker) /.test(sandbox.identity) ? [] : pythons)
    if (await locate(python, agents.env)) return python;
  return "python3";
}

/** The cache's folder for one release, which is installed in a sandbox the first time. */
export async function ensureRelease(
  release: Release,
  version: string,
  tool: string,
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
    await using box = await sandbox.open({
      tools: [tool],
      mounts: [{ source: folder, target: PINNED, mode: "write" }],
      network: { mode: "host" },
      limits,
    });
    const output = new Output();
    const exit = await box.run({
      argv: ["sh", "-c", INSTALLERS[release.from], tool, PINNED, release.name, version],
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
