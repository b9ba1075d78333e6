import { parse } from "shell-quote";
import { quoted } from "../shell.js";

export const ASSIGNMENT = /^[A-Za-z_]\w*=/;

/** `NAME=value` as shell text. */
export function assignment(word: string): string {
  const split = word.indexOf("=") + 1;
  return word.slice(0, split) + quoted(word.slice(split));
}

/** Splits at `&&` and `;`. A script with groups, loops or exports stays whole, since its parts need each other. */
export function commandsIn(script: string): string[] {
  const pieces = script.match(/"(?:\\.|[^"\\])*"|'[^']*'|(?<!=)\$\([^()]*\)|\\.|&&|./gs) ?? [];
  if (pieces.some((piece) => "()`".includes(piece)) || /(^|[;&]\s*)(if|for|while|export|set)\s/.test(script))
    return [script];
  const commands = [""];
  for (const piece of pieces) {
    if (piece === "&&" || piece === ";") commands.push("");
    else commands[commands.length - 1] += piece;
  }
  return commands.map((command) => command.trim()).filter((command) => command !== "");
}

/** The words up to the first pipe or redirection. Variables are unset, as they are in the sandbox. */
export function wordsOf(command: string): string[] {
  const words: string[] = [];
  const withDefaults = withoutSubstitutions(command).replace(/\$\{\w+:?-([^}]*)\}/g, "$1");
  const withoutVariables = withDefaults.replace(/\$\{[^}]*\}?/g, "");
  // The 2 of `2>&1` is no word.
  for (const entry of parse(withoutVariables.replace(/\d(?=>)/g, ""))) {
    if (typeof entry === "string") words.push(entry);
    else if ("pattern" in entry) words.push(entry.pattern);
    else if ("comment" in entry || ["|", "||", ">", ">>", ">&"].includes(entry.op)) break;
    else words.push(entry.op);
  }
  return words.filter((word) => word !== "");
}

/** Writes out the two usual substitutions, a program's path and a search for tests, and drops any other. */
function withoutSubstitutions(command: string): string {
  return command
    .replace(/`([^`]*)`/g, "$$($1)")
    .replace(/\$\((?:npm|pnpm|yarn) bin ?([\w-]*)\)\/?/g, "node_modules/.bin/$1")
    .replace(/\$\(find ([\w./-]+) (?:-type f )?-name (['"]?)([\w.*-]+)\2[^()]*\)/g, "$1/**/$3")
    .replace(/\$\([^()]*\)/g, "");
}
