import type { Feedback, PullCommit, PullRequest } from "../../domain/pull-request.js";
import type { Listed } from "../forge.js";
import { type GitHub, TooHeavy } from "./client.js";
import { type List, listFields, PAGE_INFO, type Page, paged, wholeList } from "./paging.js";

type Actor = { __typename: string; login: string } | null;

interface Commit {
  oid: string;
  message: string;
  authoredDate: string;
  parents: { totalCount: number };
  author: { email: string | null; user: { login: string } | null } | null;
}

type TimelineItem =
  | { __typename: "IssueComment"; author: Actor; createdAt: string }
  | { __typename: "PullRequestReview"; id: string; author: Actor; state: string; submittedAt: string | null }
  | { __typename: "ReviewDismissedEvent"; previousReviewState: string; review: { id: string } | null }
  | { __typename: "HeadRefForcePushedEvent"; actor: Actor; createdAt: string; beforeCommit: Commit | null };

interface Details extends Listed {
  title: string;
  body: string;
  state: "OPEN" | "CLOSED" | "MERGED";
  author: Actor;
  headRefName: string;
  mergedAt: string | null;
  labels: { nodes: ({ name: string } | null)[] | null } | null;
  commits: Page<{ commit: Commit }> & { totalCount: number };
  timelineItems: Page<TimelineItem>;
}

const ACTOR = "{ __typename login }";
const COMMIT =
  "{ oid message authoredDate parents(first: 1) { totalCount } author { email user { login } } }";
const COMMITS: List = { on: "PullRequest", field: "commits", nodes: `commit ${COMMIT}` };
const TIMELINE: List = {
  on: "PullRequest",
  field: "timelineItems",
  filter:
    "itemTypes: [ISSUE_COMMENT, PULL_REQUEST_REVIEW, REVIEW_DISMISSED_EVENT, HEAD_REF_FORCE_PUSHED_EVENT]",
  nodes: `__typename
    ... on IssueComment { author ${ACTOR} createdAt }
    ... on PullRequestReview { id author ${ACTOR} state submittedAt }
    ... on ReviewDismissedEvent { previousReviewState review { id } }
    ... on HeadRefForcePushedEvent { actor ${ACTOR} createdAt beforeCommit ${COMMIT} }`,
};
const DETAILS = `query($ids: [ID!]!) { nodes(ids: $ids) { ... on PullRequest {
  id number title body state author ${ACTOR} headRefName createdAt updatedAt mergedAt
  labels(first: 100) { nodes { name } } ${listFields(COMMITS, 30)} ${listFields(TIMELINE, 30)}
} } }`;

/** A page is fetched only when it is reached. */
export async function* updatedSince(github: GitHub, time: string): AsyncGenerator<Listed> {
  const fields = `page: pullRequests(first: 100, after: $after, orderBy: { field: UPDATED_AT, direction: DESC }) {
    ${PAGE_INFO} nodes { id number createdAt updatedAt } }`;
  const pageAfter = async (after: string | null): Promise<Page<Listed>> =>
    (await github.repository<{ page: Page<Listed> }>("$after: String", fields, { after })).page;
  for await (const listed of paged(await pageAfter(null), pageAfter)) {
    if (Date.parse(listed.updatedAt) < Date.parse(time)) return;
    yield listed;
  }
}

export async function fetchPullRequests(github: GitHub, ids: string[]): Promise<PullRequest[]> {
  try {
    const { nodes } = await github.query<{ nodes: (Details | null)[] }>(DETAILS, { ids }, ids.length > 1);
    const pullRequests: PullRequest[] = [];
    for (const details of nodes) if (details) pullRequests.push(await completed(github, details));
    return pullRequests;
  } catch (error) {
    if (!(error instanceof TooHeavy)) throw error;
    const half = Math.ceil(ids.length / 2);
    return [
      ...(await fetchPullRequests(github, ids.slice(0, half))),
      ...(await fetchPullRequests(github, ids.slice(half))),
    ];
  }
}

async function completed(github: GitHub, details: Details): Promise<PullRequest> {
  const { id, number, title, body, createdAt, updatedAt, mergedAt } = details;
  const commits = await wholeList(github, id, COMMITS, details.commits);
  const timeline = await wholeList(github, id, TIMELINE, details.timelineItems);
  return {
    repository: github.target.id,
    number,
    title,
    body,
    createdAt,
    updatedAt,
    mergedAt,
    state: ({ OPEN: "open", CLOSED: "closed", MERGED: "merged" } as const)[details.state],
    login: loginOf(details.author),
    branch: details.headRefName,
    labels: details.labels?.nodes?.flatMap((label) => label?.name ?? []) ?? [],
    commits: commits.map(({ commit }) => commitOf(commit)),
    commitsMissing: commits.length < details.commits.totalCount,
    feedback: feedbackIn(timeline),
    forcePushes: timeline
      .filter((item) => item.__typename === "HeadRefForcePushedEvent")
      .map(({ actor, createdAt: at, beforeCommit }) => ({
        login: loginOf(actor),
        at,
        replaced: beforeCommit && commitOf(beforeCommit),
      })),
  };
}

/** GraphQL drops the suffix by which an app is told from a person of the same name. */
function loginOf(actor: Actor): string | null {
  if (!actor) return null;
  return actor.__typename === "Bot" && !actor.login.endsWith("[bot]") ? `${actor.login}[bot]` : actor.login;
}

function commitOf({ oid, message, authoredDate, parents, author }: Commit): PullCommit {
  return {
    hash: oid,
    message,
    isMerge: parents.totalCount > 1,
    login: author?.user?.login ?? null,
    email: author?.email ?? "",
    authoredAt: authoredDate,
  };
}

/** A dismissed review counts as what it was before. */
function feedbackIn(timeline: TimelineItem[]): Feedback[] {
  const dismissals = timeline.filter((item) => item.__typename === "ReviewDismissedEvent");
  const formerStates = new Map(
    dismissals.map(({ review, previousReviewState }) => [review?.id, previousReviewState]),
  );
  return timeline.flatMap((item): Feedback[] => {
    if (item.__typename === "IssueComment")
      return [{ login: loginOf(item.author), at: item.createdAt, requestsChanges: false }];
    if (item.__typename !== "PullRequestReview" || !item.submittedAt) return [];
    const state = formerStates.get(item.id) ?? item.state;
    if (state !== "CHANGES_REQUESTED" && state !== "COMMENTED") return [];
    return [
      { login: loginOf(item.author), at: item.submittedAt, requestsChanges: state === "CHANGES_REQUESTED" },
    ];
  });
}
