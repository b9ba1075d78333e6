import type { PullRequest } from "../domain/pull-request.js";
import type { Forge } from "../forges/forge.js";

const REVERTED_COMMIT = /\bThis reverts commit ([\da-f]{7,64})\b/g;
/** What GitHub's Revert button writes. */
const REVERTED_PULL = /^Reverts ([\w.-]+\/[\w.-]+)?#(\d+)/gm;
/** What GitLab's writes, in the commit and in the description. */
const REVERTED_MERGE = /^This reverts merge request ([\w./-]+)?!(\d+)/gm;

export function isRevert(message: string): boolean {
  return message.search(REVERTED_COMMIT) >= 0 || message.search(REVERTED_MERGE) >= 0;
}

export function revertedHashes(message: string): string[] {
  return [...message.matchAll(REVERTED_COMMIT)].flatMap(([, hash]) => hash ?? []);
}

/** The pull requests that a commit undoes, in whole or in part. Taking back a step of its own does not count. */
export async function undoneBy(forge: Forge, hash: string, message: string): Promise<number[]> {
  const undone = new Set(numbersIn(message, REVERTED_MERGE, forge.target.id));
  for (const reverted of revertedHashes(message)) {
    for (const number of await forge.pullRequestsOf(reverted)) undone.add(number);
  }
  const own = undone.size > 0 ? await forge.pullRequestsOf(hash) : [];
  return [...undone].filter((number) => !own.includes(number));
}

export function revertedPullRequests(pulls: PullRequest[], byCommit: Record<string, number[]>): Set<number> {
  const byDescription = pulls
    .filter(({ state }) => state === "merged")
    .flatMap(({ body, repository }) =>
      [REVERTED_PULL, REVERTED_MERGE].flatMap((pattern) => numbersIn(body, pattern, repository)),
    );
  return new Set([...Object.values(byCommit).flat(), ...byDescription]);
}

/** Leaves out references to another repository. */
function numbersIn(text: string, pattern: RegExp, repository: string): number[] {
  return [...text.matchAll(pattern)]
    .filter(([, name]) => !name || repository.endsWith(`/${name.toLowerCase()}`))
    .map(([, , number]) => Number(number));
}
