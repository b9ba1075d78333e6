import { appendFile } from "node:fs/promises";
import { join } from "node:path";
import type { Repository } from "../git/repository.js";
import { ownGit } from "./git-folder.js";
import { fileName, type Staging } from "./staging.js";

/** Files by path, each from a blob of the repository or else from its content. Null takes a file away. */
export type Overlay = Record<string, { mode: string; content: Uint8Array; blob?: string } | null>;

/** Changes a tree that nothing has run in, so that the git inside it sees no change, and does not undo any. */
export async function layOver(
  tree: string,
  overlay: Overlay,
  staging: Staging,
  source: Repository,
): Promise<void> {
  const paths = Object.keys(overlay);
  if (paths.length === 0) return;
  const run = (folder: string, args: string[], names: string[]): Promise<Buffer> =>
    ownGit(folder, source, ["--literal-pathspecs", ...args], {
      input: names.map((name) => `${name}\0`).join(""),
      env: { GIT_WORK_TREE: tree },
    });
  const committed = new Set((await staging.names()).map(({ path }) => path));
  const tracked = paths.filter((path) => committed.has(path));
  const gone = tracked.filter((path) => overlay[path] === null);
  if (gone.length > 0)
    await run(
      staging.folder,
      ["rm", "--quiet", "--force", "--pathspec-from-file=-", "--pathspec-file-nul"],
      gone,
    );

  const placements = [];
  for (const [path, file] of Object.entries(overlay))
    if (file)
      placements.push({
        ...fileName(path),
        entry: { mode: file.mode, blob: file.blob ?? (await staging.write(file.content)) },
      });
  await staging.place(placements);
  await staging.checkOut(tree, placements);

  await run(join(tree, ".git"), ["update-index", "--skip-worktree", "-z", "--stdin"], tracked);
  const added = placements.map(({ path }) => `/${path.replace(/[^\w/.-]/gu, "\\$&")}\n`);
  await appendFile(join(tree, ".git", "info", "exclude"), added.join(""));
}
