import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { execa } from "execa";
import which from "which";
import type { Variables } from "../../config/folders.js";

const LARGEST_WRAPPER_BYTES = 8192;
const WRAPPER =
  /^#!\/bin\/(sh\nbasedir=.*|bash\n)(exec )?(node +)?"(?<target>(\$basedir)?\/[^"\n]*node_modules\/[^"\n]+)" +"\$@"/s;

/** The real file that runs for this name, seen through links and through a version manager's shim. */
export async function locate(name: string, env: Variables): Promise<string | undefined> {
  for (const found of (await which(name, { path: env.PATH || "/usr/bin:/bin", all: true, nothrow: true })) ??
    []) {
    const program = await behindShim(found, env);
    if (program) return realpathSync(program);
  }
  return undefined;
}

/** A shim needs its manager's whole folder, which may hold credentials, so the manager is asked instead. */
async function behindShim(found: string, env: Variables): Promise<string | undefined> {
  const name = basename(found);
  const folder = dirname(found);
  const root = dirname(folder);
  const ask = async (manager: string, variables: Variables): Promise<string | undefined> => {
    const { stdout, failed } = await execa(manager, ["which", name], {
      cwd: "/",
      env: { ...variables, ...env },
      extendEnv: false,
      reject: false,
    });
    return !failed && existsSync(stdout) ? stdout : undefined;
  };

  if (/^(cargo|rustc|rustdoc|rustfmt|cargo-(clippy|fmt))$/.test(name) && existsSync(join(folder, "rustup"))) {
    const home = join(dirname(root), ".rustup");
    return ask(join(folder, "rustup"), existsSync(home) ? { RUSTUP_HOME: home } : {});
  }
  if (basename(realpathSync(found)) === "volta-shim") return ask("volta", { VOLTA_HOME: root });
  if (basename(folder) !== "shims") return behindWrapper(found) ?? found;

  const manager = basename(root).replace(/^\./, "");
  const own = join(root, "bin", manager);
  const selected = await ask(existsSync(own) ? own : manager, { [`${manager.toUpperCase()}_ROOT`]: root });
  return selected ?? inAnyVersion(join(root, "versions"), name);
}

/** For a package's program, pnpm and Claude Code's older installer write a script where npm makes a link. */
function behindWrapper(found: string): string | undefined {
  if (statSync(found).size > LARGEST_WRAPPER_BYTES) return undefined;
  const target = WRAPPER.exec(readFileSync(found, "utf8"))?.groups?.target;
  const program = target && resolve(target.replace("$basedir", dirname(found)));
  return program && existsSync(program) ? program : undefined;
}

/** pyenv has a shim for `python3.12` even while another version is selected. */
function inAnyVersion(versions: string, name: string): string | undefined {
  return (existsSync(versions) ? readdirSync(versions) : [])
    .sort((a, b) => b.localeCompare(a, "en", { numeric: true }))
    .map((version) => join(versions, version, "bin", name))
    .find((path) => existsSync(path));
}
