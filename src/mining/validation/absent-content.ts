import { posix } from "node:path";
import { blamesEnvironment } from "../../domain/rejection.js";
import { GitError, nulSeparated } from "../../git/git.js";
import type { Repository } from "../../git/repository.js";
import { FILE_MODE, type Snapshot } from "../../git/snapshot.js";
import type { ChangedFile } from "../split.js";
import { Rejected } from "./verdict.js";

/** Refuses a change that is itself in a submodule or in LFS, since git holds only a pointer to it. */
export async function refuseAbsentContent(
  files: ChangedFile[],
  needed: string[],
  tree: Snapshot,
  repository: Repository,
): Promise<void> {
  const submodule = files.find(({ isSubmodule }) => isSubmodule);
  if (submodule)
    throw new Rejected("submodule", `It changes the submodule ${JSON.stringify(submodule.path)}.`);
  const pointer = (await lfsPointers(tree, repository)).find((path) => needed.includes(path));
  if (pointer)
    throw new Rejected("lfs", `It changes ${JSON.stringify(pointer)}, which is stored in Git LFS.`);
}

/** Where tests fail even with the fix, and the log or the tests name content that git lacks, that is the reason. */
export async function blameAbsentContent(
  rejection: Rejected,
  tests: string[],
  tree: Snapshot,
  repository: Repository,
): Promise<Rejected> {
  if (!blamesEnvironment(rejection.reason) || rejection.log === "") return rejection;
  const evidence = [rejection.log, ...(await Promise.all(tests.map((path) => tree.read(path))))].join("\n");
  const isNamed = (path: string): boolean => evidence.includes(posix.basename(path));
  const [submodule] =
    [...tree.files].find(([path, { mode }]) => mode === FILE_MODE.submodule && isNamed(path)) ?? [];
  if (submodule)
    return new Rejected(
      "submodule",
      `Its tests need the submodule ${JSON.stringify(submodule)}.`,
      rejection.log,
    );
  const pointer = (await lfsPointers(tree, repository)).find(
    (path) => isNamed(path) || evidence.includes("git-lfs"),
  );
  return pointer
    ? new Rejected(
        "lfs",
        `Its tests need ${JSON.stringify(pointer)}, which is stored in Git LFS.`,
        rejection.log,
      )
    : rejection;
}

async function lfsPointers(tree: Snapshot, repository: Repository): Promise<string[]> {
  const attributes = [...tree.files.keys()].filter((path) => path.endsWith(".gitattributes"));
  const texts = await Promise.all(attributes.map((path) => tree.read(path)));
  if (!texts.some((text) => text?.includes("filter=lfs"))) return [];
  const search = ["grep", "-lIzE", "--no-color", "^oid sha256:[0-9a-f]{64}$", tree.commit];
  const found = await repository.git(search).catch((error: unknown) => {
    // git grep fails when it finds nothing.
    if (error instanceof GitError) return Buffer.alloc(0);
    throw error;
  });
  return nulSeparated(found).map((name) => name.slice(tree.commit.length + 1));
}
