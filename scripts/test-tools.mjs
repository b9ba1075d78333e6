// The real programs that the tests drive. Each file in test-tools/ exports a function that installs one group;
// `node scripts/test-tools.mjs GROUP` installs that group alone, and with no argument it installs them all.
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { ensureSystemPackages, root, run, say, succeeds } from "./setup.mjs";

const toolsFolder = join(root, "node_modules", ".cache", "test-tools");

/** Fills the folder `name` once for each `contents`, a list of pinned packages. */
function once(name, contents, install) {
  const folder = join(toolsFolder, name);
  const stamp = join(folder, `installed-${encodeURIComponent(contents.join(" ")).slice(0, 230)}`);
  if (existsSync(stamp)) return;
  say(`installing for the tests: ${contents.join(", ")}`);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  install(folder);
  writeFileSync(stamp, "");
}

export const installers = {
  system: ensureSystemPackages,
  once,
  run,
  npm: (name, packages) =>
    once(name, packages, (folder) =>
      run("npm", ["install", "--prefix", folder, "--no-package-lock", ...packages]),
    ),
  conda(name, packages) {
    if (!succeeds("command -v micromamba"))
      return say(`without micromamba there is no ${name}, so its test is skipped`);
    once(name, packages, (folder) =>
      run("micromamba", ["create", "-y", "-q", "-p", join(folder, "env"), "-c", "conda-forge", ...packages]),
    );
  },
  pip: (name, packages) =>
    once(name, packages, (folder) => {
      ensureSystemPackages({ "python3-venv": "python3 -c 'import ensurepip'" });
      run("python3", ["-m", "venv", folder]);
      run(join(folder, "bin", "pip"), ["install", "--quiet", "--no-compile", ...packages]);
    }),
};

export async function installTestTools(groups) {
  for (const group of groups) await (await import(`./test-tools/${group}.mjs`)).default(installers);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const named = process.argv.slice(2);
  const all = readdirSync(join(root, "scripts", "test-tools")).map((file) => basename(file, ".mjs"));
  await installTestTools(named.length > 0 ? named : all);
}
