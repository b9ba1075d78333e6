import { copyFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { digest } from "../domain/digest.js";
import { remember } from "../domain/remember.js";
import { isMissingObject, nulSeparated } from "../git/git.js";
import type { Repository } from "../git/repository.js";
import { createGitFolder, ownGit } from "./git-folder.js";
import { type Answer, historyHoldsAnswer } from "./history-leak.js";

export type HistoryOf = Answer & { title?: string };

/** Enough for log and blame to be useful, while the cost of a trial stays bounded in an old repository. */
const MOST_COMMITS = 2000;
const SECOND_LANDING = /\b(re-?appl(y|ied)|re-?land(ed)?|revert "revert)\b/i;
/** No search for new deltas, and light compression: the pack lives for one trial. */
const PACK = ["pack-objects", "--revs", "--quiet", "--window=0", "--compression=1", "--delta-base-offset"];
const AGENT_SETTINGS = "[user]\nname = agent\nemail = agent@example.invalid\n[gc]\nauto = 0\n";

/** Each task's history is searched once a command. */
const searches = new WeakMap<Repository, Map<string, Promise<boolean>>>();

/**
 * Gives the agent a new repository, built up from empty, that holds the base commit and its ancestors alone.
 * Where the fix had been in the history before, and was taken out again, it holds the base commit only.
 */
export async function writeHistory(folder: string, task: HistoryOf, source: Repository): Promise<void> {
  const known = searches.get(source) ?? new Map<string, Promise<boolean>>();
  searches.set(source, known);
  const key = digest([task.base, task.commit, task.fixFiles, task.testFiles, source.shallow]);
  try {
    await writeRepository(folder, task.base, MOST_COMMITS, source);
    if (!(await remember(known, key, () => givesAway(folder, task, source)))) return;
  } catch (error) {
    // A history that lacks an object can be neither copied nor searched.
    if (!isMissingObject(error)) throw error;
  }
  await rm(folder, { recursive: true, force: true });
  await writeBaseAlone(folder, task, source);
}

async function givesAway(folder: string, task: HistoryOf, source: Repository): Promise<boolean> {
  return (
    SECOND_LANDING.test(task.title ?? "") ||
    (await holdsAny(folder, await blobsOfFix(task, source), source)) ||
    (await historyHoldsAnswer(folder, task, source))
  );
}

export function writeBaseAlone(folder: string, { base }: HistoryOf, source: Repository): Promise<void> {
  return writeRepository(folder, base, 1, source);
}

/** Replaces the history by one new commit, of a tree that the git folder `staging` holds. */
export async function startHistoryAnew(
  folder: string,
  { staging, tree }: { staging: string; tree: string },
  source: Repository,
): Promise<void> {
  const author = ["-c", "user.name=agent", "-c", "user.email=agent@example.invalid"];
  const commit = await ownGit(staging, source, [...author, "commit-tree", "-m", "Start", tree]);
  await rm(folder, { recursive: true, force: true });
  await createGitFolder(folder, source, AGENT_SETTINGS);
  await writeFile(join(folder, "refs", "heads", "main"), commit);
  await ownGit(staging, source, [...PACK, join(folder, "objects", "pack", "pack")], { input: commit });
  await copyFile(join(staging, "index"), join(folder, "index"));
}

async function writeRepository(
  folder: string,
  base: string,
  most: number,
  source: Repository,
): Promise<void> {
  const [edge] = await Promise.all([
    edgeOfHistory(base, most, source),
    createGitFolder(folder, source, AGENT_SETTINGS),
  ]);
  await writeFile(join(folder, "refs", "heads", "main"), `${base}\n`);
  if (edge.length > 0) await writeFile(join(folder, "shallow"), `${edge.join("\n")}\n`);
  await ownGit(folder, source, [...PACK, join(folder, "objects", "pack", "pack")], { input: `${base}\n` });
}

/** The commits whose parents are left out, by our limit or because the source is itself shallow. */
async function edgeOfHistory(base: string, most: number, source: Repository): Promise<string[]> {
  const listing = await source.git(["rev-list", "--parents", `--max-count=${most}`, base]);
  const families = listing
    .toString()
    .trim()
    .split("\n")
    .map((line) => line.split(" "));
  const kept = new Set(families.map(([commit]) => commit));
  const shallow = new Set(source.shallow);
  return families
    .filter(([commit = "", ...parents]) => shallow.has(commit) || parents.some((parent) => !kept.has(parent)))
    .map(([commit = ""]) => commit);
}

/** The contents that the fix gives to files that it edits. */
async function blobsOfFix(task: HistoryOf, source: Repository): Promise<string[]> {
  const fields = nulSeparated(
    await source.git(["diff-tree", "-r", "-z", "-M100%", "--diff-filter=AM", task.base, task.commit]),
  );
  const fixFiles = new Set(task.fixFiles);
  return fields.flatMap((field, at) => {
    const [, , before, after = ""] = field.split(" ");
    return at % 2 === 0 && before !== after && fixFiles.has(fields[at + 1] ?? "") ? [after] : [];
  });
}

async function holdsAny(folder: string, blobs: string[], source: Repository): Promise<boolean> {
  if (blobs.length === 0) return false;
  const sizes = await ownGit(folder, source, ["cat-file", "--batch-check=%(objectsize)"], {
    input: `${blobs.join("\n")}\n`,
    env: { GIT_ALTERNATE_OBJECT_DIRECTORIES: "" },
  });
  // A missing object is answered with its hash and a word, and an empty file gives nothing away.
  return sizes
    .toString()
    .split("\n")
    .some((size) => Number(size) > 0);
}
