import { chmod, mkdir } from "node:fs/promises";
import { join } from "node:path";
import { InputError } from "../domain/errors.js";
import type { Emit } from "../domain/events.js";
import { listed } from "../domain/phrases.js";
import type { KeptCommit, Task } from "../domain/task.js";
import { git, isMissingObject } from "../git/git.js";
import type { Repository } from "../git/repository.js";
import type { Store } from "../store/store.js";

/**
 * Copies the two commits of each task, with their files, into the store, so that no rewritten history takes them
 * away. Returns the ids of the tasks whose commits were gone before they could be kept.
 */
export async function keepCommits(tasks: Task[], store: Store, repository: Repository): Promise<Set<string>> {
  const wanted = [...new Set(tasks.flatMap(({ base, commit }) => [base, commit]))];
  const recorded = store.commits.all();
  const absent = await repository.lacks([
    ...wanted,
    ...recorded.flatMap(({ id, parents }) => [id, ...parents]),
  ]);
  const kept = recorded.filter(({ id }) => !absent.has(id));
  const known = new Set(kept.map(({ id }) => id));
  const fresh = wanted.filter((id) => !known.has(id) && !absent.has(id));
  repository.cutAt(kept.filter(({ parents }) => parents.some((id) => absent.has(id))).map(({ id }) => id));

  if (fresh.length > 0 && !(await keep(fresh, [...known], store, repository))) {
    // One commit that lacks a file must not keep the others out.
    for (const id of fresh) {
      if (await keep([id], [...known], store, repository)) known.add(id);
      else absent.add(id);
    }
  }
  return new Set(
    tasks.filter(({ base, commit }) => absent.has(base) || absent.has(commit)).map(({ id }) => id),
  );
}

/** Those of the tasks that can still be run or exported. It names the others. */
export function withoutGone(
  tasks: Task[],
  { gone, emit }: { gone: ReadonlySet<string>; emit: Emit },
): Task[] {
  const lost = tasks.filter(({ id }) => gone.has(id));
  if (lost.length === 0) return tasks;
  const problem = `This clone lacks the commits of ${listed(lost.map(({ id }) => id))}, which an earlier mergerate did not keep.`;
  const next =
    "The trials still count. Fetch those commits, or run `mergerate mine`, which finds the same changes under their new hashes.";
  if (lost.length === tasks.length) throw new InputError(problem, next);
  emit({ type: "notice", level: "warning", message: `${problem} They are left out. ${next}` });
  return tasks.filter((task) => !lost.includes(task));
}

/** Packs what the commits hold and those kept earlier do not. False where git lacks some of it. */
async function keep(
  commits: string[],
  earlier: string[],
  store: Store,
  repository: Repository,
): Promise<boolean> {
  const lines = (items: string[]): string => items.map((item) => `${item}\n`).join("");
  const trees = [...commits.map((id) => `${id}^{tree}`), ...earlier.map((id) => `^${id}^{tree}`)];
  const packs = join(repository.storedObjects, "pack");
  try {
    const objects = await repository.git(["rev-list", "--objects", "--stdin"], lines(trees));
    await mkdir(packs, { recursive: true });
    const name = await git(
      ["-c", "pack.packSizeLimit=0", "pack-objects", "--quiet", "--delta-base-offset", join(packs, "pack")],
      {
        cwd: repository.root,
        input: Buffer.concat([Buffer.from(lines(commits)), objects]),
        // Git would put its temporary files among the repository's objects.
        env: { ...repository.variables, GIT_OBJECT_DIRECTORY: repository.storedObjects },
      },
    );
    // Git makes them read-only, and `cp -r` could then not restore a store over this one.
    for (const part of ["pack", "idx"])
      await chmod(join(packs, `pack-${String(name).trim()}.${part}`), 0o644);
  } catch (error) {
    if (isMissingObject(error)) return false;
    throw error;
  }
  // From the objects themselves, since a shallow clone hides parents that another clone has.
  const texts = await Promise.all(commits.map((id) => repository.texts.read(id)));
  const rows = commits.map((id, at): KeptCommit => {
    const [header = ""] = (texts[at] ?? "").split("\n\n", 1);
    return { id, parents: header.match(/(?<=^parent )\w+$/gm) ?? [] };
  });
  store.transaction(() => {
    for (const row of rows) store.commits.put(row);
  });
  return true;
}
