import type { Syntax } from "./language.js";
import { type Node, type Parsed, parse } from "./parse.js";

/** A statement of a file, or a member of a class or the like, with the comments and annotations above it. */
export interface Item {
  kind: "import" | "export" | "type" | "declaration" | "statement";
  name: string | undefined;
  from: number;
  to: number;
  /** Without comments. */
  code: string;
  body: Body | undefined;
}

export interface Body {
  from: number;
  to: number;
  /** The code of its item that lies outside it. */
  around: string;
  items: Item[];
}

const INERT = ["import", "export", "type"] as const;
const ANNOTATION = /^(attribute_item|decorator)$/;
/** `export const name` is as deep as a statement's own name lies. A deeper one is some part's. */
const DEEPEST_NAME = 3;

/** A file's items. Undefined where the parser does not understand it. */
export function outlineOf(path: string, source: string, syntax: Syntax): Promise<Item[] | undefined> {
  return parse(path, source, syntax, (parsed) =>
    parsed.root.descendantsOfType("ERROR").length > 0 ? undefined : new Outliner(parsed).itemsIn(parsed.root),
  );
}

class Outliner {
  private readonly kinds = new Map<number, Item["kind"] | "comment">();
  /** By node, the first name and the first body that it holds. */
  private readonly names = new Map<number, Node>();
  private readonly bodies = new Map<number, Node>();

  constructor(private readonly parsed: Parsed) {
    for (const kind of [...INERT, "comment"] as const)
      for (const { id } of parsed.captured(kind)) this.kinds.set(id, kind);
    const mark = (holders: Map<number, Node>, node: Node, depth: number): void => {
      let above: Node | null = node;
      for (let step = 0; above && step <= depth; step++, above = above.parent)
        if (!holders.has(above.id)) holders.set(above.id, node);
    };
    for (const node of [...parsed.captured("name"), ...parsed.captured("member")])
      mark(this.names, node, DEEPEST_NAME);
    for (const node of parsed.captured("body")) mark(this.bodies, node, DEEPEST_NAME + 1);
  }

  itemsIn(block: Node): Item[] {
    const items: Item[] = [];
    let start: number | undefined;
    for (const node of block.namedChildren) {
      const isTrailing = node.previousSibling?.endPosition.row === node.startPosition.row;
      const kind = this.kinds.get(node.id);
      if (kind === "comment" && isTrailing) continue;
      start ??= node.startIndex;
      if (kind === "comment" || ANNOTATION.test(node.type)) continue;
      items.push(this.itemOf(node, start, kind));
      start = undefined;
    }
    return items;
  }

  private itemOf(node: Node, from: number, inert: Item["kind"] | undefined): Item {
    const { code } = this.parsed;
    const to = node.endIndex;
    const block = inert ? undefined : this.bodies.get(node.id);
    const named = this.names.get(node.id);
    const name = named && named.startIndex < (block?.startIndex ?? to) ? named.text : undefined;
    const body = block && {
      from: block.startIndex,
      to: block.endIndex,
      around: code(from, block.startIndex) + code(block.endIndex, to),
      items: this.itemsIn(block),
    };
    return {
      kind: inert ?? (name || body ? "declaration" : "statement"),
      name,
      from,
      to,
      code: code(from, to),
      body,
    };
  }
}
