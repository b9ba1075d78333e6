import type { GitHub } from "./client.js";

export interface Page<Node> {
  nodes: (Node | null)[] | null;
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
}

/** The nodes of a first page and of all that follow it. */
export async function* paged<Node>(
  first: Page<Node> | null | undefined,
  next: (after: string) => Promise<Page<Node> | null | undefined>,
): AsyncGenerator<Node> {
  for (let page = first; page; ) {
    for (const node of page.nodes ?? []) if (node) yield node;
    const { hasNextPage, endCursor } = page.pageInfo;
    page = hasNextPage && endCursor ? await next(endCursor) : undefined;
  }
}

export const PAGE_INFO = "pageInfo { hasNextPage endCursor }";

/** A list on an issue or pull request. */
export interface List {
  on: "Issue" | "PullRequest";
  field: string;
  /** Further arguments. */
  filter?: string;
  nodes: string;
}

export function listFields({ field, filter = "", nodes }: List, size: number, after = "null"): string {
  return `${field}(first: ${size}, after: ${after} ${filter}) { totalCount ${PAGE_INFO} nodes { ${nodes} } }`;
}

/** The whole list, of which the first page came with its owner. */
export async function wholeList<Node>(
  github: GitHub,
  id: string,
  list: List,
  first: Page<Node> | null,
): Promise<Node[]> {
  const text = `query($id: ID!, $after: String) { node(id: $id) { ... on ${list.on} { page: ${listFields(list, 100, "$after")} } } }`;
  const next = async (after: string): Promise<Page<Node> | undefined> =>
    (await github.query<{ node: { page: Page<Node> } | null }>(text, { id, after })).node?.page;
  const nodes: Node[] = [];
  for await (const node of paged(first, next)) nodes.push(node);
  return nodes;
}
