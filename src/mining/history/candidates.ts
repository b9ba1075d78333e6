import { GitError } from "../../git/git.js";
import type { Span } from "../../git/lines.js";
import type { Repository } from "../../git/repository.js";
import { holdsTests, type RoleOf, type Split, splitByName, splitChange } from "../split.js";
import { type Group, grouped, isWhole, type SplitCommit, splitOf } from "./grouping.js";
import { opened } from "./merges.js";
import { type Landed, walk } from "./walk.js";

/** A change that may become a task: one commit, a merge, or several commits that belong together. */
export interface Candidate extends Span {
  /** Newest first. `base` is empty where the oldest has no parent. */
  commits: Group;
  /** The union of its commits' changes. */
  split: Split;
}

export interface Search {
  /** Arguments for `git rev-list`. */
  revisions: string[];
  /** In milliseconds. */
  since: number | undefined;
  roleOf: RoleOf;
}

const SPLIT_TOGETHER = 64;

/** Every change, newest first, whether or not it has a fix and tests. A merge of several gives each of them. */
export async function* changesIn(repository: Repository, search: Search): AsyncGenerator<Candidate> {
  for await (const group of grouped(splitCommits(repository, search))) yield candidateOf(group);
}

function candidateOf(commits: Group): Candidate {
  return {
    commit: commits[0].commit,
    base: commits.at(-1)?.parents[0] ?? "",
    commits,
    split: splitOf(commits),
  };
}

/** What could each be a task, where the whole is none: a group's commits, or the pieces of a merge. */
export function partsOf({ commits }: Candidate): Candidate[] {
  const parts = commits.length === 1 ? (commits[0].pieces ?? []) : commits.map((commit): Group => [commit]);
  return parts.map(candidateOf).filter(isWhole);
}

export function isUnder(paths: string[], { split }: Candidate): boolean {
  const changed = [...split.code, ...split.manifests];
  return (
    paths.length === 0 || changed.some((file) => paths.some((path) => `${file}/`.startsWith(`${path}/`)))
  );
}

async function* splitCommits(repository: Repository, search: Search): AsyncGenerator<SplitCommit> {
  const { revisions, since = -Infinity, roleOf } = search;
  const split = async (commit: Landed): Promise<SplitCommit> => {
    const byName = splitByName(commit.files, roleOf);
    const mayHide = !byName.hasTests && byName.code.some((path) => holdsTests(path, roleOf));
    const [branch, read] = await Promise.all([
      Promise.all(commit.branch.map(split)),
      mayHide ? splitChange(commit.files, roleOf, repository).catch(asDamaged) : byName,
    ]);
    return { ...commit, branch, split: read ?? byName, ...(!read && { isDamaged: true }) };
  };
  const isRecent = ({ date }: Landed): boolean => Date.parse(date) >= since;
  for await (const batch of walk(repository, revisions)) {
    // Commits that are split together read their files through one git process.
    while (batch.length > 0) {
      for (const commit of await Promise.all(batch.splice(0, SPLIT_TOGETHER).map(split))) {
        if (!isRecent(commit)) return;
        yield* commit.branch.length === 0 ? [commit] : (await opened(commit)).filter(isRecent);
      }
    }
  }
}

function asDamaged(error: unknown): undefined {
  if (!(error instanceof GitError)) throw error;
}
