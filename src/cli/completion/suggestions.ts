import { ShellCompDirective } from "@bomb.sh/tab";
import type { Argument, Command, Option } from "commander";
import { type Cursor, cursorIn, optionsOf } from "./cursor.js";
import type { NameKind, Suggestion } from "./known-names.js";

/** Their `--agent` chooses among stored trials, and starts nothing. */
const ON_STORED_TRIALS = ["report", "export", "show"];

/** Names come from the repository, and a shell would act on anything else in them. */
const PLAIN_WORD = /^[\p{L}\p{N}_@+:./-]+$/u;

async function suggestionsAt(cursor: Cursor): Promise<Suggestion[]> {
  const candidates = await candidatesAt(cursor);
  return candidates
    .filter(({ word }) => word.startsWith(cursor.typed) && PLAIN_WORD.test(word))
    .map(({ word, description }) => ({ word, description: description.replace(/\p{Cc}/gu, " ") }));
}

async function candidatesAt(cursor: Cursor): Promise<Suggestion[]> {
  const { typed, command, option, position } = cursor;
  if (typed.startsWith("-")) {
    return optionsOf(command).map(({ long, short = "", description }) => ({
      word: long ?? short,
      description,
    }));
  }
  if (option) return valuesOf(option, kindOfValue(option, command), cursor);
  if (command.commands.length > 0) {
    return command.commands.map((known) => ({ word: known.name(), description: known.description() }));
  }
  const last = command.registeredArguments.at(-1);
  const argument = command.registeredArguments[position] ?? (last?.variadic ? last : undefined);
  return argument ? valuesOf(argument, kindOfArgument(argument), cursor) : [];
}

function kindOfValue({ long, flags }: Option, command: Command): NameKind | undefined {
  if (long === "--task") return "task";
  if (long === "--baseline") return "tried agent";
  if (long === "--candidate") return "agent";
  if (long === "--agent") return ON_STORED_TRIALS.includes(command.name()) ? "tried agent" : "agent";
  return flags.includes("<variant") ? "variant" : undefined;
}

function kindOfArgument(argument: Argument): NameKind | undefined {
  const name = argument.name();
  return name === "task" || name === "format" ? name : undefined;
}

async function valuesOf(
  { argChoices = [] }: Option | Argument,
  kind: NameKind | undefined,
  { given }: Cursor,
): Promise<Suggestion[]> {
  if (kind === undefined) return argChoices.map((word) => ({ word, description: "" }));
  const { knownNames } = await import("./known-names.js");
  // A key press is no time to hear that this is no repository, or that a setting is wrong.
  return knownNames(kind, { directory: given.get("C"), config: given.get("config") }).catch(() => []);
}

/** Prints what the last of `words` could become, a line each, and then whether the shell may offer file names. */
export async function answerShell(words: string[], program: Command): Promise<void> {
  const suggestions = await suggestionsAt(cursorIn(words, program));
  const lines = suggestions.map(({ word, description }) => `${word}\t${description}\n`);
  const { ShellCompDirectiveNoFileComp, ShellCompDirectiveDefault } = ShellCompDirective;
  const directive = lines.length > 0 ? ShellCompDirectiveNoFileComp : ShellCompDirectiveDefault;
  process.stdout.write(`${lines.join("")}:${directive}\n`);
}
