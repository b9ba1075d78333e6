import { readFile } from "node:fs/promises";
import { gunzipSync } from "node:zlib";
import type { Node, Parser, Query } from "web-tree-sitter";
import { remember } from "../domain/remember.js";
import { packagePath } from "../files/package-root.js";
import type { Syntax } from "./language.js";

export type { Node };

/** A syntax tree, and the nodes that the language's query captured, in the order of the source. */
export interface Parsed {
  root: Node;
  captured(name: string): Node[];
  /** The comments and strings, less those inside others. */
  literals: { from: number; to: number; isComment: boolean }[];
  /** A stretch of the source without its comments, and with each string as `quote` gives it. */
  code(from: number, to: number, quote?: (text: string) => string): string;
}

const started = new Map<string, Promise<typeof import("web-tree-sitter")>>();
const grammars = new Map<string, Promise<{ parser: Parser; query: Query }>>();

/** Lends the tree to `read`, whose result must hold no node, since the parser's memory is not collected. */
export async function parse<Result>(
  path: string,
  source: string,
  syntax: Syntax,
  read: (parsed: Parsed) => Result,
): Promise<Result> {
  const grammar = syntax.grammarOf(path);
  const { parser, query } = await remember(grammars, grammar, () => load(grammar, syntax.query));
  const tree = parser.parse(source);
  if (!tree) throw new Error(`${path} could not be parsed.`);
  try {
    const captures = query.captures(tree.rootNode);
    const captured = (name: string): Node[] =>
      captures.flatMap((capture) => (capture.name === name ? capture.node : []));
    const literals = outermost(captured("comment"), captured("string"));
    const code: Parsed["code"] = (from, to, quote = (text) => text) => {
      let [text, at] = ["", from];
      for (const literal of within(literals, from, to)) {
        text +=
          source.slice(at, literal.from) +
          (literal.isComment ? "" : quote(source.slice(literal.from, literal.to)));
        at = literal.to;
      }
      return text + source.slice(at, to);
    };
    return read({ root: tree.rootNode, captured, literals, code });
  } finally {
    tree.delete();
  }
}

async function load(grammar: string, query: string): Promise<{ parser: Parser; query: Query }> {
  const { Language, Parser, Query } = await remember(started, "", async () => {
    const library = await import("web-tree-sitter");
    await library.Parser.init({ wasmBinary: await webAssembly("runtime") });
    return library;
  });
  const language = await Language.load(await webAssembly(grammar));
  return { parser: new Parser().setLanguage(language), query: new Query(language, query) };
}

/** The build compresses them to a tenth. */
async function webAssembly(name: string): Promise<Uint8Array> {
  return gunzipSync(await readFile(packagePath("dist", "grammars", `${name}.wasm.gz`)));
}

function outermost(comments: Node[], strings: Node[]): Parsed["literals"] {
  const all = [...comments, ...strings]
    .map((node, at) => ({ from: node.startIndex, to: node.endIndex, isComment: at < comments.length }))
    .sort((a, b) => a.from - b.from);
  const kept: Parsed["literals"] = [];
  for (const literal of all) if (literal.from >= (kept.at(-1)?.to ?? 0)) kept.push(literal);
  return kept;
}

/** By bisection, since a file is asked once for each of its declarations. */
function within(literals: Parsed["literals"], from: number, to: number): Parsed["literals"] {
  const firstFrom = (position: number): number => {
    let [low, high] = [0, literals.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((literals[middle]?.from ?? 0) < position) low = middle + 1;
      else high = middle;
    }
    return low;
  };
  return literals.slice(firstFrom(from), firstFrom(to));
}
