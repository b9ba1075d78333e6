import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { quote } from "shell-quote";
import { packageOf } from "../lending/npm-package.js";
import type { LanguageTools } from "../needs.js";

const NODE = `docker.io/library/node:${process.versions.node.split(".")[0]}-bookworm`;

/** Debian with our own major version of Node, npm, git, Python and a C compiler. */
export const DEFAULT_IMAGE = NODE;

export function apt(...packages: string[]): string {
  return `RUN apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends ${packages.join(" ")}`;
}

/** Under a prefix of its own, with a link to the one program, so that the image's global packages stay as they are. */
function npm(name: string, requirement: string): string {
  const prefix = `/opt/mergerate/${name}`;
  return `RUN npm install --prefix ${prefix} --no-audit --no-fund ${quote([requirement])} && ln -sf ${prefix}/node_modules/.bin/${name} /usr/local/bin/`;
}

export function pip(name: string, requirement: string): string {
  const prefix = `/opt/mergerate/${name}`;
  return [
    `RUN python3 -c "import ensurepip" || (${apt("python3", "python3-venv").slice("RUN ".length)})`,
    `RUN python3 -m venv ${prefix} && ${prefix}/bin/pip install --no-cache-dir ${quote([requirement])} && ln -sf ${prefix}/bin/${name} /usr/local/bin/`,
  ].join("\n");
}

const NODE_FILES = `COPY --from=${NODE}-slim /usr/local/bin/node /usr/local/bin/node`;
const NPM_FILES = `COPY --from=${NODE}-slim /usr/local/lib/node_modules/npm /usr/local/lib/node_modules/npm
RUN ln -sf ../lib/node_modules/npm/bin/npm-cli.js /usr/local/bin/npm && ln -sf ../lib/node_modules/npm/bin/npx-cli.js /usr/local/bin/npx`;
/** In the order in which they are added, since later ones may need earlier ones. The languages' own follow. */
const BASICS = new Map([
  ["node", NODE_FILES],
  ["npm", NPM_FILES],
  ["npx", NPM_FILES],
  ...["git", "bash", "make", "gcc", "tar", "curl"].map((name): [string, string] => [
    name,
    apt("ca-certificates", name),
  ]),
  ["rg", apt("ripgrep")],
  ["psql", apt("postgresql-client")],
  ["mysql", apt("default-mysql-client")],
]);

/** For a program whose copy on the host does not say which package it came from. */
const PACKAGES = new Map([
  ["pnpm", npm("pnpm", "pnpm")],
  ["bun", npm("bun", "bun")],
  ["mini", pip("mini", "mini-swe-agent")],
  ["aider", pip("aider", "aider-chat")],
]);

/** Agents that their makers' installers lay out with no package around them, and that npm has too. */
const AGENTS = new Map([
  ["claude", "@anthropic-ai/claude-code"],
  ["codex", "@openai/codex"],
  ["gemini", "@google/gemini-cli"],
  ["opencode", "opencode-ai"],
  ["copilot", "@github/copilot"],
]);
const VERSION = /\b\d+\.\d+\.\d+\b/;

export interface Addition {
  name: string;
  /** Lower ones are added first. */
  rank: number;
  instructions: string;
}

/**
 * How to add a program to an image: at the version of the host's copy, where that can be told.
 * `saidVersion` is what it answers to `--version`, for one that `hidesVersion`.
 */
export function additionOf(
  name: string,
  onHost: string | undefined,
  languages: LanguageTools[] = [],
  saidVersion = "",
): Addition | undefined {
  if (!/^[\w.+-]+$/.test(name)) return undefined;
  const known = new Map([...BASICS, ...languages.flatMap(({ inImage }) => Object.entries(inImage))]);
  const instructions =
    known.get(name) ??
    (onHost && likeHost(name, onHost)) ??
    agentLike(name, versionInPath(onHost) ?? VERSION.exec(saidVersion)?.[0]) ??
    PACKAGES.get(name);
  const rank = known.has(name) ? [...known.keys()].indexOf(name) : known.size;
  return instructions ? { name, rank, instructions } : undefined;
}

/** Each of `certificates` names a variable, and a file of the same name in the context of the build. */
export function dockerfileOf(base: string, additions: Addition[], certificates: string[]): string {
  return [
    `FROM ${base}`,
    "USER 0",
    ...(certificates.length > 0 ? [`COPY ${certificates.join(" ")} /opt/mergerate/`] : []),
    ...certificates.map((name) => `ARG ${name}=/opt/mergerate/${name}`),
    ...new Set(additions.toSorted((a, b) => a.rank - b.rank).map(({ instructions }) => instructions)),
    "",
  ].join("\n");
}

/** Whether it is an agent whose version only the program itself can tell. */
export function hidesVersion(name: string, program: string): boolean {
  return AGENTS.has(name) && !likeHost(name, program) && !versionInPath(program);
}

/** Most installers name a folder or the file for the release. */
function versionInPath(program = ""): string | undefined {
  return VERSION.exec(/\/(claude\/versions|releases|Caskroom|Cellar)\/.*/.exec(program)?.[0] ?? "")?.[0];
}

function agentLike(name: string, version: string | undefined): string | undefined {
  const source = AGENTS.get(name);
  if (!source || !version) return source && npm(name, source);
  const isSecondOpenCode = name === "opencode" && Number.parseInt(version, 10) >= 2;
  return npm(name, `${isSecondOpenCode ? "@opencode/cli" : source}@${version}`);
}

function likeHost(name: string, program: string): string | undefined {
  const folder = packageOf(program);
  if (folder) {
    const manifest = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    return npm(name, `${manifest.name}@${manifest.version}`);
  }
  const requirement = distributionOf(program);
  return requirement && pip(name, requirement);
}

/** The package of a virtualenv whose record lists this script, as `name==version`. */
function distributionOf(script: string): string | undefined {
  const prefix = dirname(dirname(script));
  if (!existsSync(join(prefix, "pyvenv.cfg"))) return undefined;
  const record = readdirSync(join(prefix, "lib"))
    .map((python) => join(prefix, "lib", python, "site-packages"))
    .filter((folder) => existsSync(folder))
    .flatMap((folder) => readdirSync(folder).map((name) => join(folder, name, "RECORD")))
    .find((path) => existsSync(path) && readFileSync(path, "utf8").includes(`/bin/${basename(script)},`));
  return record && basename(dirname(record), ".dist-info").replace("-", "==");
}
