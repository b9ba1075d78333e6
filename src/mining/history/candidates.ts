import type { Repository } from "../../git/repository.js";
import { holdsTests, type RoleOf, type Split, splitByName, splitChange } from "../split.js";
import type { Span } from "./changes.js";
import { type Group, grouped, isWhole, type SplitCommit } from "./grouping.js";
import { type Landed, walk } from "./walk.js";

/** A change that may become a task: one commit, a merge, or several commits that belong together. */
export interface Candidate extends Span {
  /** Newest first. `base` is empty where the oldest has no parent. */
  commits: Group;
  /** The union of its commits' changes. */
  split: Split;
}

export interface Search {
  /** Arguments for `git log`. */
  revisions: string[];
  /** In milliseconds. */
  since: number | undefined;
  roleOf: RoleOf;
}

/** Commits that are split together read their files through one git process. */
const BATCH = 64;

/** Every change on the first-parent line, newest first, whether or not it has a fix and tests. */
export async function* changesIn(repository: Repository, search: Search): AsyncGenerator<Candidate> {
  for await (const group of grouped(splitCommits(repository, search))) yield candidateOf(group);
}

export function candidateOf(commits: Group): Candidate {
  const span = { commit: commits[0].commit, base: commits.at(-1)?.parents[0] ?? "", commits };
  if (commits.length === 1) return { ...span, split: commits[0].split };
  const union = (list: Exclude<keyof Split, "hasTests">): string[] => [
    ...new Set(commits.flatMap(({ split }) => split[list])),
  ];
  const split: Split = {
    fixFiles: union("fixFiles"),
    testFiles: union("testFiles"),
    tests: union("tests"),
    code: union("code"),
    manifests: union("manifests"),
    hasTests: commits.some((commit) => commit.split.hasTests),
  };
  return { ...span, split };
}

/** The commits of a group that could each be a task, where the group as a whole is none. */
export function partsOf({ commits }: Candidate): Candidate[] {
  return commits.length === 1 ? [] : commits.filter(isWhole).map((commit) => candidateOf([commit]));
}

export function isUnder(paths: string[], { split }: Candidate): boolean {
  const changed = [...split.code, ...split.manifests];
  return (
    paths.length === 0 || changed.some((file) => paths.some((path) => `${file}/`.startsWith(`${path}/`)))
  );
}

async function* splitCommits(repository: Repository, search: Search): AsyncGenerator<SplitCommit> {
  const since =
    search.since === undefined ? [] : [`--max-age=${Math.max(0, Math.floor(search.since / 1000))}`];
  const split = async (commit: Landed): Promise<SplitCommit> => {
    const byName = splitByName(commit.files, search.roleOf);
    const mayHide = !byName.hasTests && byName.code.some((path) => holdsTests(path, search.roleOf));
    return {
      ...commit,
      split: mayHide ? await splitChange(commit.files, search.roleOf, repository) : byName,
    };
  };
  const batch: Landed[] = [];
  for await (const commit of walk(repository, [...since, ...search.revisions]))
    if (batch.push(commit) === BATCH) yield* await Promise.all(batch.splice(0).map(split));
  yield* await Promise.all(batch.map(split));
}
