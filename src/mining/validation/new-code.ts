import { groupBy } from "../../domain/group-by.js";
import { identifiersIn } from "../../fairness/source.js";
import { type Body, type Item, outlineOf } from "../../toolchains/outline.js";
import { languageOf } from "../../toolchains/registry.js";

/** A file as it would be with only what a fix adds to it. */
export interface NewCode {
  text: string;
  /** The fix declares something here, or makes something visible. */
  adds: boolean;
  /** The fix also changes what was here, which `text` leaves as it was. */
  changes: boolean;
}

const VISIBILITY = /\b(export|pub(\(\w+\))?|public|protected|private)\s/g;
/** A release may raise it along with any change. */
const VERSION = /^_*version_*$/i;

/** Undefined for a file that we cannot parse. */
export async function newCodeIn(path: string, before: string, after: string): Promise<NewCode | undefined> {
  const syntax = languageOf(path)?.syntax;
  const old = syntax && (await outlineOf(path, before, syntax));
  const now = syntax && (await outlineOf(path, after, syntax));
  if (!old || !now) return undefined;
  const merger = new Merger(before, after);
  const text = merger.merge(old, { items: now, from: 0, to: after.length });
  const { adds, changes, exports, rebinds } = merger;
  if (rebinds) return { text: before, adds: false, changes: true };
  // Imports that only the undone changes used would not get past a strict compiler.
  if (!adds && !exports) return { text: changes ? before : after, adds, changes };
  return { text: syntax.tidyImports?.(text) ?? text, adds, changes };
}

/** Goes through the fixed file, and puts back each old item that the fix changed or removed. */
class Merger {
  adds = false;
  changes = false;
  exports = false;
  /** An import or an export gives an old name to other code, so the old and the new cannot stand together. */
  rebinds = false;

  constructor(
    private readonly before: string,
    private readonly after: string,
  ) {}

  merge(old: Item[], { items, from, to }: Omit<Body, "around">): string {
    const twins = twinsOf(items, old);
    const kept = new Set(twins.values());
    const links = items.filter((item) => isLinkage(item) && !twins.has(item));
    this.rebinds ||= old.some((item) => !kept.has(item) && links.some((link) => takesOver(link, item)));
    // By the item that they followed.
    const removed = new Map<Item | undefined, string[]>();
    let previous: Item | undefined;
    for (const item of old) {
      if (kept.has(item)) previous = item;
      else removed.set(previous, [...(removed.get(previous) ?? []), ...this.restored(item, items, old)]);
    }
    let [text, at] = ["", from];
    for (const [position, item] of items.entries()) {
      const twin = twins.get(item);
      const lineBreak = `\n${/^[ \t]*/.exec(this.after.slice(this.after.lastIndexOf("\n", item.from) + 1, item.from))?.[0]}`;
      const separator = /^[,;]?/.exec(this.after.slice(item.to, item.to + 1))?.[0] ?? "";
      const own = twin ? this.unchanged(twin, item) : this.added(item);
      const parts = [
        ...((position === 0 && removed.get(undefined)) || []),
        own && own + separator,
        ...((twin && removed.get(twin)) || []),
      ];
      text += this.after.slice(at, item.from) + parts.filter(Boolean).join(lineBreak);
      at = item.to + separator.length;
    }
    return text + this.after.slice(at, to);
  }

  private added(item: Item): string {
    this.adds ||= item.kind === "declaration" || item.kind === "type";
    this.exports ||= item.kind === "export";
    this.changes ||= item.kind === "statement";
    return item.kind === "statement" ? "" : this.after.slice(item.from, item.to);
  }

  private unchanged(old: Item, now: Item): string {
    const [was, is] = [old.body, now.body];
    if (was && is) {
      const [source, item, body] = this.isAlike(was.around, is.around)
        ? [this.after, now, is]
        : [this.before, old, was];
      const inner = is.items.length > 0 ? this.merge(was.items, is) : this.emptied(was);
      return source.slice(item.from, body.from) + inner + source.slice(body.to, item.to);
    }
    const isInert = now.kind === "type" || VERSION.test(now.name ?? "");
    return isInert || this.isAlike(old.code, now.code)
      ? this.after.slice(now.from, now.to)
      : this.before.slice(old.from, old.to);
  }

  private emptied({ items, from, to }: Body): string {
    this.changes ||= items.length > 0;
    return this.before.slice(from, to);
  }

  private isAlike(old: string, now: string): boolean {
    const isAlike = plain(old) === plain(now);
    this.changes ||= !isAlike;
    this.adds ||= isAlike && old.match(VISIBILITY)?.join() !== now.match(VISIBILITY)?.join();
    return isAlike;
  }

  private restored(item: Item, items: Item[], old: Item[]): string[] {
    const text = this.before.slice(item.from, item.to) + (this.before[item.to] === "," ? "," : "");
    if (!isLinkage(item)) {
      this.changes ||= item.kind !== "type" && item.code.trim() !== "pass";
      return [text];
    }
    // The old code needs its old imports back, and no language but Python lets one be repeated.
    const wordsOf = (some: Item[]): Set<string> => identifiersIn(some.map(({ code }) => code).join(" "));
    const [linked, used] = [wordsOf(items.filter(isLinkage)), wordsOf(old.filter((one) => !isLinkage(one)))];
    const isNeeded = [...identifiersIn(item.code)].some((word) => used.has(word) && !linked.has(word));
    const withoutLinked = (list: string): string =>
      list.replace(/(?<=[{,]\s*)(type )?([\w$]+)\s*(,|(?=\}))/g, (whole, _, word) =>
        linked.has(word) ? "" : whole,
      );
    return isNeeded ? [text.replace(/\{.*\}/s, withoutLinked)] : [];
  }
}

function isLinkage({ kind }: Item): boolean {
  return kind === "import" || kind === "export";
}

/** Where an import or an export takes its names from. */
const ORIGIN =
  /(["']).*?\1|\bfrom [\w.]+|(?<=\b(use|import|static) )[\w:.]+(::|\.)|(?<=\bexports\.\w+\s*=).*/g;
const KEYWORD =
  /^(import|from|as|const|let|var|require|exports?|module|type|use|pub|crate|static|default|__all__)$/;

function takesOver(link: Item, old: Item): boolean {
  const namesOf = ({ code }: Item): string[] =>
    [...identifiersIn(code.replace(ORIGIN, ""))].filter((word) => !KEYWORD.test(word));
  const names = namesOf(link);
  if (!isLinkage(old)) return old.name !== undefined && names.includes(old.name);
  const originOf = ({ code }: Item): string => plain(code.match(ORIGIN)?.join() ?? "");
  return ![originOf(old), ""].includes(originOf(link)) && namesOf(old).some((name) => names.includes(name));
}

/** Without what a formatter or an export changes. */
function plain(code: string): string {
  return code
    .replace(VISIBILITY, "")
    .replace(/\s+|;/g, "")
    .replace(/,(?=[)\]}])/g, "")
    .replaceAll("'", '"');
}

/** From the surest sign that two items are one to the least. Overloads share a name, and a group of constants has none. */
const SIGNS: ((item: Item) => string | undefined)[] = [
  ({ code }) => plain(code),
  ({ name, code, body }) =>
    body ? plain(body.around) || undefined : name && `${name} ${plain(code).split(")", 1)}`,
  ({ name }) => name,
  ({ name, body }) => (name ? undefined : body?.items[0]?.name),
  ({ name, body }) => (name ? undefined : body?.items.at(-1)?.name),
];

/** For each item that was there before, what it was. */
function twinsOf(items: Item[], old: Item[]): Map<Item, Item> {
  const twins = new Map<Item, Item>();
  const left = new Set(old);
  for (const signOf of SIGNS) {
    // An import is the same or it is another: whichever names it had are still needed.
    const keyOf = (item: Item): string | undefined =>
      isLinkage(item) ? `${item.kind} ${plain(item.code)}` : signOf(item);
    const waiting = groupBy([...left].reverse(), keyOf);
    for (const item of items.filter((one) => !twins.has(one))) {
      const key = keyOf(item);
      const twin = key === undefined ? undefined : waiting.get(key)?.pop();
      if (twin && left.delete(twin)) twins.set(item, twin);
    }
  }
  return twins;
}
