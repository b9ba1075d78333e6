import type { LandedCommit } from "../forge.js";
import type { GitHub } from "./client.js";
import { PAGE_INFO, type Page, paged } from "./paging.js";

export async function* historySince(github: GitHub, since: string): AsyncGenerator<LandedCommit> {
  const fields = `defaultBranchRef { target { ... on Commit { page: history(first: 100, after: $after, since: $since) {
    ${PAGE_INFO} nodes { hash: oid message committedAt: committedDate } } } } }`;
  type Reply = { defaultBranchRef: { target: { page?: Page<LandedCommit> } | null } | null };
  const pageAfter = async (after: string | null): Promise<Page<LandedCommit> | undefined> =>
    (await github.repository<Reply>("$since: GitTimestamp, $after: String", fields, { since, after }))
      .defaultBranchRef?.target?.page;
  yield* paged(await pageAfter(null), pageAfter);
}

export async function pullRequestsOf(github: GitHub, hash: string): Promise<number[]> {
  type Reply = { object: { pulls?: Pick<Page<{ number: number; merged: boolean }>, "nodes"> | null } | null };
  const { object } = await github.repository<Reply>(
    "$hash: String!",
    "object(expression: $hash) { ... on Commit { pulls: associatedPullRequests(first: 10) { nodes { number merged } } } }",
    { hash },
  );
  return object?.pulls?.nodes?.flatMap((pull) => (pull?.merged ? pull.number : [])) ?? [];
}
