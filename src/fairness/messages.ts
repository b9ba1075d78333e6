import { extname } from "node:path/posix";
import type { Demand } from "../domain/fairness.js";
import type { ReadChange } from "./change.js";
import { type Expectations, expectationsOf, Texts } from "./expectations.js";
import { isProse, phrase, unescaped, WORD } from "./wording.js";
import { contentWords } from "./words.js";

/** Fewer words in a row may be shared by chance, unless they are a whole message. */
const FEWEST_WORDS = 3;
const LONGEST_PIECE = 500;
const PLACEHOLDER =
  /\{\{.{0,200}?\}\}|\{%.{0,200}?%\}|\$\{[^{}]*\}|\{[^{}\s]*\}|%(?:\(\w+\))?[-+#\d.]*[a-zA-Z]|\\[nrt]|\n/;
/** Tags, and the start of an entry in a catalogue of gettext. */
const MARKUP = /<\/?[a-z!][^<>]*>|^msg\S+ "/gi;
/** Where a formatter has cut one string into two. */
const STRING_JOINT = /["'`] ?[+\\]?\r?\n\s*(?:\+ ?)?f?["'`]/g;

/** The texts that the fix adds to one file. */
interface Output {
  path: string;
  texts: string[];
}

/** Wording that the fix brings in and the tests expect. */
export async function messageDemands(change: ReadChange): Promise<Demand[]> {
  const { fix, templates, tests, fixtures } = change;
  const expectations = expectationsOf(change);
  const replaced = earlierTexts([
    ...fix.map(({ before }) => before),
    ...[...templates, ...tests, ...fixtures].map(({ removed }) => removed.join("\n")),
  ]);
  const outputs: Output[] = [
    ...fix.map(({ path, literals }) => ({ path, texts: literals.map(({ text }) => text) })),
    ...templates.map(({ path, added }) => ({ path, texts: added.map((line) => line.replace(MARKUP, "\n")) })),
  ];
  const candidates = outputs
    .flatMap((output) => demandsOf(output, expectations))
    .filter((demand) => !isIn(replaced, demand));

  // Any repository says a single word somewhere, so for one of those the fix's own files have decided.
  const searched = candidates.filter((demand) => !demand.verbatim || isProse(demand.value));
  const extensions = [
    ...fix.flatMap(({ language }) => language.extensions),
    ...templates.map(({ path }) => extname(path).slice(1)),
  ];
  const wordings = searched.flatMap(({ words }) => words);
  const elsewhere = earlierTexts(await change.base.linesSaying(wordings, extensions));
  const known = new Set(searched.filter((demand) => isIn(elsewhere, demand)));
  return distinct(candidates.filter((demand) => !known.has(demand)));
}

function earlierTexts(sources: string[]): Texts {
  return new Texts(sources.map((source) => unescaped(source.replace(STRING_JOINT, ""))));
}

function isIn(texts: Texts, { words, verbatim }: Demand): boolean {
  return words.every((text) => (verbatim ? texts.verbatim.includes(text) : texts.say(text)));
}

/** Where the words themselves are new, their punctuation needs no flag of its own. */
function distinct(demands: Demand[]): Demand[] {
  const worded = demands.filter(({ verbatim }) => !verbatim);
  const chosen = worded.length > 0 ? worded : demands;
  return [...new Map(chosen.map((demand) => [phrase(demand.value), demand])).values()];
}

function demandsOf({ path, texts }: Output, expectations: Expectations): Demand[] {
  const demand = (text: string): Demand => ({
    kind: expectations.assertions.say(text) ? "message" : "snapshot",
    value: text.trim(),
    file: path,
    words: [text],
  });
  const pieces = texts.flatMap((text) => unescaped(text).split(PLACEHOLDER));
  return [...new Set(pieces.map((piece) => piece.slice(0, LONGEST_PIECE)))].flatMap((piece) => {
    const words = isProse(piece) ? sharedWords(piece, expectations.all) : snapshotWord(piece, expectations);
    const spelling = sharedSpelling(piece, expectations.all);
    return [
      ...(words === undefined ? [] : [demand(words)]),
      ...(spelling === undefined ? [] : [{ ...demand(spelling), verbatim: true }]),
    ];
  });
}

/** The longest run of a message's words that a test expects, as the message spells it. */
function sharedWords(message: string, expected: Texts): string | undefined {
  const words = [...message.matchAll(WORD)];
  let best: string | undefined;
  let longest = 1;
  for (const [from, first] of words.entries()) {
    for (const last of words.slice(from + longest)) {
      const text = message.slice(first.index, last.index + last[0].length);
      if (!expected.say(text)) break;
      const count = text.match(WORD)?.length ?? 0;
      const isWhole = count === words.length || expected.sayOnly(text);
      if (!isProse(text) || (count < FEWEST_WORDS && !isWhole)) continue;
      best = text;
      longest = count;
    }
  }
  return best;
}

/** A snapshot holds a program's whole output, so it pins even a single word that the fix chose. */
function snapshotWord(piece: string, { snapshots }: Expectations): string | undefined {
  const word = piece.trim();
  return /^\p{L}[\p{L}\p{N}_-]{3,}$/u.test(word) && snapshots.say(word) ? word : undefined;
}

/** A part of a sentence that a test has letter for letter, so that one new word or comma counts. */
function sharedSpelling(piece: string, expected: Texts): string | undefined {
  const isSentencePart = piece.includes(" ") && /\p{Ll}{2}/u.test(piece);
  if (!isSentencePart || contentWords(piece).size === 0) return undefined;
  if (expected.verbatim.includes(piece)) return piece;
  return expected.all.find((text) => piece.includes(text) && isProse(text));
}
