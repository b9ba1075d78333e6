import { posix } from "node:path";
import type { Split } from "../split.js";
import type { Landed } from "./walk.js";

export interface SplitCommit extends Landed {
  split: Split;
  branch: SplitCommit[];
  /** The changes inside a merge that was taken for one piece of work. */
  pieces?: Group[];
}

/** Consecutive commits that make one change, newest first. */
export type Group = [SplitCommit, ...SplitCommit[]];

const MOST_COMMITS = 20;
const REBASE_MS = 3000;
const NEIGHBOUR_MS = 7 * 86_400_000;
const PULL_REQUEST = /\(#(\d+)\)$|^(?:PR-URL|Pull-Request|Part-of):.*\/(\d+)>?$/im;

export function isWhole({ split }: { split: Split }): boolean {
  return split.hasTests && split.code.length + split.manifests.length > 0;
}

/** The union of its commits' changes. */
export function splitOf(commits: Group): Split {
  if (commits.length === 1) return commits[0].split;
  const union = (list: Exclude<keyof Split, "hasTests">): string[] => [
    ...new Set(commits.flatMap(({ split }) => split[list])),
  ];
  return {
    fixFiles: union("fixFiles"),
    testFiles: union("testFiles"),
    tests: union("tests"),
    code: union("code"),
    manifests: union("manifests"),
    hasTests: commits.some(({ split }) => split.hasTests),
  };
}

type Commits = AsyncIterable<SplitCommit> | SplitCommit[];

/** Joins the commits of a rebased pull request, and then a fix with tests that landed next to it. */
export function grouped(commits: Commits): AsyncIterable<Group> {
  return withNeighbours(rebasedRuns(commits));
}

async function* rebasedRuns(commits: Commits): AsyncGenerator<Group> {
  let run: SplitCommit[] = [];
  for await (const commit of commits) {
    const newer = run.at(-1);
    if (newer && (run.length > MOST_COMMITS || !landedTogether(newer, commit))) {
      yield* pullRequests(run);
      run = [];
    }
    run.push(commit);
  }
  yield* pullRequests(run);
}

/** A rebase gives every commit the same new date, and leaves the dates at which they were written. */
function landedTogether(newer: SplitCommit, older: SplitCommit): boolean {
  if (newer.parents.join() !== older.commit || older.parents.length !== 1) return false;
  if (pullRequestOf(newer) || pullRequestOf(older)) return pullRequestOf(newer) === pullRequestOf(older);
  return (
    newer.committer === older.committer &&
    newer.author === older.author &&
    Math.abs(Date.parse(newer.date) - Date.parse(older.date)) <= REBASE_MS &&
    [newer, older].every(({ date, authoredAt }) => Date.parse(date) - Date.parse(authoredAt) > REBASE_MS)
  );
}

/** An author's own `git pull --rebase` leaves the same marks, so their commits must also need each other. */
function pullRequests(run: SplitCommit[]): Group[] {
  const [newest, ...rest] = run;
  if (!newest) return [];
  const wasMerged = newest.author !== newest.committer || pullRequestOf(newest) !== undefined;
  const [whole, another] = run.filter(isWhole);
  const isPart = ({ split }: SplitCommit): boolean =>
    !whole || split.code.every((path) => whole.split.code.includes(path));
  const isOne = run.length <= MOST_COMMITS && (wasMerged || (!another && run.every(isPart)));
  return isOne && run.some(({ split }) => split.hasTests)
    ? [[newest, ...rest]]
    : run.map((commit) => [commit]);
}

export function pullRequestOf({ message }: Landed): string | undefined {
  return PULL_REQUEST.exec(message)?.slice(1).find(Boolean);
}

async function* withNeighbours(groups: AsyncIterable<Group>): AsyncGenerator<Group> {
  const waiting: Group[] = [];
  const take = (): Group => {
    const [first, second, third] = waiting as [Group, Group?, Group?];
    // Tests between two fixes go with the older one, unless their names point to the newer.
    const joins = affinity(first, second) > (isTestsOnly(first) ? 0 : affinity(second, third));
    return waiting.splice(0, joins ? 2 : 1).flat() as Group;
  };
  for await (const group of groups) {
    if (waiting.push(group) === 3) yield take();
  }
  while (waiting.length > 0) yield take();
}

/** 0 unless one is a fix without tests and the other is tests alone, close in time and related. */
function affinity(newer: Group | undefined, older: Group | undefined): number {
  if (!newer || !older || older.at(-1)?.parents.length === 0) return 0;
  if (newer.at(-1)?.parents[0] !== older[0].commit) return 0;
  const [tests, fix] = isTestsOnly(newer) ? [newer, older] : [older, newer];
  const code = fix.flatMap(({ split }) => split.code);
  if (!isTestsOnly(tests) || code.length === 0 || fix.some(({ split }) => split.hasTests)) return 0;
  if (Math.abs(Date.parse(newer[0].date) - Date.parse(older[0].date)) > NEIGHBOUR_MS) return 0;
  const subjects = new Set(tests.flatMap(({ split }) => split.tests.map(subjectOf)));
  return (
    2 * Number(code.some((path) => subjects.has(subjectOf(path)))) + Number(tests[0].author === fix[0].author)
  );
}

function isTestsOnly(group: Group): boolean {
  return (
    group.some(({ split }) => split.hasTests) &&
    group.every(({ split }) => split.code.length + split.manifests.length === 0)
  );
}

/** `parser` for parser.ts, parser.test.ts, test_parser.py and ParserTest.java alike. */
function subjectOf(path: string): string {
  return posix
    .basename(path)
    .toLowerCase()
    .replace(/^test[_-]|[_-]?(tests?|spec)?\..*$/g, "");
}
