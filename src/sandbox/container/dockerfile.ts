import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { quote } from "shell-quote";
import { packageOf } from "../lending/npm-package.js";

const NODE = `docker.io/library/node:${process.versions.node.split(".")[0]}-bookworm`;

/** Debian with our own major version of Node, npm, git, Python and a C compiler. */
export const DEFAULT_IMAGE = NODE;

function apt(...packages: string[]): string {
  return `RUN apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends ${packages.join(" ")}`;
}

/** Under a prefix of its own, with a link to the one program, so that the image's global packages stay as they are. */
function npm(name: string, requirement: string): string {
  const prefix = `/opt/mergerate/${name}`;
  return `RUN npm install --prefix ${prefix} --no-audit --no-fund ${quote([requirement])} && ln -sf ${prefix}/node_modules/.bin/${name} /usr/local/bin/`;
}

function pip(name: string, requirement: string): string {
  const prefix = `/opt/mergerate/${name}`;
  return [
    `RUN python3 -c "import ensurepip" || (${apt("python3", "python3-venv").slice("RUN ".length)})`,
    `RUN python3 -m venv ${prefix} && ${prefix}/bin/pip install --no-cache-dir ${quote([requirement])} && ln -sf ${prefix}/bin/${name} /usr/local/bin/`,
  ].join("\n");
}

const NODE_FILES = `COPY --from=${NODE}-slim /usr/local/bin/node /usr/local/bin/node`;
const NPM_FILES = `COPY --from=${NODE}-slim /usr/local/lib/node_modules/npm /usr/local/lib/node_modules/npm
RUN ln -sf ../lib/node_modules/npm/bin/npm-cli.js /usr/local/bin/npm && ln -sf ../lib/node_modules/npm/bin/npx-cli.js /usr/local/bin/npx`;
const GO = `COPY --from=docker.io/library/golang:1-bookworm /usr/local/go /usr/local/go
ENV PATH=/usr/local/go/bin:$PATH`;
const RUST = `COPY --from=docker.io/library/rust:1-slim-bookworm /usr/local/rustup/toolchains /opt/mergerate/rust
RUN ln -sf /opt/mergerate/rust/*/bin/* /usr/local/bin/`;
const JDK = apt("default-jdk-headless");
const GRADLE = `COPY --from=docker.io/library/gradle:8-jdk17 /opt/gradle /opt/gradle
ENV PATH=/opt/gradle/bin:$PATH`;

/** In the order in which they are added, since later ones may need earlier ones. */
const TOOLCHAINS = new Map([
  ["node", NODE_FILES],
  ["npm", NPM_FILES],
  ["npx", NPM_FILES],
  ...["git", "bash", "make", "gcc", "tar", "curl"].map((name): [string, string] => [
    name,
    apt("ca-certificates", name),
  ]),
  ["rg", apt("ripgrep")],
  ["python3", apt("python3", "python3-venv", "python3-dev")],
  ["uv", pip("uv", "uv")],
  ["go", GO],
  ["cargo", RUST],
  ["rustc", RUST],
  ["java", JDK],
  ["javac", JDK],
  ["mvn", apt("maven")],
  ["gradle", GRADLE],
]);

/** For a program whose copy on the host does not say which package it came from. */
const PACKAGES = new Map([
  ["pnpm", npm("pnpm", "pnpm")],
  ["bun", npm("bun", "bun")],
  ["claude", npm("claude", "@anthropic-ai/claude-code")],
  ["codex", npm("codex", "@openai/codex")],
  ["gemini", npm("gemini", "@google/gemini-cli")],
  ["opencode", npm("opencode", "opencode-ai")],
  ["copilot", npm("copilot", "@github/copilot")],
  ["mini", pip("mini", "mini-swe-agent")],
  ["aider", pip("aider", "aider-chat")],
]);

export interface Addition {
  name: string;
  instructions: string;
}

/** How to add a program to an image: at the version of the host's copy, where that came from npm or pip. */
export function additionOf(name: string, onHost: string | undefined): Addition | undefined {
  if (!/^[\w.+-]+$/.test(name)) return undefined;
  const instructions = TOOLCHAINS.get(name) ?? (onHost && likeHost(name, onHost)) ?? PACKAGES.get(name);
  return instructions ? { name, instructions } : undefined;
}

/** Each of `certificates` names a variable, and a file of the same name in the context of the build. */
export function dockerfileOf(base: string, additions: Addition[], certificates: string[]): string {
  const order = [...TOOLCHAINS.keys()];
  const rank = ({ name }: Addition): number => (order.includes(name) ? order.indexOf(name) : order.length);
  return [
    `FROM ${base}`,
    "USER 0",
    ...(certificates.length > 0 ? [`COPY ${certificates.join(" ")} /opt/mergerate/`] : []),
    ...certificates.map((name) => `ARG ${name}=/opt/mergerate/${name}`),
    ...new Set(additions.toSorted((a, b) => rank(a) - rank(b)).map(({ instructions }) => instructions)),
    "",
  ].join("\n");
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
