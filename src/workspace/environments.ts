import { join, posix } from "node:path";
import pLimit from "p-limit";
import { cacheFolder } from "../config/folders.js";
import { digest } from "../domain/digest.js";
import { INSIDE, toolchainHome } from "../domain/inside.js";
import type { DependencySet, Recipe } from "../domain/recipe.js";
import { remember } from "../domain/remember.js";
import { builtInAmong, type Services } from "../domain/service.js";
import { today } from "../domain/today.js";
import type { Mount } from "../sandbox/sandbox.js";
import { toolchainNamed } from "../toolchains/registry.js";
import { neededIn } from "../toolchains/versions.js";
import { CachedFolders } from "./cache/folders.js";
import { InstallFailure, type InstallJob, install } from "./install.js";
import type { Host, InstallPorts } from "./install-ports.js";
import { NO_GRANT, readRegistryGrant } from "./registry-grant.js";
import { type Choice, type RuntimeParts, Runtimes } from "./runtimes/runtimes.js";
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

const NO_PARTS: RuntimeParts = { tools: [], mounts: [], path: [], env: {} };

type Job = Pick<InstallJob, "set" | "image" | "mounts">;

interface Installed {
  set: DependencySet;
  mounts: Mount[];
  installed: string;
}

/** The cache of installs, shared between tasks, repositories and processes. */
export class Environments {
  readonly services: ServiceSupply;
  private readonly runtimes: Runtimes;
  private readonly warnings = new Set<string>();
  private readonly folders: CachedFolders;
  private readonly versions = new Map<string, Promise<string>>();
  private readonly availability = new Map<string, Promise<boolean>>();
  private readonly failures = new Map<string, InstallFailure>();
  private readonly inTurn = pLimit(1);

  /** Installs keep their downloads under `downloadsKey`, apart from every other repository's. */
  constructor(
    private readonly host: Host,
    private readonly downloadsKey: string,
  ) {
    this.folders = new CachedFolders(cacheFolder(host.env));
    this.services = new ServiceSupply(this.folders, host);
    this.runtimes = new Runtimes(this.folders, host);
  }

  /** Whether this process has added to the cache. */
  get hasInstalled(): boolean {
    return this.folders.hasAdded;
  }

  /** Installs what is not cached yet. Throws `InstallFailure`, at once if that install has failed earlier in this command. */
  async ensure(recipe: Recipe, ports: InstallPorts): Promise<Environment> {
    const servers: ServiceParts[] = [];
    for (const [, service] of builtInAmong(recipe.services))
      servers.push(await this.services.ensure(service, recipe.image, ports));
    const parts: Installed[] = [];
    for (const set of recipe.dependencies) parts.push(await this.underSomeVersion(set, recipe.image, ports));
    const sets = parts.map(({ set }) => set);
    const versions = [...parts.map((part) => part.installed), ...servers.map(({ identity }) => identity)];
    return {
      image: recipe.image,
      tools: [...new Set([...sets, ...servers].flatMap(({ tools }) => tools))],
      mounts: [...parts, ...servers].flatMap(({ mounts }) => mounts),
      env: Object.assign({}, ...sets.flatMap((set) => [set.env, set.offlineEnv]), recipe.env),
      services: servicesAfterSetup(recipe),
      path: sets.flatMap((set) => set.path),
      conditions: digest([versions, today()]),
    };
  }

  /** Says something once in a command, however many commits it is true of. */
  warn(message: string): void {
    if (!this.warnings.has(message)) this.host.emit({ type: "notice", level: "warning", message });
    this.warnings.add(message);
  }

  /** A sentence for each of a recipe's runtimes of which this machine has no version that the project allows. */
  async unfitRuntimes({ dependencies, image }: Recipe, ports: InstallPorts): Promise<string[]> {
    const choices = dependencies.map(({ toolchain, versions = [] }) =>
      this.runtimes.choose(toolchainNamed(toolchain).runtime, versions, image, ports),
    );
    return (await Promise.all(choices)).flatMap(({ shortfall, isUnfit }) => (isUnfit && shortfall) || []);
  }

  /** An install may show that a dependency needs a later version, or may no longer work under an old one. */
  private async underSomeVersion(
    set: DependencySet,
    image: string | undefined,
    ports: InstallPorts,
  ): Promise<Installed> {
    const { runtime } = toolchainNamed(set.toolchain);
    const asked = set.versions ?? [];
    const first = await this.runtimes.choose(runtime, asked, image, ports);
    try {
      return await this.under(first, set, image, ports);
    } catch (failure) {
      if (!(failure instanceof InstallFailure)) throw failure;
      const needed = neededIn(failure.log, runtime);
      if (!needed && !(first.copy && (await this.runtimes.allowsUsual(runtime, asked, image, ports))))
        throw failure;
      const second = needed ? await this.runtimes.choose(runtime, [needed, ...asked], image, ports) : {};
      if (second.shortfall || digest(second.copy ?? "") === digest(first.copy ?? "")) throw failure;
      const installed = await this.under(second, set, image, ports).catch((error: unknown) => {
        throw needed ? error : failure;
      });
      const name = ({ copy }: Choice): string =>
        copy ? `${runtime.title} ${copy.version}` : `the usual ${runtime.title}`;
      this.warn(`The dependencies did not install under ${name(first)}, so ${name(second)} is used.`);
      return installed;
    }
  }

  private async under(
    { copy, shortfall }: Choice,
    given: DependencySet,
    image: string | undefined,
    ports: InstallPorts,
  ): Promise<Installed> {
    if (shortfall) this.warn(shortfall);
    const { runtime } = toolchainNamed(given.toolchain);
    const parts = copy ? await this.runtimes.partsOf(runtime, copy, ports) : NO_PARTS;
    if (!parts) return this.underSomeVersion(given, image, ports);
    const usual = [
      ...given.tools,
      ...(await this.availableAmong(given.optionalTools ?? [], image, ports)),
    ].filter((tool) => !(copy && runtime.programs.includes(tool)));
    const versions = await remember(this.versions, digest([image, usual]), () =>
      toolVersions(usual, image, ports),
    );
    const set: DependencySet = {
      ...given,
      tools: [...usual, ...parts.tools],
      path: [...given.path, ...parts.path],
      env: { ...given.env, ...this.runtimes.variablesOf(runtime), ...parts.env },
    };
    const job = { set, image, mounts: parts.mounts };
    return this.ensureInstall(job, copy ? digest([versions, copy]) : versions, ports);
  }

  private async availableAmong(
    tools: string[],
    image: string | undefined,
    ports: InstallPorts,
  ): Promise<string[]> {
    const available: string[] = [];
    for (const tool of tools) {
      if (await remember(this.availability, digest([image, tool]), () => hasTool(tool, image, ports)))
        available.push(tool);
    }
    return available;
  }

  private async ensureInstall(job: Job, versions: string, ports: InstallPorts): Promise<Installed> {
    const { set, image } = job;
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
      .ensure(name, (empty) => this.install(job, empty, ports), ports.signal)
      .catch((failure: unknown) => {
        if (failure instanceof InstallFailure) this.failures.set(name, failure);
        throw failure;
      });
    return {
      set,
      mounts: [...job.mounts, ...mountsOf(set, folder)],
      installed: digest([versions, installed]),
    };
  }

  private async install(job: Job, folder: string, ports: InstallPorts): Promise<string> {
    const { set } = job;
    const { config, env, emit } = this.host;
    const grant = set.install.length > 0 ? await readRegistryGrant(config, env) : NO_GRANT;
    const granted = [...Object.keys(grant.variables), ...Object.keys(grant.files).map((path) => `~/${path}`)];
    if (set.install.length > 0) {
      const message = `Installing ${set.toolchain} dependencies${granted.length > 0 ? `, with ${granted.join(", ")}` : ""}`;
      emit({ type: "stage", message });
    }
    const downloads = join(cacheFolder(env), "downloads", `${set.toolchain}-${this.downloadsKey}`);
    const folders = { tree: join(folder, "tree"), home: join(folder, "home"), downloads };
    const start = (): Promise<string> => install({ ...job, folders, grant }, ports);
    return await (toolchainNamed(set.toolchain).installsInTurn ? this.inTurn(start) : start());
  }
}

function mountsOf(set: DependencySet, folder: string): Mount[] {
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
