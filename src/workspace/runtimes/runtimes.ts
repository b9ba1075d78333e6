import { existsSync } from "node:fs";
import { mkdir, symlink } from "node:fs/promises";
import { dirname, join } from "node:path";
import { digest } from "../../domain/digest.js";
import { isDiskFull, messageOf } from "../../domain/errors.js";
import type { AskedVersion } from "../../domain/recipe.js";
import { remember } from "../../domain/remember.js";
import { Missing } from "../../sandbox/missing-tool.js";
import type { Mount } from "../../sandbox/sandbox.js";
import type { Platform, Runtime } from "../../toolchains/runtime.js";
import {
  bestAmong,
  isAllowed,
  isAsked,
  nearestFirst,
  seriesOf,
  targetOf,
  versionIn,
  type Wish,
  wishesAmong,
} from "../../toolchains/versions.js";
import type { CachedFolders } from "../cache/folders.js";
import type { Host, InstallPorts } from "../install-ports.js";
import { type Contents, runOffline, usesImages } from "../offline.js";
import { hasTool } from "../tool-versions.js";
import { Site } from "./download.js";
import { type Installed, installedOnHost } from "./installed.js";

/** One installation: the sandbox's usual one, another of the host's (`program`), or a download (`cached`). */
export interface Copy {
  version: string;
  program?: string;
  cached?: string;
}

export interface Choice {
  /** Undefined where the usual one serves. */
  copy?: Copy | undefined;
  /** Says that it is not what the project asks for, why, and how to mend that. */
  shortfall?: string;
  /** The project's own limits rule it out, and it is only tried for want of another. */
  isUnfit?: boolean;
}

/** What a box needs in order to have a copy first on PATH. */
export interface RuntimeParts {
  tools: string[];
  mounts: Mount[];
  path: string[];
  env: Record<string, string>;
}

interface Search {
  runtime: Runtime;
  wishes: Wish[];
  image: string | undefined;
  ports: InstallPorts;
}

/** Finds the version of a language that a commit asks for: on PATH, under a version manager, or in its channel. */
export class Runtimes {
  private readonly choices = new Map<string, Promise<Choice>>();
  private readonly usualVersions = new Map<string, Promise<string | undefined>>();
  private readonly onHost = new Map<string, Promise<Installed[]>>();
  private readonly downloads = new Map<string, Promise<Copy | string>>();

  constructor(
    private readonly folders: CachedFolders,
    private readonly host: Host,
  ) {}

  async choose(
    runtime: Runtime,
    asked: AskedVersion[],
    image: string | undefined,
    ports: InstallPorts,
  ): Promise<Choice> {
    const wishes = wishesAmong(asked, runtime);
    if (wishes.length === 0) return {};
    return await remember(this.choices, digest([runtime.name, wishes, image]), () =>
      this.search({ runtime, wishes, image, ports }),
    );
  }

  /** Whether the project's limits allow the version that a sandbox has unasked. */
  async allowsUsual(
    runtime: Runtime,
    asked: AskedVersion[],
    image: string | undefined,
    ports: InstallPorts,
  ): Promise<boolean> {
    const version = await this.usualVersion({ runtime, wishes: [], image, ports });
    return version !== undefined && isAllowed(version, wishesAmong(asked, runtime));
  }

  /** Undefined where a download has been evicted from the cache since it was chosen. */
  async partsOf(
    runtime: Runtime,
    { program, cached = "" }: Copy,
    ports: InstallPorts,
  ): Promise<RuntimeParts | undefined> {
    const target = `/mergerate/runtimes/${runtime.name}`;
    const links = program === undefined ? [] : linksTo(program, runtime);
    const link = async (folder: string): Promise<string> => {
      await mkdir(join(folder, "home", "bin"), { recursive: true });
      for (const [name, path] of links) await symlink(path, join(folder, "home", "bin", name));
      return "";
    };
    if (program === undefined && !this.folders.names().includes(cached)) {
      this.choices.clear();
      this.downloads.clear();
      return undefined;
    }
    const { folder } = await this.folders.ensure(
      cached || `${runtime.name}-links-${digest(links)}`,
      link,
      ports.signal,
    );
    const home = program === undefined ? target : dirname(dirname(program));
    return {
      tools: links.map(([, path]) => path),
      mounts: [{ source: join(folder, "home"), target, mode: "read" }],
      path: [`${target}/bin`],
      env: runtime.homeVariable ? { [runtime.homeVariable]: home } : {},
    };
  }

  /** Variables for a set of this runtime, whichever copy it has. */
  variablesOf({ name, channel }: Runtime): Record<string, string> {
    const isAvoided = this.areDownloadsOff || name in this.host.config.mirrors;
    return (isAvoided && channel?.whenAvoided) || {};
  }

  private get areDownloadsOff(): boolean {
    return this.host.env.MERGERATE_DOWNLOADS === "off";
  }

  private async search(search: Search): Promise<Choice> {
    const { runtime, wishes } = search;
    const usualVersion = await this.usualVersion(search);
    if (usualVersion !== undefined && isAsked(usualVersion, wishes)) return {};
    const usual: Copy[] = usualVersion === undefined ? [] : [{ version: usualVersion }];
    const others = (await this.otherCopies(search)).filter(({ version }) => version !== usualVersion);
    const copies = [...usual, ...others];
    const unlessUsual = (copy: Copy): Copy | undefined => (usual.includes(copy) ? undefined : copy);
    const target = targetOf(wishes, runtime);
    const found = bestAmong(copies, wishes, runtime) ?? (await this.download(search, target));
    if (typeof found !== "string") return { copy: unlessUsual(found) };

    const near = nearestFirst(copies, wishes, runtime);
    const allowed = near.find(({ version }) => isAllowed(version, wishes));
    const nearest = allowed ?? near[0] ?? usual[0];
    const wish = wishes.find((one) => nearest && !isAsked(nearest.version, [one])) ?? wishes[0];
    const lack = `${wish?.source} asks for ${runtime.title} ${wish?.version}, which is not installed, and ${found}.`;
    const command = runtime.installCommand(target ? seriesOf(target, runtime) : "nightly");
    const next = usesImages(search.image, search.ports)
      ? "Set `image` in mergerate.yaml to one that has it."
      : `\`${command}\` installs it.`;
    if (!nearest) throw new Missing(lack, next);
    const stand = `Using ${runtime.title} ${nearest.version}, the nearest ${allowed ? "that the project allows" : "there is, which the project does not allow"}.`;
    return { copy: unlessUsual(nearest), shortfall: `${lack} ${stand} ${next}`, isUnfit: !allowed };
  }

  private usualVersion({ runtime, image, ports }: Search): Promise<string | undefined> {
    const [program] = runtime.programs;
    return remember(this.usualVersions, digest([program, image]), async () =>
      (await hasTool(program, image, ports))
        ? versionInBox(runtime, { image, tools: [program], mounts: [] }, ports)
        : undefined,
    );
  }

  private async otherCopies(search: Search): Promise<Copy[]> {
    const { runtime, image, ports } = search;
    const start = cacheName(search, "");
    const downloaded = this.folders
      .names()
      .filter((name) => name.startsWith(start))
      .map((cached) => ({ version: cached.slice(start.length), cached }));
    if (usesImages(image, ports)) return downloaded;
    const find = (): Promise<Installed[]> => installedOnHost(runtime, this.host.env, ports.repository.root);
    return [...(await remember(this.onHost, runtime.name, find)), ...downloaded];
  }

  /** A copy, or the end of a sentence that says why there is none. */
  private async download(search: Search, target: string | undefined): Promise<Copy | string> {
    const { runtime, wishes, image, ports } = search;
    const { channel, title } = runtime;
    if (!channel || target === undefined) return "it has no download";
    if (this.areDownloadsOff) return "downloads are off";
    const { config, env, emit } = this.host;
    const site = new Site(config.mirrors[runtime.name] ?? channel.address, env, ports.signal);
    const platform = platformOf(search);
    const fetchIt = async (): Promise<Copy> => {
      const release = bestAmong(
        await channel.releases(seriesOf(target, runtime), platform, site.read),
        wishes,
        runtime,
      );
      if (!release) throw new Error("no such release is listed");
      const fill = async (folder: string): Promise<string> => {
        emit({ type: "stage", message: `Downloading ${title} ${release.version}` });
        const source = join(folder, "home");
        await site.unpack(release, channel.depth(platform), source);
        const mounts: Mount[] = [{ source, target: "/mergerate/runtime", mode: "read" }];
        if (await versionInBox(runtime, { image, tools: [], mounts }, ports, "/mergerate/runtime/bin/"))
          return "";
        throw new Error("it does not run in the sandbox");
      };
      const cached = cacheName(search, release.version);
      await this.folders.ensure(cached, fill, ports.signal);
      return { version: release.version, cached };
    };
    return await remember(this.downloads, cacheName(search, target), () =>
      fetchIt().catch((error: unknown) => {
        if (ports.signal?.aborted || isDiskFull(error)) throw error;
        return `its download failed: ${messageOf(error)}`;
      }),
    );
  }
}

async function versionInBox(
  runtime: Runtime,
  contents: Contents,
  ports: InstallPorts,
  folder = "",
): Promise<string | undefined> {
  const argv = [folder + runtime.programs[0], runtime.versionOption];
  const { code, stdout, stderr } = await runOffline(contents, { argv, cwd: "/", timeoutSeconds: 300 }, ports);
  return code === 0 ? versionIn(stdout + stderr, runtime) : undefined;
}

/** Each of the runtime's programs that this installation has, with its path. */
function linksTo(program: string, { programs: [first, ...others] }: Runtime): [name: string, path: string][] {
  const beside = others
    .map((name): [string, string] => [name, join(dirname(program), name)])
    .filter(([, path]) => existsSync(path));
  return [[first, program], ...beside];
}

function platformOf({ image, ports }: Search): Platform {
  const os = process.platform === "darwin" && !usesImages(image, ports) ? "darwin" : "linux";
  return { os, arch: process.arch === "arm64" ? "arm64" : "x64" };
}

function cacheName(search: Search, version: string): string {
  const { os, arch } = platformOf(search);
  return `${search.runtime.name}-${os}-${arch}-${version}`;
}
