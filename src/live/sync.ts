import type { Emit } from "../domain/events.js";
import { FORGES, type LiveSync, type PullRequest, pullRequestId } from "../domain/pull-request.js";
import type { Forge } from "../forges/forge.js";
import type { Store } from "../store/store.js";
import { isRevert, undoneBy } from "./reverts.js";

const BATCH = 20;

/**
 * Brings the store up to date on the pull requests opened since a time. Each batch is stored as it comes, and the
 * mark of how far we are moves only at the end, so an interrupted run neither loses nor skips anything.
 */
export async function syncPullRequests(
  forge: Forge,
  store: Store,
  since: string,
  emit: Emit,
): Promise<LiveSync> {
  const repository = forge.target.id;
  const earlier = store.liveSyncs.get(repository);
  const start =
    earlier && Date.parse(earlier.from) <= Date.parse(since)
      ? earlier
      : { from: since, updatedThrough: since, historyThrough: since, reverts: earlier?.reverts ?? {} };
  const { pullRequest } = FORGES[forge.target.forge];
  emit({ type: "stage", message: `Reading the ${pullRequest}s of ${repository}` });
  const { stale, updatedThrough } = await findStale(forge, store, start);
  for (let done = 0; done < stale.length; done += BATCH) {
    const pulls = await forge.pullRequests(stale.slice(done, done + BATCH));
    store.transaction(() => {
      for (const pull of pulls) store.pullRequests.put(pull);
    });
    emit({
      type: "progress",
      label: `${pullRequest.replace(/^./, (first) => first.toUpperCase())}s`,
      done: Math.min(done + BATCH, stale.length),
      total: stale.length,
    });
  }
  const history = await findReverts(forge, storedPullRequests(store, repository), start);
  const sync = {
    ...start,
    ...history,
    forge: forge.target.forge,
    repository,
    since,
    updatedThrough,
    syncedAt: new Date().toISOString(),
  };
  store.liveSyncs.put(sync);
  return sync;
}

export function latestSync(store: Store): LiveSync | undefined {
  return store.liveSyncs.all().sort((one, other) => other.syncedAt.localeCompare(one.syncedAt))[0];
}

export function storedPullRequests(store: Store, repository: string): PullRequest[] {
  return store.pullRequests.all().filter((pull) => pull.repository === repository);
}

async function findStale(
  forge: Forge,
  store: Store,
  start: Pick<LiveSync, "from" | "updatedThrough">,
): Promise<{ stale: string[]; updatedThrough: string }> {
  const stale = new Set<string>();
  let newest: string | undefined;
  for await (const { id, number, createdAt, updatedAt } of forge.updatedSince(start.updatedThrough)) {
    // One that is updated while we page moves ahead of this mark, and the next run finds it.
    newest ??= updatedAt;
    const stored = store.pullRequests.get(pullRequestId({ repository: forge.target.id, number }));
    if (Date.parse(createdAt) >= Date.parse(start.from) && stored?.updatedAt !== updatedAt) stale.add(id);
  }
  return { stale: [...stale], updatedThrough: newest ?? start.updatedThrough };
}

type History = Pick<LiveSync, "historyThrough" | "reverts">;

async function findReverts(forge: Forge, pulls: PullRequest[], start: History): Promise<History> {
  // A merge can land commits that are older than the last look at the history, so pull requests are searched too.
  const commits: { hash: string; message: string }[] = pulls.flatMap((pull) =>
    pull.state === "merged" ? pull.commits : [],
  );
  let through = Date.parse(start.historyThrough);
  for await (const commit of forge.historySince(start.historyThrough)) {
    commits.push(commit);
    // A commit dated in the future must not hide those to come.
    if (Date.parse(commit.committedAt) <= Date.now())
      through = Math.max(through, Date.parse(commit.committedAt));
  }
  const reverts = { ...start.reverts };
  for (const { hash, message } of commits.filter((commit) => isRevert(commit.message))) {
    reverts[hash] ??= await undoneBy(forge, hash, message);
  }
  return { historyThrough: new Date(through).toISOString(), reverts };
}
