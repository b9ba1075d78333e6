import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import type { Repository } from "../git/repository.js";
import { ownGit } from "./git-folder.js";
import type { Staging } from "./staging.js";

/**
 * Commits what is staged, among the store's objects and never the repository's. The same files, parent and date
 * give the same hash.
 */
export async function commitStaged(
  staging: Staging,
  parent: string | undefined,
  date: string,
  source: Repository,
): Promise<string> {
  const signature = {
    NAME: "mergerate",
    EMAIL: "mergerate@example.invalid",
    DATE: new Date(date).toISOString(),
  };
  const env = Object.fromEntries(
    ["AUTHOR", "COMMITTER"].flatMap((role) =>
      Object.entries(signature).map(([part, value]) => [`GIT_${role}_${part}`, value]),
    ),
  );
  const args = [
    "commit-tree",
    "-m",
    "Import a task",
    ...(parent ? ["-p", parent] : []),
    await staging.writeTree(),
  ];
  const commit = (await ownGit(staging.folder, source, args, { env })).toString().trim();
  const packs = join(source.storedObjects, "pack");
  await mkdir(packs, { recursive: true });
  await ownGit(staging.folder, source, ["pack-objects", "--revs", "--quiet", join(packs, "pack")], {
    input: parent ? `${commit}\n^${parent}\n` : `${commit}\n`,
  });
  return commit;
}
