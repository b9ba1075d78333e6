import type { RootContent } from "hast";
import { refractor } from "refractor";
import jsx from "refractor/jsx";
import toml from "refractor/toml";
import tsx from "refractor/tsx";
import type { DiffRow } from "./segments.js";

for (const grammar of [jsx, tsx, toml]) refractor.register(grammar);

/** Extensions that the highlighter does not know as the name of a language. */
const LANGUAGES = new Map(
  Object.entries({
    mjs: "js",
    cjs: "js",
    mts: "ts",
    cts: "ts",
    rs: "rust",
    h: "c",
    cc: "cpp",
    hpp: "cpp",
    vue: "html",
  }),
);
/** Grammars are regular expressions, and minified code can keep one busy for minutes. */
const LONGEST_LINE = 1000;

export interface Piece {
  text: string;
  classes: string;
}

/** Each row's code in colour. The old and the new text are read apart, since only each alone is a program. */
export function highlighted(rows: DiffRow[], path: string): Map<DiffRow, Piece[] | undefined> {
  const extension = path.split(".").at(-1)?.toLowerCase() ?? "";
  const language = LANGUAGES.get(extension) ?? extension;
  const coloured = new Map<DiffRow, Piece[] | undefined>();
  if (!refractor.registered(language)) return coloured;
  for (const otherSide of rows.some(({ sign }) => sign === "-") ? ["+", "-"] : ["-"]) {
    const side = rows.filter(({ sign, text }) => sign !== otherSide && text.length <= LONGEST_LINE);
    const lines: Piece[][] = [[]];
    spread(refractor.highlight(side.map(({ text }) => text).join("\n"), language).children, "", lines);
    for (const [at, row] of side.entries()) coloured.set(row, lines[at]);
  }
  return coloured;
}

/** Cuts tokens at line ends, such as those within a block comment. */
function spread(nodes: RootContent[], classes: string, lines: Piece[][]): void {
  for (const node of nodes) {
    if (node.type === "element") spread(node.children, [node.properties.className].flat().join(" "), lines);
    if (node.type !== "text") continue;
    for (const [at, text] of node.value.split("\n").entries()) {
      if (at > 0) lines.push([]);
      lines.at(-1)?.push({ text, classes });
    }
  }
}
