import { posix } from "node:path";
import type { Snapshot } from "../../git/snapshot.js";
import { foldersWith, pathsWithin } from "../folders.js";
import { listAt, stringsAt, type Table, tableAt, tomlTable, valueAt } from "../toml.js";

/** Something that `cargo test` can build and run by itself. */
export interface Target {
  flags: string[];
  /** Whether a file, relative to the crate, belongs to it. */
  holds(path: string): boolean;
}

export async function manifestOf(crate: string, tree: Snapshot): Promise<Table> {
  return tomlTable(await tree.read(posix.join(crate, "Cargo.toml"))) ?? {};
}

export async function workspaceRoot(crate: string, tree: Snapshot): Promise<string> {
  for (const folder of foldersWith(["Cargo.toml"], posix.join(crate, "Cargo.toml"), tree)) {
    const manifest = await manifestOf(folder, tree);
    const excluded = stringsAt(manifest, "workspace", "exclude").some((path) =>
      `${crate}/`.startsWith(posix.join(folder, path, "/")),
    );
    if (manifest.workspace && !excluded) return folder;
  }
  return crate;
}

export function targetsOf(crate: string, manifest: Table, tree: Snapshot): Target[] {
  const paths = pathsWithin(crate, tree).map((path) => posix.relative(crate, path));
  return [...unitTests(manifest, paths), ...integrationTests(manifest, paths)];
}

function unitTests(manifest: Table, paths: string[]): Target[] {
  const flags: string[] = [];
  if (manifest.lib || paths.includes("src/lib.rs")) flags.push("--lib");
  if (manifest.bin || paths.some((path) => /^src\/(main\.rs|bin\/)/.test(path))) flags.push("--bins");
  return flags.length > 0 ? [{ flags, holds: (path) => !path.startsWith("tests/") }] : [];
}

function integrationTests(manifest: Table, paths: string[]): Target[] {
  const tests = listAt(manifest, "test").map((entry) => {
    const { name, path = `tests/${name}.rs` } = tableAt(entry);
    return { name: String(name), path: String(path), features: stringsAt(entry, "required-features") };
  });
  const discovers = valueAt(manifest, "package", "autotests") !== false;
  for (const path of discovers ? paths : []) {
    const name = /^tests\/([^/]+?)(\/main)?\.rs$/.exec(path)?.[1];
    if (name && !tests.some((test) => test.name === name || test.path === path))
      tests.push({ name, path, features: [] });
  }
  return tests.map(({ name, path, features }) => ({
    flags: ["--test", name, ...features.flatMap((feature) => ["--features", feature])],
    holds: (file) => file === path || file.startsWith(`tests/${name}/`),
  }));
}
