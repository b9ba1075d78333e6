import { mkdir, readFile, rename, utimes, writeFile } from "node:fs/promises";
import { join, posix } from "node:path";
import { z } from "zod";
import { digest } from "../domain/digest.js";
import { codeOf } from "../domain/errors.js";
import type { Emit } from "../domain/events.js";
import { INSIDE, toolchainHome } from "../domain/inside.js";
import type { DependencySet, Recipe, Service } from "../domain/recipe.js";
import { remember } from "../domain/remember.js";
import { today } from "../domain/today.js";
import { waitForLock } from "../files/lock.js";
import { removeTree } from "../files/remove.js";
import type { Mount } from "../sandbox/sandbox.js";
import { InstallFailure, install } from "./install.js";
import type { WorkspacePorts } from "./ports.js";
import { NO_GRANT, type RegistryGrant } from "./registry-grant.js";
import { hasTool, toolVersions } from "./tool-versions.js";

/** Installed dependencies, ready to be laid into any tree. */
export interface Environment {
  image: string | undefined;
  tools: string[];
  /** Overlays all, so nothing that runs on them changes the shared copy. They follow the tree's own mount. */
  mounts: Mount[];
  env: Record<string, string>;
  path: string[];
  /** Run a command through `withServices` to have them. */
  services: Record<string, Service>;
  /** A digest of what can change a test's result besides the code: the tools' versions, the packages and the date. */
  conditions: string;
}

/** The file that marks an install as over. Its modification time is the environment's last use. */
export const INSTALL_RECORD = "install.json";

const InstallRecord = z.union([
  z.object({ installed: z.string() }),
  z.object({ failure: z.string(), log: z.string(), failedAt: z.number() }),
]);
type InstallRecord = z.infer<typeof InstallRecord>;

/** Long enough to spare every commit of one mining, and short enough that an outage does not last. */
const FAILURE_KEPT_MS = 3_600_000;

interface Installed {
  set: DependencySet;
  folder: string;
  installed: string;
}

/** The cache of installs, shared between tasks, repositories and processes. */
export class Environments {
  /** Whether this process has added to the cache. */
  hasInstalled = false;
  private readonly versions = new Map<string, Promise<string>>();
  private readonly availability = new Map<string, Promise<boolean>>();
  private readonly records = new Map<string, Promise<InstallRecord>>();

  constructor(
    private readonly cache: string,
    private readonly emit: Emit,
    private readonly grant: () => Promise<RegistryGrant>,
  ) {}

  /** Installs what is not cached yet. Throws `InstallFailure`, at once if that install failed before. */
  async ensure(recipe: Recipe, ports: WorkspacePorts): Promise<Environment> {
    const parts: Installed[] = [];
    for (const set of recipe.dependencies) {
      const tools = [
        ...set.tools,
        ...(await this.availableAmong(set.optionalTools ?? [], recipe.image, ports)),
      ];
      parts.push(await this.ensureSet({ ...set, tools }, recipe.image, ports));
    }
    const sets = parts.map(({ set }) => set);
    return {
      image: recipe.image,
      tools: [...new Set(sets.flatMap((set) => set.tools))],
      mounts: parts.flatMap(mountsOf),
      env: Object.assign({}, ...sets.flatMap((set) => [set.env, set.offlineEnv]), recipe.env),
      services: recipe.services ?? {},
      path: sets.flatMap((set) => set.path),
      conditions: digest([parts.map((part) => part.installed), today()]),
    };
  }

  private async availableAmong(
    tools: string[],
    image: string | undefined,
    ports: WorkspacePorts,
  ): Promise<string[]> {
    const available: string[] = [];
    for (const tool of tools) {
      if (await remember(this.availability, digest([image, tool]), () => hasTool(tool, image, ports)))
        available.push(tool);
    }
    return available;
  }

  private async ensureSet(
    set: DependencySet,
    image: string | undefined,
    ports: WorkspacePorts,
  ): Promise<Installed> {
    const versions = await remember(this.versions, digest([image, set.tools]), () =>
      toolVersions(set.tools, image, ports),
    );
    const name = `${set.toolchain}-${digest([set.key, image, versions, ports.sandbox.identity, process.arch])}`;
    const folder = join(this.cache, "environments", name);
    const record = await remember(this.records, name, () => this.installOnce(set, image, folder, ports));
    if ("failure" in record) throw new InstallFailure(record.failure, record.log);
    if (!(await markUsed(folder))) {
      this.records.delete(name);
      return this.ensureSet(set, image, ports);
    }
    return { set, folder, installed: digest([versions, record.installed]) };
  }

  private async installOnce(
    set: DependencySet,
    image: string | undefined,
    folder: string,
    ports: WorkspacePorts,
  ): Promise<InstallRecord> {
    await mkdir(join(this.cache, "environments"), { recursive: true, mode: 0o700 });
    using _installing = await waitForLock(`${folder}.lock`, ports.signal);
    const recordFile = join(folder, INSTALL_RECORD);
    const earlier = await readRecord(recordFile);
    if (earlier && ("installed" in earlier || Date.now() - earlier.failedAt < FAILURE_KEPT_MS)) {
      await markUsed(folder);
      return earlier;
    }

    await removeTree(folder);
    const grant = set.install.length > 0 ? await this.grant() : NO_GRANT;
    const granted = [...Object.keys(grant.variables), ...Object.keys(grant.files).map((path) => `~/${path}`)];
    if (set.install.length > 0) {
      this.hasInstalled = true;
      const message = `Installing ${set.toolchain} dependencies${granted.length > 0 ? `, with ${granted.join(", ")}` : ""}`;
      this.emit({ type: "stage", message });
    }
    const downloads = join(this.cache, "downloads", set.toolchain);
    const folders = { tree: join(folder, "tree"), home: join(folder, "home"), downloads };
    const record = await install({ set, image, folders, grant }, ports).then(
      (installed): InstallRecord => ({ installed }),
      async (error: unknown): Promise<InstallRecord> => {
        await removeTree(folder);
        if (!(error instanceof InstallFailure)) throw error;
        await mkdir(folder);
        return { failure: error.message, log: error.log, failedAt: Date.now() };
      },
    );
    await writeFile(`${recordFile}.part`, JSON.stringify(record));
    await rename(`${recordFile}.part`, recordFile);
    return record;
  }
}

function mountsOf({ set, folder }: Installed): Mount[] {
  if (set.install.length === 0) return [];
  return [
    { source: join(folder, "home"), target: toolchainHome(set.toolchain), mode: "overlay" },
    ...set.folders.map(
      (path): Mount => ({
        source: join(folder, "tree", path),
        target: posix.join(INSIDE.workspace, path),
        mode: "overlay",
      }),
    ),
  ];
}

/** False when the environment has been evicted from the cache. */
function markUsed(folder: string): Promise<boolean> {
  return utimes(join(folder, INSTALL_RECORD), new Date(), new Date()).then(
    () => true,
    (error: unknown) => codeOf(error) !== "ENOENT",
  );
}

function readRecord(path: string): Promise<InstallRecord | undefined> {
  return readFile(path, "utf8")
    .then((text) => InstallRecord.parse(JSON.parse(text)))
    .catch(() => undefined);
}
