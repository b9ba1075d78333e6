import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { execa } from "execa";
import type { Variables } from "../../config/folders.js";
import { foldersMatching, namesIn } from "../../files/matching.js";
import { locate } from "../../sandbox/lending/locate.js";
import { isWithin } from "../../sandbox/paths.js";
import { underName } from "../../sandbox/services/servers.js";
import { dataFolder, managerFolder, type Runtime } from "../../toolchains/runtime.js";
import { versionIn } from "../../toolchains/versions.js";

export interface Installed {
  version: string;
  /** The path of its first program. */
  program: string;
}

const ANSWER_MS = 30_000;

/** Every installation of a runtime on this machine, but for those inside the repository. */
export async function installedOnHost(runtime: Runtime, env: Variables, root: string): Promise<Installed[]> {
  const [name] = runtime.programs;
  const usual = await locate(name, env);
  // Whichever manager holds the one on PATH keeps its other versions beside it.
  const prefix = usual === undefined ? "" : dirname(dirname(usual));
  const beside = /\d/.test(basename(prefix)) ? [join(dirname(prefix), "*")] : [];
  const bins = [...runtime.places(env), ...underManagers(runtime, env), ...beside]
    .flatMap((place) => [place, join(place, runtime.name)])
    .flatMap((place) => foldersMatching(join(place, "bin")));
  // A distribution puts `python3.12` beside `python3`.
  const numbered = (folder: string): string[] =>
    namesIn(folder).filter((file) => file.startsWith(name) && /^(\.\d+)?$/.test(file.slice(name.length)));
  const programs = [...bins, ...(env.PATH?.split(":") ?? [])]
    .filter((folder) => folder.startsWith("/") && basename(folder) !== "shims" && !isWithin(root, folder))
    .flatMap((folder) => numbered(folder).map((file) => join(folder, file)))
    .filter((path) => existsSync(path))
    .map((path) => realpathSync(path))
    // What is left of another name is a manager's shim.
    .filter((path) => basename(path).startsWith(name) && !isWithin(root, path));
  const found = await Promise.all(
    [...new Set(programs)].map((program) => described(plainlyNamed(program, name), runtime)),
  );
  return found.flat();
}

function underManagers({ managerNames }: Runtime, env: Variables): string[] {
  return managerNames.flatMap((name) => [
    join(env.MISE_DATA_DIR || join(dataFolder(env), "mise"), "installs", name, "*"),
    join(managerFolder(env, "ASDF_DATA_DIR", ".asdf"), "installs", name, "*"),
    join(env.RUNNER_TOOL_CACHE || "/opt/hostedtoolcache", `${name}*`, "*", "*"),
    ...["/opt/homebrew", "/usr/local", "/home/linuxbrew/.linuxbrew"].map((brew) => `${brew}/opt/${name}@*`),
  ]);
}

/** `python3` for `python3.12`, where the two are one. */
function plainlyNamed(real: string, name: string): string {
  const plain = underName(real, name);
  return realpathSync(plain) === real ? plain : real;
}

async function described(program: string, runtime: Runtime): Promise<Installed[]> {
  const { all, failed } = await execa(program, [runtime.versionOption], {
    cwd: "/",
    extendEnv: false,
    stdin: "ignore",
    all: true,
    reject: false,
    timeout: ANSWER_MS,
  });
  const version = failed ? undefined : versionIn(all, runtime);
  return version === undefined ? [] : [{ version, program }];
}
