import { join } from "node:path";
import { z } from "zod";
import { homeFolder } from "../../config/folders.js";
import { copiedFrom, dataFolder, managerFolder, type Runtime, sumsIn } from "../runtime.js";

const LONG_TERM = [
  "argon",
  "boron",
  "carbon",
  "dubnium",
  "erbium",
  "fermium",
  "gallium",
  "hydrogen",
  "iron",
  "jod",
  "krypton",
];
const Index = z.array(z.object({ version: z.string() }));

export const node: Runtime = {
  name: "node",
  title: "Node",
  programs: ["node", "npm", "npx", "corepack"],
  versionOption: "--version",
  seriesLength: 1,
  oldest: "18.0.0",
  plain(version) {
    const at = LONG_TERM.indexOf(version.toLowerCase().replace("lts/", ""));
    return at < 0 ? version : `${4 + 2 * at}`;
  },
  managerNames: ["node", "nodejs"],
  places: (env) => [
    join(managerFolder(env, "NVM_DIR", ".nvm"), "versions/node/*"),
    join(managerFolder(env, "VOLTA_HOME", ".volta"), "tools/image/node/*"),
    join(managerFolder(env, "NODENV_ROOT", ".nodenv"), "versions/*"),
    join(env.N_PREFIX || "/usr/local", "n/versions/node/*"),
    ...[
      managerFolder(env, "FNM_DIR", ".fnm"),
      join(dataFolder(env), "fnm"),
      join(homeFolder(env), "Library/Application Support/fnm"),
    ].map((fnm) => join(fnm, "node-versions/*/installation")),
  ],
  neededIn:
    /The engine "node" is incompatible.*Expected version "\D*([\d.]+)|requires at least Node\.js v([\d.]+)/,
  channel: {
    address: "https://nodejs.org/dist",
    depth: () => 1,
    releases: async (_series, { os, arch }, read) =>
      Index.parse(JSON.parse(await read("index.json"))).map(({ version }) => {
        const file = `node-${version}-${os}-${arch}.tar.gz`;
        return {
          version: version.slice(1),
          url: `${version}/${file}`,
          sha256: async () => sumsIn(await read(`${version}/SHASUMS256.txt`)).get(file),
        };
      }),
  },
  usualInImage: process.versions.node,
  installers: {
    "pnpm-lock.yaml": "pnpm install",
    "yarn.lock": "yarn install",
    "bun.lock": "bun install",
    "bun.lockb": "bun install",
    "package-lock.json": "npm ci",
    "package.json": "npm install",
  },
  installLeftovers: ["package-lock.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock"],
  installCommand: (series) => `nvm install ${series}`,
  image: (series) => copiedFrom(`node:${series}-slim`, "/usr/local", "/opt/mergerate/node"),
  // Every sandbox has Node and npm, for our own programs.
  inImage: {},
  marks: [],
  secrets: [],
};
