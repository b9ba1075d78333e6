import type { Task } from "../../domain/task.js";
import type { TaskChange } from "../../fairness/change.js";
import type { Forge, PastIssue } from "../../forges/forge.js";
import { TICKET_KEY, type Ticket } from "../../formats/tickets.js";
import { nulSeparated } from "../../git/git.js";
import type { Span } from "../../git/lines.js";
import type { Repository } from "../../git/repository.js";
import { cleanRequest } from "./clean.js";
import { tellsOfFix } from "./tells-of-fix.js";
import { titleOf } from "./text.js";

/** Where better requests than commit messages can be found. */
export interface Sources {
  repository: Repository;
  tickets: Map<string, Ticket> | undefined;
  forge: Forge | undefined;
}

export type SourcedRequest = Pick<Task, "request" | "title" | "type" | "requestSource">;

/** What the history says of a change: the messages and branch names of its commits, those of a merged branch too. */
interface Trail {
  text: string;
  /** When the first of them was written. */
  begun: string;
}

const MOST_ISSUES = 3;

/** The ticket that a change names, or else the issue that it closed, as that stood before work on the fix began. */
export async function sourcedRequest(
  change: TaskChange,
  { repository, tickets, forge }: Sources,
): Promise<SourcedRequest | undefined> {
  if (!tickets && !forge) return undefined;
  const trail = await trailOf(change, repository);
  const ticket = trail.text
    .match(TICKET_KEY)
    ?.map((key) => tickets?.get(key.toUpperCase()))
    .find(Boolean);
  if (ticket) return ticketRequest(ticket);
  for await (const issue of forge ? closedIssues(change, trail, forge) : []) {
    if (issue.mayBeLater && (await tellsOfFix(`${issue.title}\n${issue.body}`, change, repository))) continue;
    return { ...written(issue.title, issue.body), requestSource: `#${issue.number}` };
  }
  return undefined;
}

export function ticketRequest({ key, title, description, type }: Ticket): SourcedRequest {
  return { ...written(title, description), ...(type && { type }), requestSource: key };
}

/** Those that its commits name, then those that its pull requests closed. */
async function* closedIssues(
  { commit }: Span,
  { text, begun }: Trail,
  forge: Forge,
): AsyncGenerator<PastIssue> {
  const numbers = new Set(
    [...text.matchAll(forge.closingWords)]
      .map(([, number]) => Number(number))
      .filter((number) => number < 2 ** 31),
  );
  for (const number of [...numbers].slice(0, MOST_ISSUES)) {
    const issue = await forge.issueBefore(number, begun);
    if (issue) yield issue;
  }
  for (const pullRequest of await forge.pullRequestsOf(commit))
    yield* forge.linkedIssuesBefore(pullRequest, begun);
}

function written(title: string, body: string): Pick<Task, "request" | "title"> {
  const request = cleanRequest(`${title}\n\n${body}`);
  return { request, title: titleOf(request) };
}

async function trailOf({ base, commit }: Span, repository: Repository): Promise<Trail> {
  const format = [
    "--format=%at%n%B%n%D",
    "--decorate=short",
    "--no-show-signature",
    "--no-notes",
    "--encoding=UTF-8",
  ];
  const entries = nulSeparated(
    await repository.git(["log", "-z", "-n", "100", ...format, `${base}..${commit}`, "--"]),
  );
  const first = Math.min(...entries.map((entry) => Number.parseInt(entry, 10)));
  // A branch that is checked out says what is being worked on next, and not what its tip was for.
  return { text: entries.join("\n").replace(/HEAD -> \S+/, ""), begun: new Date(first * 1000).toISOString() };
}
