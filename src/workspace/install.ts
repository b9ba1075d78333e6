import { lstat, mkdir, writeFile } from "node:fs/promises";
import { dirname, join, relative, sep } from "node:path";
import { digest } from "../domain/digest.js";
import { isDiskFull, MergerateError } from "../domain/errors.js";
import { INSIDE, toolchainHome } from "../domain/inside.js";
import type { DependencySet } from "../domain/recipe.js";
import { redact } from "../models/redact.js";
import { Output } from "../sandbox/output.js";
import type { Mount } from "../sandbox/sandbox.js";
import type { InstallPorts } from "./install-ports.js";
import { fileWithSecret, type RegistryGrant, writeGrantedFiles } from "./registry-grant.js";
import { runSteps, type StepSettings } from "./run-step.js";
import { describeExit, StepLog } from "./step-log.js";

const INSTALL_SECONDS = 1800;

export class InstallFailure extends MergerateError {
  constructor(
    message: string,
    readonly log: string,
  ) {
    super(message, "Mend what its log shows, or set `install` in mergerate.yaml.");
  }
}

/** Where an install's results lie on the host. */
export interface InstallFolders {
  /** Stands for the workspace: it holds the manifests, and then the dependency folders. */
  tree: string;
  home: string;
  downloads: string;
}

export interface InstallJob {
  set: DependencySet;
  image: string | undefined;
  /** Of the runtime, where it is not the usual one. */
  mounts: Mount[];
  folders: InstallFolders;
  grant: RegistryGrant;
}

/** Installs from manifests alone, so that no version of the project's code can end up in the environment. Returns a digest of what was installed. */
export async function install(job: InstallJob, ports: InstallPorts): Promise<string> {
  const { set, folders, grant } = job;
  for (const folder of Object.values(folders)) await mkdir(folder, { recursive: true });
  await writeManifests(set, folders.tree, ports);
  const inventory = set.install.length > 0 ? await runInstall(job, ports) : "";
  for (const folder of set.folders) await makePlainFolder(folders.tree, folder);
  const leak = await fileWithSecret(
    [folders.home, ...set.folders.map((folder) => join(folders.tree, folder))],
    grant,
  );
  if (leak)
    throw new InstallFailure(
      `The install left a registry's token in ${JSON.stringify(relative(dirname(folders.tree), leak))}, where an agent could read it.`,
      "",
    );
  return digest(inventory);
}

async function writeManifests(set: DependencySet, tree: string, ports: InstallPorts): Promise<void> {
  for (const [path, content] of Object.entries(set.files)) {
    const target = join(tree, path);
    if (!target.startsWith(tree + sep))
      throw new InstallFailure(`The manifest ${JSON.stringify(path)} lies outside the repository.`, "");
    await mkdir(dirname(target), { recursive: true });
    await writeFile(target, "text" in content ? content.text : await ports.repository.blob(content.blob));
  }
}

async function runInstall(
  { set, image, mounts, folders, grant }: InstallJob,
  { sandbox, limits, signal }: InstallPorts,
): Promise<string> {
  await using box = await sandbox.open({
    image,
    tools: set.tools,
    mounts: [
      ...mounts,
      { source: folders.tree, target: INSIDE.workspace, mode: "write" },
      { source: folders.home, target: toolchainHome(set.toolchain), mode: "write" },
      { source: folders.downloads, target: INSIDE.downloads, mode: "write" },
    ],
    network: { mode: "host" },
    limits,
  });
  await writeGrantedFiles(box, grant);
  const settings: StepSettings = {
    env: { ...grant.variables, ...set.env },
    path: set.path,
    timeoutSeconds: INSTALL_SECONDS,
    signal,
  };
  const log = new StepLog();
  const failure = await runSteps(box, set.install, settings, log);
  // A full disk says nothing about the commit, so it must not be remembered as a failed install.
  if (failure && isDiskFull(log.text)) throw new Error("No space left on device, during an install");
  if (failure)
    throw new InstallFailure(
      `The ${set.toolchain} install failed: ${describeExit(failure)}.`,
      redact(log.text, grant.secrets),
    );

  if (!set.inventory) return "";
  const inventory = new Output();
  await box.run({
    ...settings,
    argv: ["sh", "-c", set.inventory.command],
    cwd: join(INSIDE.workspace, set.inventory.cwd),
    onOutput: inventory.add,
  });
  return inventory.read().stdout;
}

/** The folder is mounted later, and an install script could have made it a link to anywhere on the host. */
async function makePlainFolder(tree: string, folder: string): Promise<void> {
  let path = tree;
  for (const part of folder.split("/")) {
    path = join(path, part);
    const found = await lstat(path).catch(() => undefined);
    if (!found) await mkdir(path);
    else if (!found.isDirectory() || part === "..") {
      throw new InstallFailure(
        `The install left ${JSON.stringify(folder)} as something other than a folder.`,
        "",
      );
    }
  }
}
