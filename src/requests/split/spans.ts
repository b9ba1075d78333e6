import { type Block, blocksOf } from "./blocks.js";
import { isListItem } from "./code-lines.js";
import { type Heading, headingOf, isEmptyAnswer, labelledSection, type Section } from "./headings.js";

/** The smallest piece that gets a label: a sentence, or a whole block of code. */
export interface Span {
  kind: "prose" | "code";
  start: number;
  end: number;
  text: string;
  section: Section;
  /** The heading above it, in lower case. */
  heading: string | undefined;
}

/** Everything that the author wrote, in order. A template's headings, comments and checklists are left out. */
export function spansOf(request: string): Span[] {
  const blocks = blocksOf(request).filter((block) => block.kind !== "boilerplate");
  const textOf = (block: Block | undefined): string => (block ? request.slice(block.start, block.end) : "");
  const spans: Span[] = [];
  let heading: Heading | undefined;
  let labelled: Section | undefined;
  const add = (kind: Span["kind"], start: number, end: number): void => {
    const text = request.slice(start, end);
    const before = spans.at(-1);
    // A label holds to the end of its line.
    if (!before || /[\r\n]/.test(request.slice(before.end, start)))
      labelled = kind === "prose" && before ? labelledSection(text) : undefined;
    const section = labelled ?? heading?.section ?? "open";
    spans.push({ kind, start, end, text, section, heading: heading?.words });
  };
  blocks.forEach((block, at) => {
    if (block.kind === "heading") {
      const next = headingOf(textOf(block));
      if (!isSubheading(next, heading)) heading = next;
      if (saysSomething(next, blocks[at + 1], textOf(blocks[at + 1]))) add("prose", block.start, block.end);
    } else if (block.kind === "code") add("code", block.start, block.end);
    else if (!isFormFilling(textOf(block), heading, blocks[at - 1])) {
      for (const [start, end] of sentencesOf(textOf(block), at === 0))
        add("prose", block.start + start, block.start + end);
    }
  });
  return spans;
}

/** "On Linux" under "Expected behaviour" is still about what is expected. */
function isSubheading(next: Heading | undefined, above: Heading | undefined): boolean {
  return next?.template === false && above !== undefined && above.level > 1 && next.level > above.level;
}

/** "3.10" means nothing without "Python version" above it. */
function saysSomething(heading: Heading | undefined, answer: Block | undefined, text: string): boolean {
  if (!heading?.template) return true;
  const generic = /^(environment|versions?|system)\b/.test(heading.words);
  return heading.section === "E" && !generic && answer?.kind === "prose" && !isEmptyAnswer(text, heading);
}

function isFormFilling(text: string, heading: Heading | undefined, before: Block | undefined): boolean {
  if (heading?.section === "checklist")
    return text.split("\n").every((line) => /^\s*[-*] \[[ xX]\]/.test(line));
  return before?.kind === "heading" && heading?.template === true && isEmptyAnswer(text, heading);
}

const ABBREVIATION = /\b(e\.g|i\.e|etc|vs|cf|eg|ie|approx)\.$|(^|\n)\s*\d+\.$/i;
/** Where one sentence turns from what happens to what should. */
const TURN =
  /^((but|and|when|while|whereas|although|though|where|so) )?((it|they|this|that|we|i) (really )?(should|must|ought|would expect|expect(ed)?\b)|should\b(?<!(but|and|when|while|whereas|although|though|where|so) should)|expected\b(?! ['"`]))/i;

/** Where one sentence turns from what is wanted to why. */
export const GIVES_REASON = /^(because|so that|so (I|i|we|users?|they|people) (can|could|do)|in order to)\b/;

function sentencesOf(paragraph: string, opening: boolean): [number, number][] {
  const masked = paragraph.replace(/(?<!`)(`+)[^`\n]+\1/g, (code) => "X".repeat(code.length));
  const sentences: [number, number][] = [];
  let start = masked.search(/\S/);
  let lineStart = 0;
  for (const gap of masked.matchAll(/\s+/g)) {
    const next = gap.index + gap[0].length;
    if (gap.index < start || next === masked.length) continue;
    const before = masked.slice(Math.max(start, gap.index - 12), gap.index);
    const after = masked.slice(next, next + 40);
    const newLine = gap[0].includes("\n");
    const title = opening && lineStart === 0;
    if (
      endsSentence(before, after) ||
      contrasts(masked.slice(Math.max(start, gap.index - 80), gap.index), after) ||
      (newLine && (title || endsLine(before, after, gap.index - lineStart)))
    ) {
      sentences.push([start, gap.index]);
      start = next;
    }
    if (newLine) lineStart = next;
  }
  return [...sentences, [start, masked.trimEnd().length]];
}

function endsSentence(before: string, after: string): boolean {
  if (/[^.][.!?][)"']?$/.test(before)) return !ABBREVIATION.test(before);
  if (GIVES_REASON.test(after)) return true;
  return TURN.test(after) && (/[,;–—]$| -$/.test(before) || /^(but|when|whereas|while) /.test(after));
}

/** "It returns 0 instead of 1" says what should happen in its last words. */
function contrasts(before: string, after: string): boolean {
  return (
    /^(instead of|rather than) /.test(after) &&
    /\b(return|give|produce|raise|throw|print|show|render|generate|yield|get|got|compute|output|result|set to|end up)(s|e?d)?\b/i.test(
      before,
    )
  );
}

/** A line that stops near a text editor's margin was wrapped, and its sentence goes on. */
function endsLine(before: string, after: string, length: number): boolean {
  const wrapped = length >= 50 && length <= 100 && !before.endsWith(":") && /^[a-zX(]/.test(after);
  return isListItem(after) || labelledSection(after) !== undefined || !wrapped;
}
