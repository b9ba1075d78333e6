import { posix } from "node:path";
import type { CommandExpansionPart, ParameterExpansionPart, Word, WordPart } from "unbash";
import { INSIDE } from "../../domain/inside.js";
import type { StatedService, StatedVariable } from "../../domain/stated.js";
import type { Snapshot } from "../../git/snapshot.js";
import { LONGEST_VALUE } from "../documents.js";
import type { Purpose } from "./purposes.js";

/** Stands in a word for what only running the script would tell. */
export const UNKNOWN = "\ufffc";

export interface Variable extends StatedVariable {
  isExported: boolean;
  /** The shell text that works the value out, where it holds something unknown. */
  text?: string | undefined;
}

/** What we know of a shell at some point of a script. Nothing is ever run to find out. */
export interface Shell {
  tree: Snapshot;
  /** The file that holds the script. */
  source: string;
  /** Relative to the root of the tree. */
  cwd: string;
  variables: Map<string, Variable>;
  /** `$0`, `$1` and so on. */
  args: string[];
  /** The text of each function's body. */
  functions: Map<string, string>;
  /** The names of the steps, targets and scripts that led here. */
  callers: string[];
  /** What all the shells of one job share. */
  job: {
    /** What steps leave to later ones, through `$GITHUB_ENV`. */
    variables: StatedVariable[];
    services: StatedService[];
    /** Whether it leaves a program running in the background. */
    leavesProcesses: boolean;
    allowance: Allowance;
  };
}

/** What may still be read, since scripts can call each other without end. */
export interface Allowance {
  commands: number;
}

/** A command that a job comes to in the end, once its scripts and targets are written out. */
export interface Call extends Pick<Shell, "source" | "cwd" | "variables" | "callers"> {
  purpose: Purpose;
  /** Empty for a compound command, such as a loop. */
  words: string[];
  /** Shell text, without the variables. */
  text: string;
}

/** A script that a command runs, and the shell in which it does. */
export interface Inner {
  text: string;
  shell: Shell;
}

/** Finds the scripts behind a command such as `make test`. Undefined if the command is not of its kind. */
export type Opener = (words: string[], shell: Shell) => Promise<Inner[] | undefined>;

/** A shell whose changes of folder and variables do not reach the one that started it. */
export function subshell(shell: Shell, changes: Partial<Shell> = {}): Shell {
  return { ...shell, variables: new Map(shell.variables), functions: new Map(shell.functions), ...changes };
}

export function exportAll(variables: StatedVariable[], shell: Shell): void {
  for (const variable of variables) shell.variables.set(variable.name, { ...variable, isExported: true });
}

/** The path from the root of the tree. One that leaves the tree starts with `..`. */
export function pathFrom(cwd: string, path: string): string {
  return posix.relative(INSIDE.workspace, posix.resolve(INSIDE.workspace, cwd, path)) || ".";
}

/** The words that the shell makes of one, with globs left as they are. */
export function fieldsOf(word: Word, shell: Shell): string[] {
  if (/^"?\$(@|\{@(:?-[^}]*)?\})"?$/.test(word.text) && (shell.args.length > 1 || !word.text.includes("-")))
    return shell.args.slice(1);
  const value = expanded(word, shell);
  const isSplit = word.text.includes("$") && !/["']/.test(word.text);
  return isSplit ? value.split(/\s+/).filter(Boolean) : [value];
}

export function expanded(word: Word, shell: Shell): string {
  return (word.parts?.map((part) => partValue(part, shell)).join("") ?? word.value).slice(0, LONGEST_VALUE);
}

function partValue(part: WordPart, shell: Shell): string {
  switch (part.type) {
    case "DoubleQuoted":
    case "LocaleString":
      return part.parts.map((inner) => partValue(inner, shell)).join("");
    case "SimpleExpansion":
      return parameter(part.text.slice(1), shell);
    case "ParameterExpansion":
      return bracedValue(part, shell);
    case "CommandExpansion":
      return printedPath(part, shell) ?? UNKNOWN;
    case "ArithmeticExpansion":
    case "ProcessSubstitution":
      return UNKNOWN;
    default:
      return "value" in part ? part.value : part.text;
  }
}

function bracedValue({ parameter: name, prefix, operation }: ParameterExpansionPart, shell: Shell): string {
  const value = prefix ? UNKNOWN : parameter(name, shell);
  if (!operation) return value;
  if (operation.type === "Remove" && operation.operand.text === "/*") return posix.dirname(value);
  if (operation.type !== "Default") return UNKNOWN;
  if (operation.operator.endsWith("+")) return value && expanded(operation.operand, shell);
  return value || (operation.operator.endsWith("?") ? "" : expanded(operation.operand, shell));
}

function parameter(name: string, shell: Shell): string {
  if (/^\d+$/.test(name)) return shell.args[Number(name)] ?? "";
  if (name === "BASH_SOURCE") return shell.args[0] ?? "";
  if (name === "@" || name === "*") return shell.args.slice(1).join(" ");
  if (name === "#") return String(Math.max(0, shell.args.length - 1));
  if (name === "PWD") return posix.join(INSIDE.workspace, shell.cwd);
  return shell.variables.get(name)?.value ?? (/^(HOME|PATH|USER|RANDOM|\W)$/.test(name) ? UNKNOWN : "");
}

/** Scripts find their own folder in a few ways, all made of `dirname`, `cd`, `pwd` and the like. */
function printedPath({ script }: CommandExpansionPart, outer: Shell): string | undefined {
  const commands = (script?.commands ?? []).flatMap(({ command }) =>
    command.type === "AndOr" ? command.commands : [command],
  );
  let { cwd } = outer;
  for (const command of commands) {
    if (command.type !== "Command") return undefined;
    const last = command.args.at(-1);
    const path = last?.type === "Word" ? expanded(last, { ...outer, cwd }) : "";
    if (command.name?.value !== "cd") return pathPrintedBy(command.name?.value, path, cwd);
    cwd = pathFrom(cwd, path);
  }
  return undefined;
}

function pathPrintedBy(program: string | undefined, path: string, cwd: string): string | undefined {
  if (program === "pwd") return posix.join(INSIDE.workspace, cwd);
  if (program === "dirname") return posix.dirname(path);
  if (program === "realpath" || program === "readlink") return posix.resolve(INSIDE.workspace, cwd, path);
  return path === "--show-toplevel" ? INSIDE.workspace : undefined;
}
