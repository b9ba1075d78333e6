import type { Part } from "./change.js";
import type { Language } from "./languages.js";
import { argumentsAt, captured, type Line, namePattern } from "./source.js";

export interface Declaration {
  name: string;
  /** As the source has it, without its body. For a field or an option, just the name. */
  heading: string;
  /** Undefined for what is not a function. */
  parameters: string[] | undefined;
  isMember: boolean;
  isPrivate: boolean;
  line: Line;
}

const MOST_HEADING_LINES = 25;
const LONGEST_HEADING = 300;

/** What `some` of a file's lines declare. */
export function declarationsIn(some: Line[], all: Line[], language: Language): Declaration[] {
  return some.flatMap((line) => {
    const common = (name: string): Pick<Declaration, "name" | "line" | "isPrivate"> => ({
      name,
      line,
      isPrivate: language.isPrivate(name, line.code),
    });
    const name = language.declarations.map((pattern) => pattern.exec(line.code)?.groups?.name).find(Boolean);
    const members = language.members
      .flatMap((pattern) => captured(line.code, pattern))
      .filter((member) => member !== name)
      .map((member) => ({ ...common(member), heading: member, parameters: undefined, isMember: true }));
    if (!name) return members;
    return [
      {
        ...common(name),
        ...signatureOf(name, all.slice(line.number - 1, line.number + MOST_HEADING_LINES)),
        isMember: false,
      },
      ...members,
    ];
  });
}

function signatureOf(name: string, lines: Line[]): Pick<Declaration, "heading" | "parameters"> {
  const code = lines.map((line) => line.code.trim()).join("\n");
  const opening = new RegExp(
    `${namePattern(name)}(?: ?= ?(?:async )?(?:function ?\\w*)?)? ?(?:<[^()]*>|\\[[^()]*\\])?\\(`,
  ).exec(code);
  const open =
    opening && !code.slice(0, opening.index).includes("\n")
      ? opening.index + opening[0].length - 1
      : undefined;
  const parameters = open === undefined ? undefined : argumentsAt(code, open, true);
  const withoutValue = (lines[0]?.code ?? "").trim().replace(/\s*(=.*|[{:;])$/, "");
  if (open === undefined || !parameters) return { heading: withoutValue, parameters: undefined };
  const last = parameters.at(-1) ?? "";
  const close = code.indexOf(")", Math.max(open, code.indexOf(last, open) + last.length));
  const start = code.slice(0, open);
  const [end = ""] = code.slice(close + 1).split("\n");
  // The brackets of `PRIMES = (2, 3, 5)` hold the answer.
  const isValue = /= ?$/.test(start) && !/^ ?(:|=>)/.test(end);
  if (isValue) return { heading: withoutValue, parameters };
  const body = /^(async )?def /.test(start) ? /\s*:.*/ : /\s*(=>.*|\{.*|[:;])$/;
  // An emptied string would pass for the default value.
  const listed = parameters.map((parameter) => parameter.replace(/""/g, "…").replace(/\s+/g, " "));
  return {
    heading: `${start}(${listed.join(", ")})${end.replace(body, "")}`.slice(0, LONGEST_HEADING),
    parameters,
  };
}

/** How many arguments each call of `name` on the added lines has. */
export function callsOf(name: string, { added, lines }: Part): number[] {
  const call = new RegExp(`${namePattern(name)}\\(`, "g");
  return added.flatMap((line) =>
    [...line.code.matchAll(call)].flatMap((match) => {
      const code = lines
        .slice(line.number - 1, line.number + MOST_HEADING_LINES)
        .map((each) => each.code)
        .join("\n");
      return argumentsAt(code, match.index + name.length, false)?.length ?? [];
    }),
  );
}
