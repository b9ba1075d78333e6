import { groupBy } from "../../domain/group-by.js";
import { needsOf } from "./conditions.js";
import { bodyOf, type Item, isInnerAttribute, itemsOf } from "./items.js";

export const TEST_MODULE = /(^|_)tests$/;
export const TEST_ATTRIBUTE = /#\s*\[\s*(\w+::)*(test|rstest|test_case)\b/;
/** Each level of inline modules is read anew, so a patch that nests them without end must not be followed. */
const DEEPEST_MODULE = 8;

/** `patched` with its test modules and functions replaced by those of `fixed`, inside inline modules too. */
export function layInlineTests(patched: string, fixed: string, depth = 0): string {
  if (depth > DEEPEST_MODULE) return patched;
  const own = itemsOf(patched);
  const wanted = itemsOf(fixed);
  // Modules for different platforms may share a name. The first of them comes last, to be taken first.
  const twins = groupBy(wanted.toReversed(), productModuleName);
  const laid = own.map((item) => {
    const name = productModuleName(item);
    if (name === undefined) return item;
    const twin = twins.get(name)?.pop();
    return withBody(item, layInlineTests(bodyOf(item), twin ? bodyOf(twin) : "", depth + 1));
  });
  if (textOfTests(own) === textOfTests(wanted)) return join(laid);
  return `${join(laid.filter((item) => !isTest(item)))}\n${textOfTests(wanted)}\n`;
}

export function hasInlineTests(source: string): boolean {
  return layInlineTests(source, "") !== source;
}

/** The numbers of the lines that the file's outermost tests take up. */
export function inlineTestLines(source: string): Set<number> {
  const lines = new Set<number>();
  let last = 1;
  for (const item of itemsOf(source)) {
    const startsOnNextLine = /^[ \t]*\r?\n/.test(item.text);
    const first = startsOnNextLine ? last + 1 : last;
    last += item.text.split("\n").length - 1;
    if (isTest(item)) for (let line = first; line <= last; line++) lines.add(line);
  }
  return lines;
}

function isTest(item: Item): boolean {
  if (isInnerAttribute(item.head)) return false;
  return TEST_ATTRIBUTE.test(item.head) || needsOf(item.head).test || isTestModule(item);
}

/** Some projects leave `cfg(test)` off their test modules, or put it inside. */
function isTestModule(item: Item): boolean {
  const name = moduleName(item);
  if (name === undefined) return false;
  if (TEST_MODULE.test(name)) return true;
  return itemsOf(bodyOf(item)).some(({ head }) => isInnerAttribute(head) && needsOf(head).test);
}

function productModuleName(item: Item): string | undefined {
  return isTest(item) ? undefined : moduleName(item);
}

function moduleName(item: Item): string | undefined {
  return item.text.endsWith("}") ? /\bmod\s+(\w+)\s*\{$/.exec(item.head)?.[1] : undefined;
}

function textOfTests(items: Item[]): string {
  return items
    .filter(isTest)
    .map(({ text }) => text.trim())
    .join("\n\n");
}

function join(items: Item[]): string {
  return items.map(({ text }) => text).join("");
}

function withBody(item: Item, body: string): Item {
  return { ...item, text: `${item.text.slice(0, item.bodyStart)}${body}}` };
}
