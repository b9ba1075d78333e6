import type { PastIssue } from "../forge.js";
import type { GitHub } from "./client.js";
import { type List, listFields, type Page, wholeList } from "./paging.js";

interface Edit {
  editedAt: string;
  deletedAt: string | null;
  /** Despite its name, the whole body after the edit. The oldest entry is the body as it was first posted. */
  diff: string | null;
}

interface Rename {
  createdAt: string;
  previousTitle: string;
}

interface Issue extends Omit<PastIssue, "mayBeLater"> {
  id: string;
  createdAt: string;
  lastEditedAt: string | null;
  userContentEdits: Page<Edit> | null;
  timelineItems: Page<Rename>;
}

const EDITS: List = { on: "Issue", field: "userContentEdits", nodes: "editedAt deletedAt diff" };
const RENAMES: List = {
  on: "Issue",
  field: "timelineItems",
  filter: "itemTypes: [RENAMED_TITLE_EVENT]",
  nodes: "... on RenamedTitleEvent { createdAt previousTitle }",
};
const ISSUE = `id number title body createdAt lastEditedAt ${listFields(EDITS, 20)} ${listFields(RENAMES, 20)}`;

export async function issueBefore(
  github: GitHub,
  number: number,
  time: string,
): Promise<PastIssue | undefined> {
  const { found } = await github.repository<{ found: Issue | Record<string, never> | null }>(
    "$number: Int!",
    `found: issueOrPullRequest(number: $number) { ... on Issue { ${ISSUE} } }`,
    { number },
  );
  return found?.id ? rewound(github, found as Issue, Date.parse(time)) : undefined;
}

export async function* linkedIssuesBefore(
  github: GitHub,
  pullRequest: number,
  time: string,
): AsyncGenerator<PastIssue> {
  const { found } = await github.repository<{ found: { issues: Pick<Page<Issue>, "nodes"> | null } | null }>(
    "$number: Int!",
    `found: pullRequest(number: $number) { issues: closingIssuesReferences(first: 10) { nodes { ${ISSUE} } } }`,
    { number: pullRequest },
  );
  for (const issue of found?.issues?.nodes ?? []) {
    const past = issue && (await rewound(github, issue, Date.parse(time)));
    if (past) yield past;
  }
}

async function rewound(github: GitHub, issue: Issue, time: number): Promise<PastIssue | undefined> {
  const isEarlier = (at: string): boolean => Date.parse(at) < time;
  if (!isEarlier(issue.createdAt)) return undefined;
  const isEditedSince = issue.lastEditedAt !== null && !isEarlier(issue.lastEditedAt);
  const body = isEditedSince ? await bodyBefore(github, issue, time) : issue.body;
  if (body === undefined) return undefined;
  const renames = await wholeList(github, issue.id, RENAMES, issue.timelineItems);
  const title = renames.find(({ createdAt }) => !isEarlier(createdAt))?.previousTitle ?? issue.title;
  return { number: issue.number, title, body, mayBeLater: false };
}

async function bodyBefore(github: GitHub, issue: Issue, time: number): Promise<string | undefined> {
  const edits = await wholeList(github, issue.id, EDITS, issue.userContentEdits);
  const [latest] = edits
    .filter(({ editedAt, deletedAt }) => Date.parse(editedAt) < time && !deletedAt)
    .sort((one, other) => Date.parse(other.editedAt) - Date.parse(one.editedAt));
  return latest?.diff ?? undefined;
}
