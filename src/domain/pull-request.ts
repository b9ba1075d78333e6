import { z } from "zod";

export const ForgeName = z.enum(["github", "gitlab"]);
export type ForgeName = z.infer<typeof ForgeName>;

/** Each forge's own words, and the part of a pull request's address that comes before its number. */
export const FORGES = {
  github: { title: "GitHub", host: "github.com", pullRequest: "pull request", pulls: "pull" },
  gitlab: { title: "GitLab", host: "gitlab.com", pullRequest: "merge request", pulls: "-/merge_requests" },
} satisfies Record<ForgeName, object>;

/** An account's login, with `[bot]` after an app's or a bot's. Null for a deleted account. */
const Login = z.string().nullable();

export const PullCommit = z.object({
  hash: z.string(),
  message: z.string(),
  isMerge: z.boolean(),
  /** The account that the author's address belongs to, if any. */
  login: Login,
  email: z.string(),
  /** A rebase keeps this. */
  authoredAt: z.string(),
});
export type PullCommit = z.infer<typeof PullCommit>;

/** A review that did not approve, or a comment. */
export const Feedback = z.object({ login: Login, at: z.string(), requestsChanges: z.boolean() });
export type Feedback = z.infer<typeof Feedback>;

/** What a forge knows of a pull request or merge request. Verdicts are drawn from it afresh, so that settings can change. */
export const PullRequest = z.object({
  /** Its repository's web address. */
  repository: z.string(),
  number: z.number().int(),
  title: z.string(),
  body: z.string(),
  state: z.enum(["open", "closed", "merged"]),
  login: Login,
  branch: z.string(),
  labels: z.array(z.string()),
  createdAt: z.string(),
  updatedAt: z.string(),
  mergedAt: z.string().nullable(),
  commits: z.array(PullCommit),
  /** GitHub lists 250 commits at most. */
  commitsMissing: z.boolean(),
  feedback: z.array(Feedback),
  /** `replaced` is the head before the push, while the forge still has it. */
  forcePushes: z.array(z.object({ login: Login, at: z.string(), replaced: PullCommit.nullable() })),
});
export type PullRequest = z.infer<typeof PullRequest>;

/** How far a repository's pull requests are stored. Times are the forge's, except `syncedAt`. */
export const LiveSync = z.object({
  /** GitHub where it is absent. */
  forge: ForgeName.optional(),
  repository: z.string(),
  /** Those opened since this time are stored. */
  from: z.string(),
  /** The start of the period that was last asked for. */
  since: z.string(),
  updatedThrough: z.string(),
  historyThrough: z.string(),
  syncedAt: z.string(),
  /** For each commit that says it reverts another, the pull requests that it undid. */
  reverts: z.record(z.string(), z.array(z.number().int())),
});
export type LiveSync = z.infer<typeof LiveSync>;

const Texts = z.array(z.string().min(1)).default([]);

/** How an agent's pull requests are recognised. Letter case is ignored. */
export const AgentMarks = z.strictObject({
  authors: Texts,
  /** Prefixes of the branch's name. */
  branches: Texts,
  /** Addresses of a commit's author or of a `Co-authored-by` trailer. */
  emails: Texts,
  labels: Texts,
  /** Text in the description or in a commit message. */
  phrases: Texts,
});
export type AgentMarks = z.infer<typeof AgentMarks>;

export function pullRequestId({ repository, number }: Pick<PullRequest, "repository" | "number">): string {
  return `${repository}/pull/${number}`;
}
