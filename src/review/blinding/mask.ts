import type { Agent } from "../../domain/agent.js";
import { counted } from "../../domain/figures.js";
import { sentences } from "../../domain/phrases.js";
import { type DiffFile, sizeOf } from "../../ui/diff/files.js";
import { isDocument, isReleaseNote, isToolFile } from "./paths.js";

const MASK = "•••";

/** Names that mean little else. */
const BRANDS = [
  "claude",
  "anthropic",
  "codex",
  "openai",
  "chatgpt",
  "gpt",
  "copilot",
  "gemini",
  "opencode",
  "aider",
  "openhands",
  "swe-agent",
  "qwen",
  "deepseek",
  "kimi",
  "moonshot",
  "devstral",
  "codestral",
];
/** Everyday words that name a model when a version follows, or when that model is among those compared. */
const FAMILIES = ["opus", "sonnet", "haiku", "grok", "mistral", "llama", "glm", "minimax"];
/** Everyday words that name a tool only in a signature, and with a capital. */
const TOOLS = ["Cursor", "Devin", "Jules", "Goose", "Windsurf", "Cline", "AI", "LLM"];

const COMMENT = /(?:^|\s)(?:\/\/|\/\*|#|--|<!--|;;|""").*|^\s*\* .*/;
const CREDIT = String.raw`(?:🤖 ?)?(?<!\p{L})(?:auto-?|ai[- ]|co-)?(?:generated|written|authored|created|made|fixed|patched|implemented|added|assisted)[ -](?:by|with|using):? (?:an? |the )?`;
/** A link or an address after a name, whose form would say whose it is. */
const ADDRESS = String.raw`(?:\]?\(https?:[^\s)]{1,200}\)| ?<[^\s@>]{1,100}@[^\s>]{1,100}>)?`;
/** A signature, whomever it names. */
const BYLINE = new RegExp(
  String.raw`(?:\b(?:[Cc]o-[Aa]uthored|[Ss]igned-[Oo]ff|[Aa]ssisted)-[Bb]y:|@author(?<=(?:^|[*/#]) *@author):?) +[\p{L}•][\p{L}\d•.'-]*(?: [\p{Lu}\d•(][\p{L}\d•.'()-]*){0,4}${ADDRESS}`,
  "gu",
);
/** People cite a pull request and thank its author in release notes. */
const CITATION =
  /(?<![\w&])(?:#\d+|@[\w-]+(?![\w/-]))|https?:\/\/[^\s)]{1,200}\/(?:pull|issues|merge_requests)\/\d+/g;

export interface Blinded {
  files: DiffFile[];
  /** What was withheld, in sentences. */
  withheld: string[];
}

/** Everything that these agents go by. */
export function namesOf(agents: Agent[], models: string[]): string[] {
  const names = agents.flatMap(({ name, harness, model, command }) => [
    name,
    command ? "" : harness,
    model ?? "",
  ]);
  // The harness of that name is no more in a script's first line than any other.
  return [...new Set([...names, ...models])].filter((name) => name.length > 2 && name !== "bash");
}

/**
 * Masks the words in a patch that name its author, and never a line. Words and paths in `vocabulary`, the task's own
 * text, are the project's and stay. `people` are the names and addresses of whoever made the real fix.
 */
export function blinded(
  files: DiffFile[],
  agentNames: string[],
  vocabulary: string,
  people: string[] = [],
): Blinded {
  const masks = masksFor(agentNames, vocabulary, people);
  let places = 0;
  const counting = (text: string, masked: string): string => {
    if (masked !== text) places++;
    return masked;
  };
  const isNew = ({ status }: DiffFile): boolean => status === "added" || status === "renamed";
  const toolFiles = files.filter(
    (file) => file.status === "added" && isToolFile(file.path) && !vocabulary.includes(file.path),
  );
  const isWithheld = new Set(toolFiles);
  const shown = files
    .filter((file) => !isWithheld.has(file))
    .map((file) => ({
      ...file,
      path: isNew(file) ? counting(file.path, masks.code(file.path)) : file.path,
      hunks: file.hunks.map((hunk) => ({
        ...hunk,
        lines: hunk.lines.map((line) =>
          line.startsWith("+") ? counting(line, `+${masks.line(line.slice(1), file.path)}`) : line,
        ),
      })),
    }));
  const standIns = toolFiles.map(
    (file): DiffFile => ({
      path: "(a coding tool's own file)",
      status: "added",
      hunks: [],
      omitted: sizeOf(file),
      remark: "Its name and text are withheld. Merging the patch would add it.",
    }),
  );
  return {
    files: [...shown, ...standIns],
    withheld: sentences(
      places > 0 &&
        `${MASK} stands for a signature, a reference or the name of a person, model or tool, in ${counted(places, "place")}.`,
      toolFiles.length > 0 &&
        `The patch adds ${counted(toolFiles.length, "file")} of a coding tool's settings, instructions or history, which would say which tool it was.`,
    ),
  };
}

interface Masks {
  code: (text: string) => string;
  line: (text: string, path: string) => string;
}

function masksFor(agentNames: string[], vocabulary: string, people: string[]): Masks {
  const known = vocabulary.toLowerCase();
  const isForeign = (name: string): boolean =>
    !(known.includes(name.toLowerCase()) && pattern(anyOf([name])).test(vocabulary));
  const isNoWord = (name: string): boolean => /[^\p{L}]/u.test(name);
  const compared = FAMILIES.filter((family) =>
    agentNames.some((name) => name.toLowerCase().includes(family)),
  );
  const brands = BRANDS.filter(isForeign);
  const telling = [
    ...brands,
    ...[...compared, ...agentNames.filter(isNoWord)].filter(isForeign),
    ...people.filter(isNoWord),
  ];
  const versions = anyOf(FAMILIES.filter(isForeign), String.raw`[- ]\d+`);
  const toolPaths = String.raw`(?<![\w)\]])\.${anyOf(brands)}[\w./*-]*`;
  const inCode = pattern(`${toolPaths}|${anyOf(telling)}|${versions}`);
  const inProse = pattern(anyOf(agentNames.filter(isForeign)));
  const anyName = anyOf([...agentNames, ...BRANDS, ...FAMILIES, ...people]);
  const signature = pattern(
    String.raw`${CREDIT}\[?(?:(?:github|google|openai) )?(${anyName}|${anyOf(TOOLS)})(?:[- ]${anyName})*${ADDRESS}`,
  );
  const isEverydayWord = (name: string): boolean =>
    TOOLS.some((tool) => tool.toLowerCase() === name) && !agentNames.includes(name);
  // Two masks side by side would show the form of the name.
  const code = (text: string): string => text.replace(inCode, MASK).replace(/•••(?:[-_ .:]?•••)+/g, MASK);
  const line = (text: string, path: string): string => {
    const unsigned = text
      .replace(BYLINE, MASK)
      .replace(signature, (all, name) => (isEverydayWord(name) ? all : MASK));
    const masked = code(isReleaseNote(path) ? unsigned.replace(CITATION, MASK) : unsigned);
    return masked.replace(isDocument(path) ? /.+/ : COMMENT, (prose) => prose.replace(inProse, MASK));
  };
  return { code, line };
}

/** Matches a name as a word, with the product, version or address that follows it: "Claude Code", "gpt-5.1". */
function anyOf(names: string[], required = ""): string {
  const choices = names
    .toSorted((a, b) => b.length - a.length)
    .map((name) => name.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"));
  const suffix = String.raw`(?:[- .]?(?:code|cli|ai|com|pro|flash|mini|opus|sonnet|haiku|\d+o?(?!\d))(?!\p{L}))*`;
  return String.raw`(?<!\p{L})(?:${choices.join("|") || "(?!)"})${required}${suffix}(?!\p{L})`;
}

function pattern(source: string): RegExp {
  return new RegExp(source, "giu");
}
