import type { Part, ReadChange } from "./change.js";
import type { Literal } from "./source.js";
import { phrase, unescaped } from "./wording.js";

/** What leads up to a string that only describes a test, or its failure. */
const DESCRIPTION = new RegExp(
  [
    /(?<![\w.])(t\.|Deno\.)?(it|test|describe|context|specify|suite|DisplayName|fail|todo)(\.\w+)*(\(.*\))?\($/,
    /\b([tb]|T\(\)|s|suite)\.(Run|Errorf?|Fatalf?|Logf?|Skipf?)\($/,
    /\b(name|desc|description|title|id|reason) ?[:=] ?$/,
    /\bassert(True|False|Null|NotNull|WithMessage)\($/,
    /\b(require\(|import\(?|from)$/,
  ]
    .map(({ source }) => source)
    .join("|"),
);
const INLINE_SNAPSHOT = /(InlineSnapshot|\bsnapshot|\b(expect|str)!)[([]*$|@r?$/;
const SNAPSHOT_FILE =
  /\.(snap|golden|ambr|stderr|stdout|trycmd|expected|approved\.\w+)$|(^|\/)(__snapshots__|([\w-]+-)?snapshots|golden|expected)\//;

/** The strings that a change adds to a test, without titles and failure messages. */
export function dataLiterals({ literals }: Part): Literal[] {
  return literals.filter(({ lead }) => !DESCRIPTION.test(lead.trimEnd()));
}

/** Texts that are searched as one, both word by word and as they are spelled. */
export class Texts {
  readonly verbatim: string;
  private readonly words: string;
  private readonly phrases: Set<string>;

  constructor(readonly all: string[]) {
    this.verbatim = all.join("\0");
    this.phrases = new Set(all.map(phrase));
    this.words = [...this.phrases].join("\0");
  }

  /** Whether one of them has the text's words in a row. */
  say(text: string): boolean {
    return this.words.includes(phrase(text));
  }

  /** Whether one of them has the text's words and no others. */
  sayOnly(text: string): boolean {
    return this.phrases.has(phrase(text));
  }
}

/** The text that the changed tests may compare an output with. */
export interface Expectations {
  all: Texts;
  snapshots: Texts;
  /** All but the snapshots. */
  assertions: Texts;
}

export function expectationsOf({ tests, fixtures }: ReadChange): Expectations {
  const found = [
    ...tests.flatMap((test) =>
      dataLiterals(test).map(({ text, lead }) => ({
        text: unescaped(text),
        inSnapshot: SNAPSHOT_FILE.test(test.path) || INLINE_SNAPSHOT.test(lead.trimEnd()),
      })),
    ),
    ...fixtures.map(({ path, added }) => ({
      text: unescaped(added.join("\n")),
      inSnapshot: SNAPSHOT_FILE.test(path),
    })),
  ];
  const textsOf = (some: typeof found): Texts => new Texts(some.map(({ text }) => text));
  return {
    all: textsOf(found),
    snapshots: textsOf(found.filter(({ inSnapshot }) => inSnapshot)),
    assertions: textsOf(found.filter(({ inSnapshot }) => !inSnapshot)),
  };
}
