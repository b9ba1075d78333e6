import type { Heading, Syntax } from "../toolchains/language.js";
import type { Node, Parsed } from "../toolchains/parse.js";

export interface Declaration extends Heading {
  /** As the interface note gives it, without its body. For a field or an option, just the name. */
  heading: string;
  /** Undefined for what is not a function. */
  parameters: string[] | undefined;
  isMember: boolean;
  isOption: boolean;
  isPrivate: boolean;
  /** The number of the line that has its name. */
  line: number;
}

const LONGEST_HEADING = 300;

export function declarationsIn(parsed: Parsed, syntax: Syntax): Declaration[] {
  const bodies = new Set(parsed.captured("body").map(({ id }) => id));
  const imports = importTest(parsed);
  // A default value or a constant may be the answer.
  const code = (from: number, to: number): string =>
    parsed
      .code(from, to, () => "…")
      .replace(/\s+/g, " ")
      .replace(/\( /g, "(")
      .replace(/,? \)/g, ")")
      .trim();
  const ownerOf = (node: Node): string => {
    let body = node.parent?.parent;
    while (body && !bodies.has(body.id)) body = body.parent;
    return body?.parent ? code(body.parent.startIndex, body.startIndex).slice(0, LONGEST_HEADING) : "";
  };
  const declare = (node: Node, isMember: boolean, isOption: boolean): Declaration => {
    const { start, end, list } = extentOf(node, isMember);
    const common = { name: node.text, head: code(start, end), owner: ownerOf(node) };
    // Annotations on the lines above are no part of what a caller needs.
    const heading = code(Math.max(start, node.startIndex - node.startPosition.column), end).replace(
      /\s*(=>|[{:;=])$/,
      "",
    );
    return {
      ...common,
      heading: isMember
        ? node.text
        : (list ? heading : heading.replace(/\s*[={].*/, "")).slice(0, LONGEST_HEADING),
      parameters: list?.namedChildren
        .map((one) => code(one.startIndex, one.endIndex))
        .filter(Boolean)
        .flatMap(ungrouped),
      isMember,
      isOption,
      isPrivate: syntax.isPrivate(common),
      line: node.startPosition.row + 1,
    };
  };
  const names = parsed.captured("name");
  const named = new Set(names.map(({ id }) => id));
  const isOwn = (node: Node): boolean => !named.has(node.id) && !isCalled(node) && !imports(node);
  return [
    ...names.filter((node) => !imports(node)).map((node) => declare(node, false, false)),
    ...parsed
      .captured("member")
      .filter(isOwn)
      .map((node) => declare(node, true, false)),
    ...parsed
      .captured("option")
      .filter(isOwn)
      .map((node) => declare(node, true, true)),
  ].sort((a, b) => a.line - b.line);
}

/** The names that a file declares anywhere, each with its line. */
export function localsIn(parsed: Parsed): { name: string; line: number }[] {
  const imports = importTest(parsed);
  return parsed
    .captured("local")
    .flatMap((node) => (imports(node) ? [] : { name: node.text, line: node.startPosition.row + 1 }));
}

/** `const x = require("x")` declares nothing of its own. */
function importTest(parsed: Parsed): (node: Node) => boolean {
  const imports = new Set(parsed.captured("import").map(({ id }) => id));
  return ({ parent }) =>
    [parent?.parent, parent?.parent?.parent].some((above) => above && imports.has(above.id));
}

function isCalled({ parent }: Node): boolean {
  return parent?.parent?.childForFieldName("function")?.id === parent?.id;
}

/** Go lets parameters share a type. */
function ungrouped(parameter: string): string[] {
  return /^\w+(, \w+)+ /.test(parameter) ? parameter.split(/(?<=^[\w, ]+), /) : [parameter];
}

/** From the first keyword of a name's declaration to its body, or failing one to the end of the name's line. */
function extentOf(name: Node, isMember: boolean): { start: number; end: number; list: Node | undefined } {
  const declaration = name.parent ?? name;
  if (isMember)
    return {
      start: Math.max(declaration.startIndex, name.startIndex - name.startPosition.column),
      end: name.endIndex,
      list: undefined,
    };
  const callable = [
    declaration,
    declaration.childForFieldName("value"),
    declaration.parent?.childForFieldName("right"),
  ].find((node) => node?.childForFieldName("parameters"));
  let outer = declaration;
  while (
    outer.parent &&
    WRAPPER.test(outer.parent.type) &&
    !outer.parent.children.some(({ type }) => type === "(")
  )
    outer = outer.parent;
  const lineEnd = name.startIndex + outer.text.slice(name.startIndex - outer.startIndex).search(/\n|$/);
  const end = callable ? (callable.childForFieldName("body")?.startIndex ?? callable.endIndex) : lineEnd;
  return { start: outer.startIndex, end, list: callable?.childForFieldName("parameters") ?? undefined };
}

/** What only adds a keyword, a type or a decorator to the declaration inside it. */
const WRAPPER =
  /^(export_statement|decorated_definition|(lexical|variable|ambient|field|constant|const|var|type)_declaration)$/;
