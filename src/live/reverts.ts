import type { PullRequest } from "../domain/pull-request.js";
import type { GitHub } from "../forges/github/client.js";
import { pullRequestsOf } from "../forges/github/history.js";

const REVERTED_COMMIT = /\bThis reverts commit ([\da-f]{7,64})\b/g;
/** What GitHub's Revert button writes. */
const REVERTED_PULL = /^Reverts ([\w.-]+\/[\w.-]+)?#(\d+)/gm;

export function revertedHashes(message: string): string[] {
  return [...message.matchAll(REVERTED_COMMIT)].flatMap(([, hash]) => hash ?? []);
}

/** The pull requests that a commit undoes, in whole or in part. Taking back a step of its own does not count. */
export async function undoneBy(github: GitHub, hash: string, message: string): Promise<number[]> {
  const undone = new Set<number>();
  for (const reverted of revertedHashes(message)) {
    for (const number of await pullRequestsOf(github, reverted)) undone.add(number);
  }
  const own = undone.size > 0 ? await pullRequestsOf(github, hash) : [];
  return [...undone].filter((number) => !own.includes(number));
}

export function revertedPullRequests(pulls: PullRequest[], byCommit: Record<string, number[]>): Set<number> {
  const byDescription = pulls
    .filter(({ state }) => state === "merged")
    .flatMap(({ body, repository }) =>
      [...body.matchAll(REVERTED_PULL)]
        .filter(([, name]) => !name || repository.endsWith(`/${name.toLowerCase()}`))
        .map(([, , number]) => Number(number)),
    );
  return new Set([...Object.values(byCommit).flat(), ...byDescription]);
}
