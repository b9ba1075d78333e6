import type { Language } from "../toolchains/language.js";
import type { Part } from "./change.js";
import type { Declaration } from "./declarations.js";
import { dataLiterals } from "./expectations.js";
import { captured, identifiersIn } from "./source.js";
import { holds } from "./words.js";

const REACHED = /(?:(?<!\.)\.|::)(?<name>[\w$]+)/g;
const SET = /(?:^[ \t]*|[({,] ?)(?<name>[\w$]+)(?:: |=(?!=))/gm;

/** How the lines that a change adds to its tests use names. */
export class Usage {
  private readonly words: Set<string>;
  private readonly reached: Set<string>;
  private readonly assigned: Set<string>;
  private readonly locals: Set<string>;
  private readonly strings: Set<string>;
  private readonly stringText: string;
  /** The ends of dotted paths in strings, by which mocks name what they replace. */
  private readonly patched: Set<string>;

  constructor(
    tests: Part[],
    private readonly language: Language,
  ) {
    const own = tests.filter((test) => test.language === language);
    const code = own.flatMap(({ added }) => added.map((line) => line.code)).join("\n");
    this.words = identifiersIn(code);
    this.reached = new Set(captured(code, REACHED));
    this.assigned = new Set(captured(code, SET));
    this.locals = new Set(own.flatMap(({ locals }) => locals));
    this.strings = new Set(tests.flatMap(dataLiterals).map(({ text }) => text));
    this.stringText = [...this.strings].join("\n");
    this.patched = new Set(captured(this.stringText, /^(?:\w+\.){2,}(?<name>\w+)$/gm));
  }

  uses({ name, isMember, isPrivate }: Declaration): boolean {
    if (this.patched.has(name)) return true;
    if (isMember && this.stringText.includes(`"${name}":`)) return true;
    if (!isPrivate && /^.+[A-Z_]/.test(name) && this.quotes(name)) return true;
    if (!this.words.has(name)) return false;
    const asMember = this.reached.has(name) || this.sets(name);
    // A test that declares the name for itself is not using the fix's.
    if (this.locals.has(name)) return asMember && !this.language.syntax.hasLocalFields;
    return asMember || !isMember || /^[A-Z]/.test(name);
  }

  /** As a key of an object, or a keyword argument. */
  sets(name: string): boolean {
    return this.assigned.has(name);
  }

  /** As a whole string. */
  quotes(name: string): boolean {
    return this.strings.has(name);
  }

  /** Anywhere in a string. */
  mentions(name: string): boolean {
    return holds(this.stringText, name);
  }
}
