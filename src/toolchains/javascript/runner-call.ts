import { quoted } from "../shell.js";
import { RUNNERS } from "./runners/index.js";
import type { JavaScriptRunner } from "./runners/runner.js";
import { ASSIGNMENT, assignment } from "./shell-words.js";

/** A command that starts a test runner, cut into three. */
export interface ScriptedCall {
  runner: JavaScriptRunner;
  /** Variables, and programs that wrap the runner. */
  before: string[];
  program: string[];
  /** The runner's arguments. */
  rest: string[];
}

/** These load variables that the tests need, and then start the rest of the command. */
const LOADERS = ["dotenv", "dotenvx", "env-cmd"];
/** A runner's name among their arguments starts nothing. */
const NOT_LAUNCHERS = ["echo", "eslint", "rimraf", "rm"];
const SEPARATORS = ["&&", "&", ";", ")"];

export function runnerCallIn(words: string[]): ScriptedCall | undefined {
  if (NOT_LAUNCHERS.includes(words[0] ?? "")) return undefined;
  for (const at of words.keys()) {
    for (const runner of RUNNERS) {
      const length = runner.recognise(words.slice(at));
      if (length === 0) continue;
      // Of subcommands, only `test` is needed. Others, such as `run` and `watch`, choose a mode that we set ourselves.
      const program = words.slice(at, at + length).filter((word, place) => place === 0 || word === "test");
      return { runner, before: words.slice(0, at), program, rest: words.slice(at + length) };
    }
  }
  return undefined;
}

/** Of the words before the runner: variables, a loader of variables, and a `node` that is given the runner's path. */
export function launcher(words: string[], program = ""): string[] {
  const variables = words.filter((word) => ASSIGNMENT.test(word)).map(assignment);
  const start = words.findIndex(
    (word) => LOADERS.includes(word) || (word === "node" && program.includes("/")),
  );
  const kept = start < 0 ? [] : words.slice(start).filter((word) => !ASSIGNMENT.test(word));
  return [...variables, ...kept.map((word) => quoted(word))];
}

/** The flags that we keep, with their values, and the files, folders and globs to run. */
export function splitArguments(
  words: string[],
  runner: JavaScriptRunner,
): { flags: string[]; targets: string[] } {
  const flags: string[] = [];
  const targets: string[] = [];
  // A script that stayed whole may go on with other commands.
  const end = words.findIndex((word) => SEPARATORS.includes(word));
  const rest = words.slice(0, end < 0 ? undefined : end).filter((word) => word !== "--");
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    if (!word.startsWith("-")) {
      targets.push(word);
      continue;
    }
    const takesValue = runner.valued.test(word) || /^(true|false|\d+)$/.test(rest[0] ?? "");
    const value = takesValue ? rest.splice(0, 1) : [];
    if (!runner.unwanted.test(word.replace(/=.*/s, ""))) flags.push(word, ...value);
  }
  return { flags, targets };
}
