import { posix } from "node:path";
import { INSIDE } from "../../domain/inside.js";
import { LONGEST_VALUE } from "../documents.js";
import { pathFrom, type Shell, UNKNOWN } from "./shell.js";

export interface Rule {
  /** As written, since they may use functions that only make can work out. */
  prerequisites: string[];
  recipe: string[];
  /** Assignments for this target alone. */
  assignments: string[];
  source: string;
}

/** A condition that is open: whether its current branch counts, and whether any has so far. */
interface Branch {
  holds: boolean;
  held: boolean;
}

const ASSIGNMENT = /^(?:override\s+)?(export\s+)?([\w.]+)\s*(::?|[?+!])?=\s*(.*)$/;
const MOST_EXPANSIONS = 20_000;

/** The plain part of make's language: variables, conditions, includes and rules. Anything else comes out unknown. */
export class Makefile {
  readonly rules = new Map<string, Rule>();
  readonly exported = new Set<string>();
  isOneShell = false;
  private exportsAll = false;
  private readonly variables = new Map<string, string>();
  private readonly files = new Set<string>();
  private expansionsLeft = MOST_EXPANSIONS;

  /** `given` are the variables on the command line, which outrank the file's. */
  constructor(
    private readonly shell: Shell,
    private readonly given: Map<string, string>,
  ) {}

  async read(source: string): Promise<void> {
    if (this.files.has(source)) return;
    this.files.add(source);
    const lines = linesOf((await this.shell.tree.read(source)) ?? "");
    const branches: Branch[] = [];
    let current: Rule[] = [];
    for (const written of lines) {
      const line = written.replace(/(^|\s)#.*/, "").trim();
      const isRecipe = written.startsWith("\t") && current.length > 0;
      if (!isRecipe && this.branch(line, branches)) continue;
      if (branches.some(({ holds }) => !holds)) continue;
      if (isRecipe) addToRecipes(current, written.trim());
      else current = await this.statement(line, source);
    }
    if (this.exportsAll) for (const name of this.variables.keys()) this.exported.add(name);
  }

  /** False unless the line opens, continues or closes a condition. */
  private branch(line: string, open: Branch[]): boolean {
    const [, otherwise, keyword, test = ""] =
      /^(else\b\s*)?(?:(ifn?(?:eq|def)|endif)\b\s*(.*))?/.exec(line) ?? [];
    if (!otherwise && !keyword) return false;
    const held = Boolean((otherwise || keyword === "endif") && open.pop()?.held);
    const holds = !held && (keyword === undefined || this.holds(keyword, test));
    if (keyword !== "endif") open.push({ holds, held: held || holds });
    return true;
  }

  /** Returns the rules to which a recipe on the next lines belongs. */
  private async statement(line: string, source: string): Promise<Rule[]> {
    if (this.assign(line)) return [];
    const [, directive, names = ""] = /^[-s]?(include|export)\b(.*)/.exec(line) ?? [];
    if (line === "export" || line.startsWith(".EXPORT_ALL_VARIABLES")) this.exportsAll = true;
    if (line.startsWith(".ONESHELL")) this.isOneShell = true;
    for (const name of this.words(names)) {
      if (directive === "export") this.exported.add(name);
      else await this.read(pathFrom(this.shell.cwd, name));
    }
    const [, targets = "", rest = "", recipe] =
      (!directive && /^([^:]+)::?([^;]*)(?:;(.*))?/.exec(line)) || [];
    return this.words(targets).map((target) => {
      const rule = this.rules.get(target) ?? { prerequisites: [], recipe: [], assignments: [], source };
      this.rules.set(target, rule);
      (ASSIGNMENT.test(rest.trim()) ? rule.assignments : rule.prerequisites).push(
        rest.replace("|", " ").trim(),
      );
      if (recipe) addToRecipes([rule], recipe.trim());
      return rule;
    });
  }

  assign(line: string): boolean {
    const [, isExported, name, operator = "", text = ""] = ASSIGNMENT.exec(line) ?? [];
    if (name === undefined) return false;
    if (isExported) this.exported.add(name);
    const earlier = this.written(name);
    if (operator === "?" && earlier !== undefined) return true;
    const value = { "+": `${earlier ?? ""} ${text}`.trim(), "!": `$(shell ${text})` }[operator] ?? text;
    this.variables.set(name, operator.startsWith(":") ? this.expand(value).replaceAll("$", "$$$$") : value);
    return true;
  }

  private written(name: string): string | undefined {
    const builtIn = { MAKE: "make", RM: "rm -f", CURDIR: posix.join(INSIDE.workspace, this.shell.cwd) };
    return (
      this.given.get(name) ??
      this.variables.get(name) ??
      this.shell.variables.get(name)?.value ??
      new Map(Object.entries({ ...builtIn, PWD: builtIn.CURDIR, PATH: "$$PATH", HOME: "$$HOME" })).get(name)
    );
  }

  private holds(keyword: string, test: string): boolean {
    const sides = test.replace(/^\(|\)$/g, "").split(/,(?![^(]*\))|["']\s+["']/);
    const [left = "", right = ""] = sides.map((side) => this.expand(side).replace(/["']/g, "").trim());
    // The only command that conditions often ask is `uname`.
    const isMet = keyword.endsWith("def")
      ? Boolean(this.written(left))
      : left.replace(/\$\(uname.*\)/, "Linux") === right;
    return isMet !== keyword.startsWith("ifn");
  }

  words(text: string): string[] {
    return this.expand(text).split(/\s+/).filter(Boolean);
  }

  /** Shell text. `automatic` holds `$@` and its kin. */
  expand(text: string, automatic: Record<string, string> = {}, open: string[] = []): string {
    let result = "";
    for (let at = 0; at < text.length && result.length < LONGEST_VALUE; at++) {
      if (text[at] !== "$") {
        result += text[at];
        continue;
      }
      const end = closingOf(text, at + 1);
      const name = end > at + 1 ? text.slice(at + 2, end) : (text[end] ?? "");
      result += name === "$" ? "$" : this.reference(name, automatic, open);
      at = end;
    }
    return result;
  }

  private reference(name: string, automatic: Record<string, string>, open: string[]): string {
    if (this.expansionsLeft-- <= 0 || open.includes(name) || open.length > 30) return UNKNOWN;
    const inner = (text: string): string => this.expand(text, automatic, [...open, name]);
    if (/^shell\s/.test(name)) return `$(${inner(name.slice("shell ".length))})`;
    if (/^if\s/.test(name)) return branchOf(argumentsOf(name.slice("if ".length)), inner);
    const [, item, list = "", body = ""] = /^foreach\s+(\w+),([^,]*),(.*)/.exec(name) ?? [];
    const withItem = (word: string): string =>
      this.expand(body, { ...automatic, [item ?? ""]: word }, [...open, name]);
    if (item) return (inner(list).match(/\S+/g) ?? []).map(withItem).join(" ");
    if (Object.hasOwn(automatic, name)) return automatic[name] ?? "";
    return /^[\w.]+$/.test(name) ? inner(this.written(name) ?? "") : UNKNOWN;
  }
}

/** Where the reference that starts at `start`, just after a `$`, ends. */
function closingOf(text: string, start: number): number {
  const opening = text[start];
  if (opening !== "(" && opening !== "{") return start;
  let depth = 0;
  for (let at = start; at < text.length; at++) {
    if (text[at] === opening) depth++;
    if (text[at] === (opening === "(" ? ")" : "}") && --depth === 0) return at;
  }
  return text.length;
}

/** `$(if test,then,otherwise)`, which is unknown where the test would have to be run. */
function branchOf([test = "", then = "", ...otherwise]: string[], expand: (text: string) => string): string {
  const value = expand(test).trim();
  if (value.includes(UNKNOWN) || value.includes("$(")) return UNKNOWN;
  return expand(value === "" ? otherwise.join(",") : then);
}

/** A function's arguments: its text, cut at the commas that no reference holds. */
function argumentsOf(text: string): string[] {
  const found: string[] = [];
  let start = 0;
  for (let at = 0; at < text.length; at++) {
    if (text[at] === "$") at = closingOf(text, at + 1);
    else if (text[at] === ",") {
      found.push(text.slice(start, at));
      start = at + 1;
    }
  }
  return [...found, text.slice(start)];
}

/** Continued lines are joined. Comments, empty lines and the definitions of macros are left out. */
function linesOf(text: string): string[] {
  return text
    .replace(/\\\r?\n\s*/g, " ")
    .replace(/^define\s[\s\S]*?^endef/gm, "")
    .split(/\r?\n/)
    .filter((line) => !/^\s*(#|$)/.test(line));
}

function addToRecipes(rules: Rule[], line: string): void {
  for (const rule of rules) rule.recipe.push(line);
}
