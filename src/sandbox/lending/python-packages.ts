import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";

const INSTALLER = /^(pip|setuptools|wheel|pkg_resources|_distutils_hack)(-|$)/;

/**
 * Where the Pythons under these prefixes keep machine-wide packages, any of which could be a later release of
 * the project, and the installers among those packages. A virtualenv is its own program's, and is passed over.
 */
export function globalPackages(prefixes: string[]): { folders: string[]; installers: string[] } {
  const folders = prefixes
    .filter((prefix) => !existsSync(join(prefix, "pyvenv.cfg")))
    .flatMap((prefix) => ["lib", "lib64"].flatMap((lib) => entries(join(prefix, lib), /^(python|pypy)\d/)))
    .flatMap((python) => entries(python, /^(site|dist)-packages$/));
  return { folders, installers: folders.flatMap((folder) => entries(folder, INSTALLER)) };
}

function entries(folder: string, pattern: RegExp): string[] {
  const names = existsSync(`${folder}/.`) ? readdirSync(folder) : [];
  return names.filter((name) => pattern.test(name)).map((name) => join(folder, name));
}
