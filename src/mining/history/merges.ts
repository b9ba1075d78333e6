import { posix } from "node:path";
import { type Group, grouped, isWhole, pullRequestOf, type SplitCommit, splitOf } from "./grouping.js";

/** What git and the forges write by themselves. */
export const MERGE_SUBJECT =
  /^(Merge (pull request|branch(es)?|remote-tracking branch|tag|commit|[0-9a-f]{7,} into)|Merged in|Auto merge of)\b.*/;
const PULL_REQUEST = /^(Merge pull request|Merged in|Merged PR|Auto merge of)\b|^See merge request /m;
const BRANCH =
  /^Merge(?: pull request \S+ (?:in \S+ )?from (?:[^\s/]+\/)?(\S+)|d in (\S+)|[\w -]+ '(.+?)'| `?([\w./-]+))/;
/** `git pull` on a branch that others have pushed to. */
const PULL = /^Merge (?:remote-tracking )?branch '(?:\w+\/)?(.+)'(?: of \S+)? into \1$/m;
/** Words for a branch or a title that say work was gathered, and not which work. */
const GATHERING =
  "dev|devel|develop|development|next|staging|stage|stable|trunk|alpha|beta|canary|nightly|qa|uat|testing|integration|prod|production|releases?|rc|version|deploy|sprint|milestone|batch|misc|various|wip|fixes|bugfixes|updates|changes|chores";
const GATHERING_BRANCH = new RegExp(
  String.raw`^((origin|upstream)/)?(releases?/.*|((${GATHERING})[/_-]?)+(v?\d[\w.-]*)?|v\d+|v?\d+(\.[\dx]+)+(-\w+)?)$`,
  "i",
);
const EMPTY_WORD = new RegExp(
  `^(${GATHERING}|main|master|merge|branch|into|from|sync|feat|feature|topic|fix|bug|bugfix|hotfix|patch|update|bump|chore|add|new|the|and|for|with|some|small|minor|tests?|index|src)$`,
);
const TICKET = /#\d+(?!\d*\)$)|\b(issue|bug|gh|[A-Z]{2,})[/_ -]?\d{2,}\b(?!\.\d)|(^|\/)\d{2,}([_-]|$)/;
const WORDS_OF_A_SENTENCE = 3;
const MOST_PIECES_AS_ONE = 5;

/**
 * The commit itself, or the commits inside it where it is a merge that bundles separate pieces of work, newest first.
 * A merge that stays whole remembers its pieces, in case it is too large.
 */
export async function opened(commit: SplitCommit): Promise<SplitCommit[]> {
  const inside: SplitCommit[] = [];
  for (const one of commit.branch) {
    // A merge that only catches up with another branch shows that branch's work as its own.
    if (one.parents.length < 2 || one.branch.length > 0) inside.push(...(await opened(one)));
  }
  if (inside.length === 0) return [commit];
  const pieces: Group[] = [];
  for await (const piece of grouped(inside)) pieces.push(piece);
  return isBundle(commit, pieces) ? inside : [{ ...commit, pieces }];
}

function isBundle(merge: SplitCommit, pieces: Group[]): boolean {
  const pullRequests = pieces.flatMap(([one]) =>
    PULL_REQUEST.test(one.message) ? one.commit : (pullRequestOf(one) ?? []),
  );
  const whole = pieces.filter((piece) => isWhole({ split: splitOf(piece) }));
  // Where the fix and its tests lie in different pieces, only all of them can be a task.
  const needsAll = whole.length === 0 && isWhole({ split: splitOf(pieces.flat() as Group) });
  if (merge.isDamaged || (new Set(pullRequests).size > 1 && !needsAll)) return true;

  const title = titleOf(merge);
  const branch = BRANCH.exec(merge.message)?.slice(1).find(Boolean) ?? "";
  const work = new Set(pieces.flat().flatMap(wordsOfWork));
  const namesWork = wordsIn(`${title} ${branch}`).some((word) => work.has(word));
  if (gathers(merge, branch))
    return needsAll ? pieces.length > MOST_PIECES_AS_ONE : !namesWork || unrelated(whole) > 1;
  if (needsAll || namesWork || wordsIn(title).length >= WORDS_OF_A_SENTENCE) return false;
  if (TICKET.test(title) || TICKET.test(branch)) return false;
  // Under a title that says nothing, the fix would be lost among the chores.
  return unrelated(title === "" ? whole : pieces) > 1;
}

/** Whether the branch is one on which work of any kind is gathered. */
function gathers(merge: SplitCommit, branch: string): boolean {
  // A pull request may come from a fork's main branch. A plain merge of it brings the trunk.
  const isTrunk = !PULL_REQUEST.test(merge.message) && /(^|\/)(main|master)$/.test(branch);
  const names = [branch, titleOf(merge).replace(/ /g, "-")];
  return isTrunk || PULL.test(merge.message) || names.some((name) => GATHERING_BRANCH.test(name));
}

function titleOf({ message }: SplitCommit): string {
  const [title = ""] = message.replace(MERGE_SUBJECT, "").trim().split("\n", 1);
  return /^(# ?)?Conflicts:/.test(title) ? "" : title;
}

function wordsOfWork(commit: SplitCommit): string[] {
  const names = commit.split.code.map((path) => posix.parse(path).name);
  return names.length === 0 ? [] : wordsIn([titleOf(commit), ...names].join(" "));
}

/** Cut short, so that "parser" and "parsing" are one word. */
function wordsIn(text: string): string[] {
  const words =
    text
      .replace(/(?<=[a-z])(?=[A-Z])/g, " ")
      .toLowerCase()
      .match(/\p{L}{3,}/gu) ?? [];
  return words.filter((word) => !EMPTY_WORD.test(word)).map((word) => word.slice(0, 4));
}

/** Into how many sets the pieces fall, where two that change the same code, test or manifest are in one. */
function unrelated(pieces: Group[]): number {
  let sets: Set<string>[] = [];
  for (const { code, tests, manifests } of pieces.map(splitOf)) {
    const paths = [...code, ...tests, ...manifests];
    const touched = sets.filter((set) => paths.some((path) => set.has(path)));
    sets = sets.filter((set) => !touched.includes(set));
    if (paths.length > 0) sets.push(new Set([...paths, ...touched.flatMap((set) => [...set])]));
  }
  return sets.length;
}
