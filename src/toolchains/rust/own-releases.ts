import { posix } from "node:path";
import type { Snapshot } from "../../git/snapshot.js";
import { pathsWithin } from "../folders.js";
import { quoted } from "../shell.js";
import { valueAt } from "../toml.js";
import { manifestOf } from "./targets.js";

export interface Release {
  name: string;
  version: string;
}

/** The crates of a workspace that may have been published, at the versions that this tree gives them. */
export async function ownReleases(root: string, tree: Snapshot): Promise<Release[]> {
  const shared = valueAt(await manifestOf(root, tree), "workspace", "package", "version");
  const releases: Release[] = [];
  for (const path of pathsWithin(root, tree).filter((file) => posix.basename(file) === "Cargo.toml")) {
    const crate = valueAt(await manifestOf(posix.dirname(path), tree), "package");
    const name = valueAt(crate, "name");
    const version = valueAt(crate, "version", "workspace") ? shared : valueAt(crate, "version");
    if (typeof name === "string" && typeof version === "string" && valueAt(crate, "publish") !== false)
      releases.push({ name, version });
  }
  return releases;
}

/**
 * A dependency may itself depend on the project, as trybuild does on serde_json, and today's release holds the fix.
 * This command locks any such copy to the given release before it is fetched. Offline, Cargo then finds no other.
 */
export function holdingBack({ name, version }: Release): string {
  const entries = `grep -F -x -A 2 ${quoted(`name = "${name}"`)} Cargo.lock`;
  const fetchedVersions = `${entries} | grep -B 1 '^source' | grep '^version' | cut -d '"' -f 2`;
  const lock = `cargo update -p ${quoted(name)}@"$newest" --precise ${quoted(version)}`;
  return `[ -f Cargo.lock ] || cargo generate-lockfile; for newest in $(${fetchedVersions}); do ${lock}; done`;
}
