import type { PullCommit, PullRequest } from "../domain/pull-request.js";
import { isBotCommit, type Marks } from "./marks.js";

/** Who wrote a commit: the pull request's own author, a tool, somebody else, or one of two who share a name. */
type Hand = "own" | "tool" | "another" | "shared";

/** `work` is its commits without the merges. */
export function agentHands(
  pull: PullRequest,
  work: PullCommit[],
  agent: Marks,
  agents: Marks[],
): (commit: PullCommit) => Hand {
  const opening = work.find((commit) => agent.signed(commit)) ?? work[0];
  const groundwork = opening ? work.slice(0, work.indexOf(opening)) : [];
  /** Under the name of the person who runs the agent, where it has no name of its own. */
  const isOperators = (commit: PullCommit): boolean =>
    opening !== undefined && !agent.authored(opening) && isSamePerson(commit, opening);
  /** An agent that runs in a workflow commits as that workflow's bot. */
  const isMachines = (commit: PullCommit): boolean => agent.signed(commit) || isToolCommit(commit, agents);
  return (commit) => {
    // Somebody else who reworks it with the same agent has still edited it.
    if (agent.authored(commit) || (isOperators(commit) && isMachines(commit))) return "own";
    if (isToolCommit(commit, agents)) return "tool";
    // A lone unmarked commit is the attempt itself, unless it was made after the pull request was opened.
    if (commit === opening)
      return Date.parse(pull.createdAt) < Date.parse(commit.authoredAt) ? "shared" : "own";
    return groundwork.includes(commit) || isOperators(commit) ? "shared" : "another";
  };
}

export function humanHands(
  pull: PullRequest,
  [opening]: PullCommit[],
  agents: Marks[],
): (commit: PullCommit) => Hand {
  return (commit) => {
    const isAuthor = commit.login !== null && commit.login === pull.login;
    if (isAuthor || (opening && isSamePerson(commit, opening))) return "own";
    if (isToolCommit(commit, agents)) return "tool";
    // An address that belongs to no account may be the author's, from another machine.
    return commit.login === null ? "shared" : "another";
  };
}

function isToolCommit(commit: PullCommit, agents: Marks[]): boolean {
  return isBotCommit(commit) && !agents.some((marks) => marks.authored(commit));
}

function isSamePerson(one: PullCommit, other: PullCommit): boolean {
  return (
    one.email.toLowerCase() === other.email.toLowerCase() || (one.login !== null && one.login === other.login)
  );
}
