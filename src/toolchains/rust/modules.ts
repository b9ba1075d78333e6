import { posix } from "node:path";
import type { Snapshot } from "../../git/snapshot.js";
import { type Needs, needsOf } from "./conditions.js";
import { isInnerAttribute, itemsOf } from "./items.js";

export const CRATE_ROOT = /(^|\/)(lib|main)\.rs$/;

/** What a whole source file needs: by its own `#![cfg]`, and by the `mod` lines that lead to it. */
export async function needsOfFile(path: string, tree: Snapshot): Promise<Needs> {
  const heads: string[] = [];
  let child: string | undefined;
  for (let file: string | undefined = path; file !== undefined; file = parentOf(file, tree)) {
    const all = itemsOf((await tree.read(file)) ?? "").map(({ head }) => head);
    const declarations = all.filter((head) => child !== undefined && declaredModule(head) === child);
    // A module may be declared once for tests and once for the product, and then belongs to the product.
    const declaration = declarations.find((head) => !needsOf(head).test) ?? declarations[0] ?? "";
    heads.push(declaration, ...all.filter(isInnerAttribute));
    child = posix.basename(modulePath(file));
  }
  return needsOf(heads.join("\n"));
}

/** Undefined where `#[path]` leads to some other file than the one of its name. */
export function declaredModule(head: string): string | undefined {
  return /#\s*\[\s*path\b/.test(head) ? undefined : /\bmod\s+(?:r#)?(\w+)\s*;$/.exec(head)?.[1];
}

/** The file that would declare this one as a module. */
function parentOf(path: string, tree: Snapshot): string | undefined {
  const folder = posix.dirname(modulePath(path));
  if (CRATE_ROOT.test(path) || folder === ".") return undefined;
  const candidates = [`${folder}/mod.rs`, `${folder}/lib.rs`, `${folder}/main.rs`, `${folder}.rs`];
  return candidates.find((candidate) => tree.files.has(candidate));
}

/** Both `a/b.rs` and `a/b/mod.rs` are the module `a/b`. */
export function modulePath(file: string): string {
  return file.replace(/(\/mod)?\.rs$/, "");
}
