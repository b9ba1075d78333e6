import { GitError, nulSeparated } from "../../git/git.js";
import type { Repository } from "../../git/repository.js";
import type { ChangedFile } from "../split.js";
import { changedFile } from "./changes.js";

/** A commit, with its change against its first parent. */
export interface Landed {
  commit: string;
  parents: string[];
  /** ISO 8601. A rebase renews `date` and keeps `authoredAt`. */
  date: string;
  authoredAt: string;
  author: string;
  committer: string;
  message: string;
  files: ChangedFile[];
  /** Git lacks an object that its change needs, so `files` says nothing. */
  isDamaged?: boolean;
  /** For a merge, the first-parent line of what it brought in and no earlier merge had, newest first. */
  branch: Landed[];
}

const FIELDS = ["%H", "%P", "%cI", "%aI", "%ae", "%ce", "%B"];
/** Spelled out, since the user's git configuration may change any of these. */
const LOG = [
  "log",
  "--no-walk=unsorted",
  "--stdin",
  "-z",
  "--no-show-signature",
  "--no-notes",
  "--no-color",
  "--encoding=UTF-8",
  `--format=${FIELDS.join("%x00")}`,
];
const FILES = [
  "--diff-merges=first-parent",
  "--raw",
  "--no-abbrev",
  "--no-renames",
  "--no-relative",
  "--ignore-submodules=none",
];
/** Batches grow, so that a search that stops early reads little, and a long one starts few processes. */
const FIRST_BATCH = 64;
const LARGEST_BATCH = 2048;

/** The first-parent line of these revisions, newest first, a batch at a time. */
export async function* walk(repository: Repository, revisions: string[]): AsyncGenerator<Landed[]> {
  const trunk = await parentsIn(["--first-parent", ...revisions], repository);
  const branches = await branchesOf(trunk, revisions, repository);
  const withBranches = async (hashes: string[]): Promise<Landed[]> => {
    if (hashes.length === 0) return [];
    const [commits, inner] = await Promise.all([
      read(hashes, repository),
      withBranches(hashes.flatMap((hash) => branches.get(hash) ?? [])),
    ]);
    for (const commit of commits) commit.branch = inner.splice(0, branches.get(commit.commit)?.length ?? 0);
    return commits;
  };
  const hashes = [...trunk.keys()];
  for (let size = FIRST_BATCH; hashes.length > 0; size = Math.min(2 * size, LARGEST_BATCH))
    yield await withBranches(hashes.splice(0, size));
}

/** Gives every commit off the trunk to the one merge that first brought it in. */
async function branchesOf(
  trunk: Map<string, string[]>,
  revisions: string[],
  repository: Repository,
): Promise<Map<string, string[]>> {
  const branches = new Map<string, string[]>();
  const merges = [...trunk].filter(([, parents]) => parents.length > 1);
  const [newest] = merges;
  if (!newest) return branches;
  const range = revisions.includes("--no-walk") ? [newest[0], `^${newest[1][0]}`] : revisions;
  const unclaimed = await parentsIn(range, repository);
  for (const commit of trunk.keys()) unclaimed.delete(commit);
  // The oldest merge is on top, and the merges of its branch go on top of the newer ones.
  for (let merge = merges.pop(); merge; merge = merges.pop()) {
    const line: string[] = [];
    for (const tip of merge[1].slice(1)) {
      for (let commit = tip, parents = unclaimed.get(tip); parents; parents = unclaimed.get(commit)) {
        unclaimed.delete(commit);
        line.push(commit);
        if (parents.length > 1) merges.push([commit, parents]);
        commit = parents[0] ?? "";
      }
    }
    branches.set(merge[0], line);
  }
  return branches;
}

/** Newest first. Where git lacks a commit, the history ends there. */
async function parentsIn(revisions: string[], repository: Repository): Promise<Map<string, string[]>> {
  try {
    const lines = (await repository.git(["rev-list", "--parents", ...revisions, "--"]))
      .toString()
      .split("\n");
    const families = lines.filter(Boolean).map((line) => line.split(" "));
    return new Map(families.map(([commit = "", ...parents]) => [commit, parents]));
  } catch (error) {
    const child = error instanceof GitError && /traverse parents of commit (\w+)/.exec(error.message)?.[1];
    if (!child || repository.shallow.includes(child)) throw error;
    repository.cutAt([child]);
    return parentsIn(revisions, repository);
  }
}

/** One missing object ends `git log`, so the commit that needs it is found by halving. */
async function read(hashes: string[], repository: Repository): Promise<Landed[]> {
  const input = `${hashes.join("\n")}\n`;
  try {
    return parse(await repository.git([...LOG, ...FILES], input));
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    if (hashes.length === 1)
      return parse(await repository.git(LOG, input)).map((commit) => ({ ...commit, isDamaged: true }));
    const half = Math.ceil(hashes.length / 2);
    return [
      ...(await read(hashes.slice(0, half), repository)),
      ...(await read(hashes.slice(half), repository)),
    ];
  }
}

function parse(output: Buffer): Landed[] {
  const fields = nulSeparated(output);
  const commits: Landed[] = [];
  for (let at = 0; at < fields.length; ) {
    const [commit = "", parents = "", date = "", authoredAt = "", author = "", committer = "", message = ""] =
      fields.slice(at, at + FIELDS.length);
    const files: ChangedFile[] = [];
    for (at += FIELDS.length; /^\n?:/.test(fields[at] ?? ""); at += 2)
      files.push(changedFile(fields[at] ?? "", fields[at + 1] ?? ""));
    const family = { commit, parents: parents.split(" ").filter(Boolean), branch: [] };
    commits.push({ ...family, date, authoredAt, author, committer, message, files });
  }
  return commits;
}
