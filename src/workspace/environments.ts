import { join, posix } from "node:path";
import { cacheFolder, type Variables } from "../config/folders.js";
import type { Config } from "../config/schema.js";
import { digest } from "../domain/digest.js";
import type { Emit } from "../domain/events.js";
import { INSIDE, toolchainHome } from "../domain/inside.js";
import type { DependencySet, Recipe } from "../domain/recipe.js";
import { remember } from "../domain/remember.js";
import { builtInAmong, type Services } from "../domain/service.js";
import { today } from "../domain/today.js";
import type { Mount } from "../sandbox/sandbox.js";
import { CachedFolders } from "./cache/folders.js";
import { InstallFailure, install } from "./install.js";
import type { WorkspacePorts } from "./ports.js";
import { NO_GRANT, readRegistryGrant } from "./registry-grant.js";
import { type ServiceParts, ServiceSupply } from "./services.js";
import { servicesAfterSetup } from "./setup.js";
import { hasTool, toolVersions } from "./tool-versions.js";

/** Installed dependencies, ready to be laid into any tree. */
export interface Environment {
  image: string | undefined;
  tools: string[];
  /** Overlays or read-only, so nothing that runs on them changes the shared copy. They follow the tree's own mount. */
  mounts: Mount[];
  env: Record<string, string>;
  path: string[];
  services: Services;
  /** A digest of what can change a test's result besides the code: the tools' versions, the packages and the date. */
  conditions: string;
}

interface Installed {
  set: DependencySet;
  folder: string;
  installed: string;
}

/** The cache of installs, shared between tasks, repositories and processes. */
export class Environments {
  readonly services: ServiceSupply;
  private readonly folders: CachedFolders;
  private readonly versions = new Map<string, Promise<string>>();
  private readonly availability = new Map<string, Promise<boolean>>();
  private readonly failures = new Map<string, InstallFailure>();

  constructor(private readonly host: { config: Config; env: Variables; emit: Emit }) {
    this.folders = new CachedFolders(cacheFolder(host.env));
    this.services = new ServiceSupply(this.folders, host.env, host.emit);
  }

  /** Whether this process has added to the cache. */
  get hasInstalled(): boolean {
    return this.folders.hasAdded;
  }

  /** Installs what is not cached yet. Throws `InstallFailure`, at once if that install has failed earlier in this command. */
  async ensure(recipe: Recipe, ports: WorkspacePorts): Promise<Environment> {
    const servers: ServiceParts[] = [];
    for (const [, service] of builtInAmong(recipe.services))
      servers.push(await this.services.ensure(service, recipe.image, ports));
    const parts: Installed[] = [];
    for (const set of recipe.dependencies) {
      const tools = [
        ...set.tools,
        ...(await this.availableAmong(set.optionalTools ?? [], recipe.image, ports)),
      ];
      parts.push(await this.ensureSet({ ...set, tools }, recipe.image, ports));
    }
    const sets = parts.map(({ set }) => set);
    const versions = [...parts.map((part) => part.installed), ...servers.map(({ identity }) => identity)];
    return {
      image: recipe.image,
      tools: [...new Set([...sets, ...servers].flatMap(({ tools }) => tools))],
      mounts: [...parts.flatMap(mountsOf), ...servers.flatMap(({ mounts }) => mounts)],
      env: Object.assign({}, ...sets.flatMap((set) => [set.env, set.offlineEnv]), recipe.env),
      services: servicesAfterSetup(recipe),
      path: sets.flatMap((set) => set.path),
      conditions: digest([versions, today()]),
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
    const earlier = this.failures.get(name);
    if (earlier) {
      const { message, log } = earlier;
      throw new InstallFailure(
        `${message} That was earlier in this command, and it was not tried again.`,
        log,
      );
    }
    const { folder, installed } = await this.folders
      .ensure(name, (empty) => this.install(set, image, empty, ports), ports.signal)
      .catch((failure: unknown) => {
        if (failure instanceof InstallFailure) this.failures.set(name, failure);
        throw failure;
      });
    return { set, folder, installed: digest([versions, installed]) };
  }

  private async install(
    set: DependencySet,
    image: string | undefined,
    folder: string,
    ports: WorkspacePorts,
  ): Promise<string> {
    const { config, env, emit } = this.host;
    const grant = set.install.length > 0 ? await readRegistryGrant(config, env) : NO_GRANT;
    const granted = [...Object.keys(grant.variables), ...Object.keys(grant.files).map((path) => `~/${path}`)];
    if (set.install.length > 0) {
      const message = `Installing ${set.toolchain} dependencies${granted.length > 0 ? `, with ${granted.join(", ")}` : ""}`;
      emit({ type: "stage", message });
    }
    const downloads = join(cacheFolder(env), "downloads", set.toolchain);
    const folders = { tree: join(folder, "tree"), home: join(folder, "home"), downloads };
    return await install({ set, image, folders, grant }, ports);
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
