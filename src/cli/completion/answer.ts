import { ShellCompDirective } from "@bomb.sh/tab";
import type { Command } from "commander";
import { cursorIn } from "./cursor.js";
import { suggestionsAt } from "./suggestions.js";

/** Prints what the last of `words` could become, a line each, and then whether the shell may offer file names. */
export async function answerShell(words: string[], program: Command): Promise<void> {
  const suggestions = await suggestionsAt(cursorIn(words, program));
  const lines = suggestions.map(({ word, description }) => `${word}\t${description}\n`);
  const { ShellCompDirectiveNoFileComp, ShellCompDirectiveDefault } = ShellCompDirective;
  const directive = lines.length > 0 ? ShellCompDirectiveNoFileComp : ShellCompDirectiveDefault;
  process.stdout.write(`${lines.join("")}:${directive}\n`);
}
