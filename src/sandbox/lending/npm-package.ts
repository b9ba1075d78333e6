import { existsSync, readFileSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";

/** The folder of the installed npm package that holds this file. */
export function packageOf(file: string): string | undefined {
  return /^(.*\/node_modules\/(?:@[^/]+\/)?[^/.][^/]*)\//.exec(file)?.[1];
}

/** A package and all that it loads, such as its build for this platform, but none of its other neighbours. */
export function withDependencies(folder: string): string[] {
  const found = new Set([folder]);
  for (const path of found) {
    const real = realpathSync(path);
    found.add(real);
    for (const name of dependenciesOf(real)) {
      const dependency = resolveFrom(real, name);
      if (dependency) found.add(dependency);
    }
  }
  return [...found];
}

function dependenciesOf(folder: string): string[] {
  const file = join(folder, "package.json");
  if (!existsSync(file)) return [];
  const manifest = JSON.parse(readFileSync(file, "utf8"));
  const bundled = new Set(Array.isArray(manifest.bundleDependencies) ? manifest.bundleDependencies : []);
  return Object.keys({
    ...manifest.dependencies,
    ...manifest.optionalDependencies,
    ...manifest.peerDependencies,
  }).filter((name) => !bundled.has(name));
}

function resolveFrom(folder: string, name: string): string | undefined {
  const candidate = join(folder, "node_modules", name);
  if (existsSync(candidate)) return candidate;
  return folder === dirname(folder) ? undefined : resolveFrom(dirname(folder), name);
}
