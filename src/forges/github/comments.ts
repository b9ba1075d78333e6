import { InputError } from "../../domain/errors.js";
import type { Thread } from "../forge.js";
import type { GitHub } from "./client.js";
import { type List, listFields, type Page, wholeList } from "./paging.js";

interface Comment {
  id: string;
  body: string;
  viewerDidAuthor: boolean;
}

const ADD =
  "mutation($id: ID!, $body: String!) { addComment(input: { subjectId: $id, body: $body }) { clientMutationId } }";
const REWRITE =
  "mutation($id: ID!, $body: String!) { updateIssueComment(input: { id: $id, body: $body }) { clientMutationId } }";

export async function keepComment(
  github: GitHub,
  { kind, number }: Thread,
  mark: string,
  text: string,
): Promise<void> {
  const on = kind === "issue" ? "Issue" : "PullRequest";
  const list: List = { on, field: "comments", nodes: "id body viewerDidAuthor" };
  const { found } = await github.repository<{ found: { id?: string; comments: Page<Comment> } | null }>(
    "$number: Int!",
    `found: issueOrPullRequest(number: $number) { ... on ${on} { id ${listFields(list, 100)} } }`,
    { number },
  );
  if (!found?.id)
    throw new InputError(
      `${github.target.id} has no ${kind.replace("-", " ")} ${number}.`,
      "Check the number.",
    );
  const comments = await wholeList(github, found.id, list, found.comments);
  const ours = comments.find(({ body, viewerDidAuthor }) => viewerDidAuthor && body.startsWith(mark));
  await github.query(ours ? REWRITE : ADD, { id: ours?.id ?? found.id, body: `${mark}\n\n${text}` });
}
