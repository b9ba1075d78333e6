import { holds } from "../../fairness/words.js";
import { blocksOf } from "../split/blocks.js";

/** In this order, so that a number inside a path is part of the path. */
const MATERIAL = new RegExp(
  [
    /`[^`\n]+`/,
    /https?:\/\/[^\s<>)"']*[^\s<>)"'.,;:!?]/,
    /\b[A-Z]\w*(?:Error|Exception|Warning): [^\n.]*[^\n.\s]/,
    /(?<![\w"])"[^"\n]{2,200}"|“[^”\n]{2,200}”|(?<![\w'])'[^'\s][^'\n]{0,200}'(?!\w)/,
    /(?<![\w.~/-])(?:[\w.~-]*\/[\w.-]+){2,}(?<!\.)|(?<![\w.~/-])[\w.~/-]+\/[\w-]+\.\w+/,
    /(?<![\w-])--[a-z][\w-]*/,
    /\b(?!(?:e\.g|i\.e)\b)[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)+|\b\w+(?=\(\))|\b[A-Za-z]*_\w+|\b[A-Za-z][a-z]+[A-Z]\w*/,
    /(?<![\w.])-?\d+(?:[.,]\d+)*\w*/,
  ]
    .map((pattern) => pattern.source)
    .join("|"),
  "g",
);

export interface Material {
  /** Whole blocks of code or output. */
  blocks: string[];
  /** Inline code, addresses, error text, quotations, paths, flags, names and numbers in the prose. */
  items: string[];
  prose: string;
}

/** What no change of style may touch. */
export function materialOf(text: string): Material {
  // A blank first line keeps the text's first line from being taken for a title.
  const padded = `.\n\n${text}`;
  const parts = blocksOf(padded)
    .slice(1)
    .map(({ kind, start, end }) => ({ code: kind === "code", text: padded.slice(start, end) }));
  const prose = parts.flatMap((part) => (part.code ? [] : part.text)).join("\n");
  const items = (prose.replace(/^\s*\d+[.)] /gm, "").match(MATERIAL) ?? []).map((item) =>
    item.replace(/^[`"“']|[`"”']$/g, ""),
  );
  return {
    blocks: parts.flatMap((part) => (part.code ? part.text : [])),
    items: [...new Set(items)].filter((item) => holds(text, item)),
    prose,
  };
}
