import { posix } from "node:path";
import type { Snapshot } from "../../host/git/snapshot.js";
import { type Needs, needsOf } from "./conditions.js";
import { isInnerAttribute, itemsOf } from "./items.js";

const CRATE_ROOT = /(^|\/)(lib|main)\.rs$/;

/** What a whole source file needs: by its own `#![cfg]`, and by the `mod` lines that lead to it. */
export async function needsOfFile(path: string, tree: Snapshot): Promise<Needs> {
  const heads: string[] = [];
  let child: string | undefined;
  for (let file: string | undefined = path; file !== undefined; file = parentOf(file, tree)) {
    for (const { head } of itemsOf((await tree.read(file)) ?? "")) {
      const declared = /\bmod\s+(?:r#)?(\w+)\s*;$/.exec(head)?.[1];
      if (isInnerAttribute(head) || (declared !== undefined && declared === child)) heads.push(head);
    }
    child = posix.basename(modulePath(file));
  }
  return needsOf(heads.join("\n"));
}

/** The file that would declare this one as a module. */
function parentOf(path: string, tree: Snapshot): string | undefined {
  const folder = posix.dirname(modulePath(path));
  if (CRATE_ROOT.test(path) || folder === ".") return undefined;
  const candidates = [`${folder}/mod.rs`, `${folder}/lib.rs`, `${folder}/main.rs`, `${folder}.rs`];
  return candidates.find((candidate) => tree.files.has(candidate));
}

/** Both `a/b.rs` and `a/b/mod.rs` are the module `a/b`. */
function modulePath(file: string): string {
  return file.replace(/(\/mod)?\.rs$/, "");
}
