import { closeSync, existsSync, openSync, readdirSync, readSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { LanguageTools } from "../needs.js";
import { packageOf, withDependencies } from "./npm-package.js";
import { globalPackages } from "./python-packages.js";

type Layout = Pick<LanguageTools, "marks" | "secrets">;

/** What a program needs of the host in order to run. */
export interface Installation {
  /** Files and folders, lent under the same paths. */
  paths: string[];
  /** What lies among them and must not be seen. */
  secrets: string[];
  /** Folders of companions for PATH, such as `rustc` beside `cargo`. */
  bins: string[];
  /** The program that its first line looks up on PATH. */
  interpreters: string[];
}

/** Agents come in a virtualenv or a conda environment, beside Python or Node, or in a Codex release. Each language names its own. */
const ANY_LANGUAGE: Layout = {
  marks: ["pyvenv.cfg", "conda-meta", "codex-package.json"],
  secrets: ["pip.conf", ".condarc", "envs", "pkgs", "etc/npmrc", "lib/node_modules"],
};
/** What Codex looks for beside itself, where it was unpacked into a folder of other programs. */
const CODEX_COMPANIONS = ["codex-code-mode-host", "codex-resources", "codex-path"];
/** Prefixes that many programs share, with their settings and data. */
const SHARED = /^\/(usr(\/local)?)?$|\/\.local$/;

export function installationOf(program: string, languages: Layout[] = []): Installation {
  const layouts = [ANY_LANGUAGE, ...languages];
  const own = ownFiles(program, layouts);
  const [command, ...words] = shebangOf(program);
  if (command === undefined) return own;
  if (basename(command) === "env") {
    return { ...own, interpreters: words.filter((word) => !/^-|=/.test(word)).slice(0, 1) };
  }
  if (!existsSync(command)) return own;
  const interpreter = ownFiles(realpathSync(command), layouts);
  // Python looks for its virtualenv under the path that started it, which may lead through a link.
  const virtualenv = [dirname(dirname(command))].filter((prefix) => existsSync(join(prefix, "pyvenv.cfg")));
  // A script that pip installed for the whole machine cannot run without the packages beside it.
  const packages = /^python/.test(basename(command))
    ? globalPackages(prefixesOf(program, command)).folders
    : [];
  return {
    ...own,
    paths: [...own.paths, ...virtualenv, command, ...interpreter.paths, ...packages],
    secrets: [...own.secrets, ...interpreter.secrets],
  };
}

function prefixesOf(...programs: string[]): string[] {
  return programs.map((program) => dirname(dirname(program)));
}

function ownFiles(program: string, layouts: Layout[]): Installation {
  const beside = /^codex\b/.test(basename(program)) ? CODEX_COMPANIONS : [];
  const companions = beside.map((name) => join(dirname(program), name)).filter(existsSync);
  const alone = { paths: [program, ...companions], secrets: [], bins: [], interpreters: [] };
  const npmPackage = packageOf(program);
  if (npmPackage) return { ...alone, paths: withDependencies(npmPackage) };
  const bin = dirname(program);
  const prefix = dirname(bin);
  if (basename(bin) !== "bin" || SHARED.test(prefix)) return alone;
  if (!isToolchain(prefix, layouts)) {
    // Native addons compile against Node's headers.
    return basename(program) === "node"
      ? { ...alone, paths: [program, join(prefix, "include/node")] }
      : alone;
  }
  return {
    ...alone,
    paths: [prefix],
    secrets: layouts.flatMap(({ secrets }) => secrets).map((path) => join(prefix, path)),
    // A virtualenv's `python` is for its own program, and would shadow the project's.
    bins: existsSync(join(prefix, "pyvenv.cfg")) ? [] : [bin],
  };
}

function isToolchain(prefix: string, layouts: Layout[]): boolean {
  const lib = join(prefix, "lib");
  return (
    layouts.flatMap(({ marks }) => marks).some((mark) => existsSync(join(prefix, mark))) ||
    (existsSync(lib) && readdirSync(lib).some((name) => existsSync(join(lib, name, "os.py"))))
  );
}

function shebangOf(program: string): string[] {
  const start = Buffer.alloc(512);
  const file = openSync(program, "r");
  try {
    readSync(file, start);
  } finally {
    closeSync(file);
  }
  // pip and uv start with this line of shell where the interpreter's path is long or has a space.
  const quoted = /^#!\/bin\/sh\n'''exec' (?:"([^"]+)"|'([^']+)'|(\S+))/.exec(start.toString());
  if (quoted) return [quoted[1] ?? quoted[2] ?? quoted[3] ?? ""];
  return /^#!\s*(.*\S)/.exec(start.toString())?.[1]?.split(/\s+/) ?? [];
}
