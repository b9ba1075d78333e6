import { join } from "node:path";
import { homeFolder, type Variables } from "../config/folders.js";
import type { LanguageTools } from "../sandbox/needs.js";

export interface Platform {
  os: "linux" | "darwin";
  arch: "x64" | "arm64";
}

/** A .tar.gz of one version. */
export interface Release {
  version: string;
  /** Whole, or relative to the channel's address. */
  url: string;
  sha256(): Promise<string | undefined>;
}

/** Where a language publishes its releases. A mirror has the same layout. */
export interface Channel {
  address: string;
  /** At least those of one series. `read` fetches a text by its path under the address. */
  releases(series: string, platform: Platform, read: (path: string) => Promise<string>): Promise<Release[]>;
  /** How many folders lie above `bin` in an archive. */
  depth(platform: Platform): number;
  /** Variables that keep the language's own tools from going to that address instead. */
  whenAvoided?: Record<string, string>;
}

/** A language's compiler or interpreter: how it is found, fetched and put into an image. */
export interface Runtime extends LanguageTools {
  /** As `StatedRuntime.name` has it. */
  name: string;
  title: string;
  /** Those of an installation's `bin`. The first is asked for the version. */
  programs: [string, ...string[]];
  versionOption: string;
  /** How many numbers name a series, within which one release is as good as another: 22, or 3.12. */
  seriesLength: 1 | 2;
  /** Our installs and reporters need this one. A project that asks for an older one is not given it. */
  oldest: string;
  /** A version as this language writes it, in the usual numbers. */
  plain?(version: string): string;
  /** Its names under mise, asdf, Homebrew and GitHub's tool cache. */
  managerNames: string[];
  /** The installations of its own version managers. A name may end in `*`. */
  places(env: Variables): string[];
  /** The variable that names the installation. */
  homeVariable?: string;
  /** Finds, in a log, the least version that the project or a dependency turns out to need. */
  neededIn?: RegExp;
  channel?: Channel;
  /** The least that the default image has, once `inImage` is added to it. */
  usualInImage: string;
  installCommand(series: string): string;
  /** How a developer installs a project's dependencies, by the first of these files that it has. */
  installers: Record<string, string>;
  /** What those commands may leave beside that file. */
  installLeftovers: string[];
  /** Dockerfile instructions that put this series first on PATH. */
  image(series: string): string;
}

/** The folder that a variable names, or else the usual one under HOME. */
export function managerFolder(env: Variables, variable: string, usual: string): string {
  return env[variable] || join(homeFolder(env), usual);
}

export function dataFolder(env: Variables): string {
  return managerFolder(env, "XDG_DATA_HOME", ".local/share");
}

/** As Rust and the standalone builds of Python name a platform. */
export function targetTriple({ os, arch }: Platform): string {
  return `${arch === "x64" ? "x86_64" : "aarch64"}-${os === "linux" ? "unknown-linux-gnu" : "apple-darwin"}`;
}

/** The files in a list that `sha256sum` wrote, each with its sum. */
export function sumsIn(list: string): Map<string, string> {
  return new Map(
    [...list.matchAll(/^([\da-f]{64})\s+\*?(\S+)/gm)].map(([, sum = "", name = ""]) => [name, sum]),
  );
}

/** Copies an installation out of an official image. */
export function copiedFrom(image: string, folder: string, target: string): string {
  return `COPY --from=docker.io/library/${image} ${folder} ${target}\nENV PATH=${target}/bin:$PATH`;
}
