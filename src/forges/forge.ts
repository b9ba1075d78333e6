import type { Variables } from "../config/folders.js";
import type { Emit } from "../domain/events.js";
import type { ForgeName, PullRequest } from "../domain/pull-request.js";

/** One repository's pull requests and issues, wherever they are kept. test/forges/contract.test.ts holds each to this. */
export interface Forge {
  readonly target: Target;
  /** Finds, in a commit's message, the numbers of the issues that it closes. */
  readonly closingWords: RegExp;
  /** The pull requests that were updated since a time, the most recently updated first. */
  updatedSince(time: string): AsyncIterable<Listed>;
  /** The pull requests with all their commits, reviews and comments. Those that have since vanished are left out. */
  pullRequests(ids: string[]): Promise<PullRequest[]>;
  /** The default branch's commits since a time, the newest first. */
  historySince(time: string): AsyncIterable<LandedCommit>;
  /** The merged pull requests that brought a commit in, whether by merge, squash or rebase. */
  pullRequestsOf(hash: string): Promise<number[]>;
  /**
   * The issue's title and body before `time`, since a later edit may give the fix away. Undefined if the number is
   * no issue's, if it was opened later, or if its earlier text was erased.
   */
  issueBefore(number: number, time: string): Promise<PastIssue | undefined>;
  /** The same for each issue that a pull request closes. */
  linkedIssuesBefore(pullRequest: number, time: string): AsyncIterable<PastIssue>;
  /** Rewrites the comment of the token's own account that begins with `mark`, or else adds it. */
  keepComment(thread: Thread, mark: string, text: string): Promise<void>;
}

/** A repository on a host that the user chose. */
export interface Target {
  forge: ForgeName;
  api: string;
  /** OWNER/NAME, with any subgroups between. */
  path: string;
  /** Its web address in lower case, which identifies it in the store. */
  id: string;
  /** The variables that may hold this host's token, the likeliest first. */
  tokenVariables: string[];
}

export interface Connection {
  target: Target;
  token: string;
  tokenVariable: string;
  env: Variables;
  emit: Emit;
  signal?: AbortSignal | undefined;
}

export interface Listed {
  id: string;
  number: number;
  createdAt: string;
  updatedAt: string;
}

export interface LandedCommit {
  hash: string;
  message: string;
  committedAt: string;
}

/** An issue as it stood at some time. */
export interface PastIssue {
  number: number;
  title: string;
  body: string;
  /** The forge cannot show that the text is that old, so it may tell of the fix. */
  mayBeLater: boolean;
}

export interface Thread {
  kind: "issue" | "pull-request";
  number: number;
}
