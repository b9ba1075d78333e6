import pLimit from "p-limit";
import type { Feedback, PullCommit, PullRequest } from "../../domain/pull-request.js";
import type { Listed } from "../forge.js";
import { authorOf, loginOf, type User } from "./accounts.js";
import { found, type GitLab, inUtc, listed, WHOLE_PAGES } from "./client.js";

interface MergeRequest {
  iid: number;
  title: string;
  description: string | null;
  /** It is `locked` while it is being merged. */
  state: "opened" | "locked" | "closed" | "merged";
  author: User | null;
  source_branch: string;
  labels: string[];
  reviewers?: User[] | null;
  created_at: string;
  updated_at: string;
  merged_at: string | null;
}

export interface Commit {
  id: string;
  message: string;
  parent_ids?: string[];
  author_name: string | null;
  author_email: string | null;
  authored_date: string;
  committed_date: string;
}

export interface Note {
  id: number;
  body: string;
  author: User | null;
  created_at: string;
  /** GitLab wrote it, to record what the author did. */
  system: boolean;
}

interface Reviewer {
  user: User;
  state: string;
  created_at: string;
}

/** The branch after one push. */
interface Version {
  id: number;
  head_commit_sha: string | null;
  /** The same for two versions with the same changes. */
  patch_id_sha?: string | null;
  created_at: string;
}

const AT_ONCE = 4;

export async function* updatedSince(gitlab: GitLab, time: string): AsyncGenerator<Listed> {
  const all = await gitlab.mergeRequests.all({
    ...WHOLE_PAGES,
    projectId: gitlab.project,
    updatedAfter: time,
    orderBy: "updated_at",
    sort: "desc",
    view: "simple",
  });
  for (const { iid, created_at, updated_at } of all as unknown as MergeRequest[])
    yield { id: `${iid}`, number: iid, createdAt: inUtc(created_at), updatedAt: inUtc(updated_at) };
}

export async function fetchMergeRequests(gitlab: GitLab, ids: string[]): Promise<PullRequest[]> {
  const limit = pLimit(AT_ONCE);
  try {
    const all = await Promise.all(ids.map((id) => limit(() => found<PullRequest>(read(gitlab, Number(id))))));
    return all.flatMap((pull) => pull ?? []);
  } finally {
    limit.clearQueue();
  }
}

async function read(gitlab: GitLab, number: number): Promise<PullRequest> {
  const { project, mergeRequests, mergeRequestNotes } = gitlab;
  const request = (await mergeRequests.show(project, number)) as unknown as MergeRequest;
  const notes = (await mergeRequestNotes.all(project, number, {
    ...WHOLE_PAGES,
    sort: "asc",
  })) as unknown as Note[];
  const reviewers = request.reviewers?.length
    ? await listed<Reviewer>(mergeRequests.showReviewers(project, number))
    : [];
  const people = [
    request.author,
    ...notes.map(({ author }) => author),
    ...reviewers.map(({ user }) => user),
  ].flatMap((user) => user ?? []);
  const commits = (await commitsOf(gitlab, number)).map((commit) => commitOf(commit, people));
  const updatedAt = inUtc(request.updated_at);
  return {
    repository: gitlab.connection.target.id,
    number,
    title: request.title,
    body: request.description ?? "",
    state: request.state === "merged" || request.state === "closed" ? request.state : "open",
    login: loginOf(request.author),
    branch: request.source_branch,
    labels: request.labels,
    createdAt: inUtc(request.created_at),
    updatedAt,
    // One that was imported may have no time of its merge.
    mergedAt: request.state === "merged" ? inUtc(request.merged_at ?? updatedAt) : null,
    commits,
    commitsMissing: request.state === "merged" && commits.length === 0,
    feedback: feedbackIn(notes, reviewers),
    forcePushes: await forcePushesOf(gitlab, number, { commits, notes, people }),
  };
}

/** The oldest first. GitLab stores a merge request's commits without their parents, and may list them so. */
async function commitsOf(gitlab: GitLab, number: number): Promise<Commit[]> {
  const { project, mergeRequests, commits } = gitlab;
  const stored = (await mergeRequests.allCommits(project, number, WHOLE_PAGES)) as unknown as Commit[];
  const whole: Commit[] = [];
  for (const commit of stored.toReversed()) {
    const isWhole = commit.message && (stored.length === 1 || commit.parent_ids?.length);
    whole.push(isWhole ? commit : ((await found<Commit>(commits.show(project, commit.id))) ?? commit));
  }
  return whole;
}

function commitOf(commit: Commit, people: User[]): PullCommit {
  const email = commit.author_email ?? "";
  return {
    hash: commit.id,
    message: commit.message ?? "",
    isMerge: (commit.parent_ids?.length ?? 0) > 1,
    login: authorOf(commit.author_name ?? "", email, people),
    email,
    authoredAt: inUtc(commit.authored_date),
  };
}

/** A reviewer's state is only the last, so a request that an approval followed is known by its note. */
function feedbackIn(notes: Note[], reviewers: Reviewer[]): Feedback[] {
  const said = notes
    .filter(({ system, body }) => !system || /^requested changes\b/.test(body))
    .map(({ author, created_at, system }) => ({
      login: loginOf(author),
      at: inUtc(created_at),
      requestsChanges: system,
    }));
  const standing = reviewers
    .filter(({ state }) => state === "requested_changes")
    .map(({ user, created_at }) => ({ login: loginOf(user), at: inUtc(created_at), requestsChanges: true }))
    .filter(({ login }) => !said.some((one) => one.requestsChanges && one.login === login));
  return [...said, ...standing];
}

/** A push was forced if it does not hold the head before it. A rebase that keeps the changes hides nothing. */
async function forcePushesOf(
  gitlab: GitLab,
  number: number,
  { commits, notes, people }: { commits: PullCommit[]; notes: Note[]; people: User[] },
): Promise<PullRequest["forcePushes"]> {
  const { project } = gitlab;
  const all = (await gitlab.mergeRequests.allDiffVersions(
    project,
    number,
    WHOLE_PAGES,
  )) as unknown as Version[];
  const versions = all
    .filter(({ head_commit_sha }) => head_commit_sha)
    .sort((one, other) => one.id - other.id);
  const kept = new Set(commits.map(({ hash }) => hash));
  const pushes: PullRequest["forcePushes"] = [];
  for (const [at, after] of versions.entries()) {
    const before = versions[at - 1];
    const head = before?.head_commit_sha;
    if (!head || kept.has(head) || head === after.head_commit_sha) continue;
    if (after.patch_id_sha && after.patch_id_sha === before.patch_id_sha) continue;
    const base = await found<Commit>(
      gitlab.repositories.mergeBase(project, [head, after.head_commit_sha ?? ""]),
    );
    if (base?.id === head) continue;
    const replaced = await found<Commit>(gitlab.commits.show(project, head));
    // The note "added 2 commits" links to the version.
    const link = new RegExp(`^added \\d+ commit.*[?&;]diff_id=${after.id}\\b`, "s");
    pushes.push({
      login: loginOf(notes.find(({ system, body }) => system && link.test(body))?.author),
      at: inUtc(after.created_at),
      replaced: replaced ? commitOf(replaced, people) : null,
    });
  }
  return pushes;
}
