import { byCodePoint } from "../analysis/order.js";
import { groupBy } from "../domain/group-by.js";
import {
  type AgentMarks,
  FORGES,
  type ForgeName,
  type LiveSync,
  type PullRequest,
} from "../domain/pull-request.js";
import { clopperPearson } from "../stats/clopper-pearson.js";
import type { Interval } from "../stats/interval.js";
import { mean, median, sum } from "../stats/summary.js";
import type { Store } from "../store/store.js";
import { type Authorship, authorshipOf } from "./authorship.js";
import { agentMarks, type Marks } from "./marks.js";
import { type Judgement, judge, type LiveOutcome } from "./outcome.js";
import { revertedPullRequests } from "./reverts.js";
import { latestSync, storedPullRequests } from "./sync.js";

export interface LivePullRequest extends Judgement {
  number: number;
  url: string;
  title: string;
  /** An agent's name, or the kind. */
  author: string;
  kind: Authorship["kind"];
  createdAt: string;
  secondsToMerge: number | null;
  reverted: boolean;
}

export interface LiveRate extends Record<LiveOutcome, number> {
  /** Merged or closed. Those that are still open are in no rate. */
  decided: number;
  /** The share of the decided that was provably merged clean. Null when none is decided. */
  rate: number | null;
  /** The same if every unknown one was clean. */
  rateAtMost: number | null;
  /** A 95% interval that holds whichever way the unknown ones went. */
  interval: Interval | null;
}

export interface LiveAuthor extends LiveRate {
  name: string;
  kind: Authorship["kind"];
  /** Over merged pull requests. */
  meanRounds: number | null;
  medianSecondsToMerge: number | null;
  reverted: number;
  /** By the month in which they were opened, the oldest first. */
  trend: (LiveRate & { month: string })[];
}

export interface LiveFindings {
  forge: ForgeName;
  /** Its web address. */
  repository: string;
  since: string;
  syncedAt: string;
  /** Agents with the most decided pull requests first, then people with an agent's help, then people. */
  authors: LiveAuthor[];
  /** Pull requests of other bots, which are in no figure. */
  otherBots: number;
  caveat: string;
  pullRequests: LivePullRequest[];
  /** In a folder that lists repositories, each one's own figures. `repository` then only counts them. */
  repositories?: Pick<LiveFindings, "forge" | "repository" | "since" | "syncedAt" | "authors">[];
}

const CAVEAT =
  "These figures are observational: people choose which work goes to which agent, so a gap may reflect the work and not the agent. An agent that leaves no mark is counted among the humans.";
const KINDS = ["agent", "assisted", "humans"];

/** The findings of the last `live` run, from the store alone. Undefined if there was none. */
export function storedLiveFindings(
  store: Store,
  configured: Record<string, AgentMarks>,
): LiveFindings | undefined {
  const latest = latestSync(store);
  return latest && liveFindings(store, latest, configured);
}

export function liveFindings(
  store: Store,
  sync: LiveSync,
  configured: Record<string, AgentMarks>,
): LiveFindings {
  const { forge = "github", repository, since, syncedAt } = sync;
  const stored = storedPullRequests(store, repository);
  const agents = agentMarks(configured);
  const reverted = revertedPullRequests(stored, sync.reverts);
  const all = stored
    .filter(({ createdAt }) => Date.parse(createdAt) >= Date.parse(since))
    .sort((one, other) => other.number - one.number)
    .map((pull) => judged(pull, forge, agents, reverted));
  const pullRequests = all.filter(({ kind }) => kind !== "bot");
  return {
    forge,
    repository,
    since,
    syncedAt,
    authors: authorsOf(pullRequests),
    otherBots: all.length - pullRequests.length,
    caveat: CAVEAT,
    pullRequests,
  };
}

/** Several repositories' pull requests as one lot. Two clones of one repository count once. */
export function pooledLiveFindings(all: LiveFindings[]): LiveFindings | undefined {
  const oldestFirst = all.toSorted((one, other) => byCodePoint(one.syncedAt, other.syncedAt));
  const each = [...new Map(oldestFirst.map((one) => [one.repository, one])).values()];
  const latest = oldestFirst.at(-1);
  if (!latest) return undefined;
  const pullRequests = each.flatMap((one) => one.pullRequests);
  return {
    ...latest,
    repository: each.length > 1 ? `${each.length} repositories` : latest.repository,
    since: each.map(({ since }) => since).sort()[0] ?? latest.since,
    authors: authorsOf(pullRequests),
    otherBots: sum(each.map(({ otherBots }) => otherBots)),
    pullRequests,
    repositories: each.map(({ pullRequests: _pulls, caveat: _caveat, otherBots: _bots, ...own }) => own),
  };
}

function authorsOf(pulls: LivePullRequest[]): LiveAuthor[] {
  return groupsOf(pulls, ({ kind, author }) => `${kind} ${author}`)
    .map(authorOf)
    .sort((one, other) => KINDS.indexOf(one.kind) - KINDS.indexOf(other.kind) || other.decided - one.decided);
}

function judged(
  pull: PullRequest,
  forge: ForgeName,
  agents: Marks[],
  reverted: Set<number>,
): LivePullRequest {
  const { number, title, createdAt, mergedAt } = pull;
  const authorship = authorshipOf(pull, agents);
  const agent = authorship.kind === "agent" ? authorship.agent : undefined;
  return {
    number,
    url: `${pull.repository}/${FORGES[forge].pulls}/${number}`,
    title,
    author: agent?.name ?? authorship.kind,
    kind: authorship.kind,
    createdAt,
    ...judge(pull, agent, agents),
    secondsToMerge: mergedAt ? (Date.parse(mergedAt) - Date.parse(createdAt)) / 1000 : null,
    reverted: mergedAt !== null && reverted.has(number),
  };
}

type Group = [LivePullRequest, ...LivePullRequest[]];

/** In the order of their keys. */
function groupsOf(pulls: LivePullRequest[], keyOf: (pull: LivePullRequest) => string): Group[] {
  const groups = [...groupBy(pulls, keyOf)].sort(([one], [other]) => byCodePoint(one, other));
  return groups.map(([, group]) => group as Group);
}

function authorOf(pulls: Group): LiveAuthor {
  const merged = pulls.filter(({ secondsToMerge }) => secondsToMerge !== null);
  const monthOf = ({ createdAt }: LivePullRequest): string => createdAt.slice(0, 7);
  return {
    name: pulls[0].author,
    kind: pulls[0].kind,
    ...rateOf(pulls),
    meanRounds: mean(merged.map(({ rounds }) => rounds)),
    medianSecondsToMerge: median(merged.flatMap(({ secondsToMerge }) => secondsToMerge ?? [])),
    reverted: merged.filter(({ reverted }) => reverted).length,
    trend: groupsOf(pulls, monthOf).map((group) => ({ month: monthOf(group[0]), ...rateOf(group) })),
  };
}

function rateOf(pulls: LivePullRequest[]): LiveRate {
  const counts = { clean: 0, edits: 0, unknown: 0, closed: 0, open: 0 };
  for (const { outcome } of pulls) counts[outcome] += 1;
  const decided = pulls.length - counts.open;
  const least = counts.clean;
  const most = counts.clean + counts.unknown;
  if (decided === 0) return { ...counts, decided, rate: null, rateAtMost: null, interval: null };
  const interval = { low: clopperPearson(least, decided).low, high: clopperPearson(most, decided).high };
  return { ...counts, decided, rate: least / decided, rateAtMost: most / decided, interval };
}
