import type { Feedback, PullCommit, PullRequest } from "../domain/pull-request.js";
import { agentHands, humanHands } from "./hands.js";
import { isBot, type Marks } from "./marks.js";

/** `unknown` is merged, with a history that does not show whether a person edited it. */
export type LiveOutcome = "clean" | "edits" | "unknown" | "closed" | "open";

export type Reason =
  | "changes-requested"
  | "changed-after-feedback"
  | "edited-by-another"
  | "force-pushed"
  | "shared-identity"
  | "too-many-commits";

export interface Judgement {
  outcome: LiveOutcome;
  /** Why a merged pull request is not clean. */
  reason: Reason | null;
  /** The times that it went back to its author. */
  rounds: number;
}

const PROOFS: Reason[] = ["changes-requested", "changed-after-feedback", "edited-by-another"];

/** `agent` is the pull request's author, if an agent is. What the history proves comes before what it hides. */
export function judge(pull: PullRequest, agent: Marks | undefined, agents: Marks[]): Judgement {
  // A merge from the base branch is no edit. One from elsewhere brings its commits along, and they are judged.
  const work = pull.commits.filter(({ isMerge }) => !isMerge);
  const handOf = agent ? agentHands(pull, work, agent, agents) : humanHands(pull, work, agents);
  const hands = work.map(handOf);
  const feedback = feedbackOn(pull, agent, agents);
  const written = work.filter((_, at) => hands[at] !== "tool");
  const rounds = roundsOf(feedback, written);
  if (pull.state !== "merged") return { outcome: pull.state, reason: null, rounds };
  const isOwnPush = (login: string | null): boolean =>
    agent ? agent.isAccount(login) : login === pull.login && login !== null;
  // An author may rewrite its own work until somebody has commented on it.
  const hiding = pull.forcePushes.some(
    ({ login, at, replaced }) =>
      !isOwnPush(login) ||
      !replaced ||
      handOf(replaced) !== "own" ||
      feedback.some((one) => isBefore(one.at, at)),
  );
  const findings: [Reason, boolean][] = [
    ["changes-requested", feedback.some(({ requestsChanges }) => requestsChanges)],
    ["edited-by-another", hands.includes("another")],
    ["changed-after-feedback", rounds > 0],
    ["force-pushed", hiding],
    ["shared-identity", hands.includes("shared")],
    ["too-many-commits", pull.commitsMissing],
  ];
  const [reason] = findings.find(([, holds]) => holds) ?? [];
  if (!reason) return { outcome: "clean", reason: null, rounds };
  return { outcome: PROOFS.includes(reason) ? "edits" : "unknown", reason, rounds };
}

/** What people said before the end, and any request for changes. Whoever runs an agent reviews it too. */
function feedbackOn(pull: PullRequest, agent: Marks | undefined, agents: Marks[]): Feedback[] {
  return pull.feedback.filter(({ login, at, requestsChanges }) => {
    if (pull.mergedAt && isBefore(pull.mergedAt, at)) return false;
    const isAuthor = !agent && login === pull.login;
    return requestsChanges || !(isAuthor || isBot(login) || agents.some((marks) => marks.isAccount(login)));
  });
}

/** Feedback that the same commit answers is one round. A request for changes is one even if none came. */
function roundsOf(feedback: Feedback[], work: PullCommit[]): number {
  const answers = new Set<number>();
  for (const { at, requestsChanges } of feedback) {
    const commitsBefore = work.filter(({ authoredAt }) => !isBefore(at, authoredAt)).length;
    if (commitsBefore < work.length || requestsChanges) answers.add(commitsBefore);
  }
  return answers.size;
}

function isBefore(one: string, other: string): boolean {
  return Date.parse(one) < Date.parse(other);
}
