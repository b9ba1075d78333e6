import { NEVER_FINAL } from "../../domain/rejection.js";
import { requireHistory } from "../../mining/history/revisions.js";
import type { MineOptions } from "../../mining/mine-member.js";
import { lostEverything } from "../../mining/summary.js";
import { inEachMember } from "../../project/each-member.js";
import { isFolder, type Member, nameOf, type Project } from "../../project/project.js";
import { HISTORY } from "../../store/store.js";
import { mineMember } from "../mine.js";

type Terms = Pick<MineOptions, "limit" | "parallel" | "redis">;

/** Mines what each repository has gained since the last update. Returns how many tasks are new, and what went wrong. */
export async function mineWhatIsNew(
  project: Project,
  terms: Terms,
): Promise<{ newTasks: number; troubles: string[] }> {
  const inUse = (): string[] => project.store.tasks.all().flatMap(({ id, dropped }) => (dropped ? [] : id));
  const had = new Set(inUse());
  const { done, failed } = await inEachMember(project, "cannot be mined", (member) => mineNew(member, terms));
  if (isFolder(project)) project.store.findNewTasks();
  return {
    newTasks: inUse().filter((id) => !had.has(id)).length,
    troubles: [
      ...failed.map(({ member, problem }) => `${nameOf(member)} could not be mined. ${problem}`),
      ...done.flatMap(({ result }) => result ?? []),
    ],
  };
}

/** Returns a warning where new commits were lost to the environment. */
async function mineNew(member: Member, { limit, parallel, redis }: Terms): Promise<string | undefined> {
  const { repository, store } = member;
  await requireHistory(repository);
  const head = (await repository.git(["rev-parse", "HEAD"])).toString().trim();
  const last = store.minedTo.get(HISTORY)?.commit;
  if (last === head) return undefined;

  const stored = store.tasks.all().filter(({ base, commit }) => base !== commit);
  const known = new Set(stored.map(({ id }) => id));
  const newest = stored.map(({ date }) => Date.parse(date)).sort((a, b) => b - a)[0];
  const after = last !== undefined && (await repository.lacks([last])).size === 0 ? last : undefined;
  // Without that commit, as after `mine` or a rewritten history, the newest task marks the place.
  const since = after === undefined && newest !== undefined ? new Date(newest).toISOString() : undefined;
  const isFirst = after === undefined && since === undefined;
  const mined = await mineMember(member, {
    after,
    since,
    limit: limit ?? (isFirst ? undefined : Infinity),
    counts: ({ id }) => !known.has(id),
    parallel,
    redis,
  });
  // What a limit, a missing tool or a broken environment left over is for the next update.
  const isCut = mined.stoppedBy === "limit" && !isFirst;
  const isLost = lostEverything(mined);
  const mayMend =
    !isFirst && mined.rejected.some(({ reason }) => reason !== "no-request" && NEVER_FINAL.includes(reason));
  if (!isCut && !mayMend && !isLost) store.minedTo.put({ commit: head });
  if (!isLost) return undefined;
  return `The new commits of ${nameOf(member)} gave no task, since their tests do not run here. ${mined.diagnosis?.advice ?? "`mergerate tasks --rejected` says why."}`;
}
