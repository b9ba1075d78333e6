import type { Demand, Fairness, Flag } from "../domain/fairness.js";
import { originalRequest } from "../domain/request.js";
import type { Task } from "../domain/task.js";
import type { Store } from "../store/store.js";
import { quoted } from "./giveaway.js";
import { phrase } from "./wording.js";
import { holds } from "./words.js";

const MENDS: Record<Flag["kind"], string> = {
  name: "Name it in the request.",
  package: "Say in the request to do without it.",
  internal: "Name it in the request and say what it does, or drop the task.",
  message: "Quote it in the request.",
  snapshot: "Quote it in the request, or drop the task.",
  giveaway: "Take it out of the request, and describe the behaviour.",
};

/** What is unfair about giving an agent this text, with its interface note if it has one. */
export function flagsOf(fairness: Fairness | undefined, text: string): Flag[] {
  if (!fairness) return [];
  const flag = (kind: Flag["kind"], value: string): Flag => ({ kind, value, mend: MENDS[kind] });
  return [
    ...fairness.demands.filter((demand) => !meets(text, demand)).map(({ kind, value }) => flag(kind, value)),
    ...quotesIn(text, fairness).map((code) => flag("giveaway", code)),
  ];
}

/** The fix's lines that the text holds or, failing those, the pieces of them. */
function quotesIn(text: string, { telling, fragments = [] }: Fairness): string[] {
  const request = quoted(`${text}.`);
  const isQuoted = (code: string): boolean => request.includes(quoted(code));
  const lines = telling.filter(isQuoted);
  if (lines.length > 0) return lines;
  const pieces = fragments.filter(isQuoted);
  return pieces.filter(
    (piece) => !pieces.some((other) => other !== piece && other.includes(piece.replace("()", ""))),
  );
}

function meets(text: string, { kind, words, verbatim }: Demand): boolean {
  if (verbatim) return words.every((piece) => oneLine(text).includes(oneLine(piece)));
  if (kind === "name") return words.every((name) => givesName(text, name));
  if (kind === "package") return words.every((name) => holds(text.toLowerCase(), name));
  if (kind === "internal") return words.every((name) => holds(text, name));
  // The last word may go on, as in a plural.
  return words.every((wording) => phrase(text).includes(phrase(wording).trimEnd()));
}

function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim().toLowerCase();
}

function givesName(text: string, name: string): boolean {
  // Where hyphens or underscores part the words, the code around shows which letter case to use.
  if (/\w[-_]\w/.test(name)) return holds(text.toLowerCase(), name.toLowerCase());
  if (!/^[a-z]+$/.test(name)) return holds(text, name);
  // An ordinary word names something only in the title, or where it is written as code.
  const [title = ""] = text.split("\n", 1);
  const asCode = new RegExp(`[-./:"'(@]${name}\\b|\\b${name}[(=:]`);
  const spans = text.match(/```.*?```|`[^`\n]+`/gs) ?? [];
  return asCode.test(text) || [title.toLowerCase(), ...spans].some((part) => holds(part, name));
}

/** The flags that neither the interface note nor an edit has mended. A task with any is unfair. */
export function taskFlags(task: Task, store: Pick<Store, "fairness">): Flag[] {
  return flagsOf(store.fairness.get(task.id), originalRequest(task).text);
}
