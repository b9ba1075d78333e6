import { InputError } from "../domain/errors.js";
import type { LiveSync } from "../domain/pull-request.js";
import { connectionTo, openForge } from "../forges/connect.js";
import { targetOf } from "../forges/target.js";
import { parseDay } from "../formats/table/dates.js";
import { type LiveFindings, liveFindings, pooledLiveFindings } from "../live/findings.js";
import { latestSync, syncPullRequests } from "../live/sync.js";
import type { CommonOptions } from "../project/context.js";
import { inEachMember } from "../project/each-member.js";
import { openProject } from "../project/open.js";
import { isFolder, type Member } from "../project/project.js";

export interface LiveOptions {
  /** OWNER/NAME, or GROUP/SUBGROUP/NAME. The default is what the git remotes name. */
  repo?: string | undefined;
  /** The address of a GitHub Enterprise host. */
  githubUrl?: string | undefined;
  /** The address of a self-managed GitLab. */
  gitlabUrl?: string | undefined;
  /** Counts the pull requests opened since this day, as YYYY-MM-DD. The default is this month and the five before. */
  since?: string | undefined;
  /** Calls nobody, and reports on what is stored. */
  offline?: boolean | undefined;
}

const EARLIER_MONTHS = 5;

/** How agents' and people's pull requests fared on GitHub or GitLab. */
export async function live(options: CommonOptions & LiveOptions = {}): Promise<LiveFindings> {
  const since = options.since === undefined ? undefined : startOfDay(options.since);
  using project = await openProject(options);
  const findingsIn = async (member: Member): Promise<LiveFindings> => {
    const sync = await (options.offline ? storedSync : freshSync)(member, options, since);
    return liveFindings(member.store, sync, member.config.liveAgents);
  };
  if (!isFolder(project)) return await findingsIn(project);
  if (options.repo !== undefined)
    throw new InputError(
      "--repo names one repository, and this folder lists several.",
      "Name its clone too, with -C.",
    );
  const { done } = await inEachMember(project, "is left out", findingsIn);
  const pooled = pooledLiveFindings(done.map(({ result }) => result));
  if (!pooled) throw new Error("No repository was read.");
  return pooled;
}

async function freshSync(
  project: Member,
  { repo, githubUrl, gitlabUrl }: LiveOptions,
  since: string | undefined,
): Promise<LiveSync> {
  const target = await targetOf({ ...project, repo, githubUrl, gitlabUrl });
  const forge = await openForge(connectionTo(target, project));
  const now = new Date();
  const usual = new Date(Date.UTC(now.getUTCFullYear(), now.getUTCMonth() - EARLIER_MONTHS)).toISOString();
  return syncPullRequests(forge, project.store, since ?? usual, project.emit);
}

async function storedSync(
  project: Member,
  { repo, githubUrl, gitlabUrl }: LiveOptions,
  since: string | undefined,
): Promise<LiveSync> {
  const named =
    repo || githubUrl || gitlabUrl
      ? (await targetOf({ ...project, repo, githubUrl, gitlabUrl })).id
      : undefined;
  const sync = named ? project.store.liveSyncs.get(named) : latestSync(project.store);
  if (!sync)
    throw new InputError(
      `No pull requests${named ? ` of ${named}` : ""} are stored.`,
      "Run `mergerate live` without --offline.",
    );
  if (since !== undefined && since < sync.from) {
    throw new InputError(
      `Pull requests are stored from ${sync.from.slice(0, 10)} on, and not since ${since.slice(0, 10)}.`,
      "Run the same command without --offline.",
    );
  }
  return { ...sync, since: since ?? sync.since };
}

function startOfDay(day: string): string {
  if (parseDay(day, "day-first") === day && Date.parse(day) <= Date.now()) return `${day}T00:00:00.000Z`;
  throw new InputError(`${JSON.stringify(day)} is not a past day.`, "Give --since like 2025-01-31.");
}
