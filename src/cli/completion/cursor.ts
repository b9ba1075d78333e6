import type { Command, Option } from "commander";

/** Where the last word of an unfinished command line stands. */
export interface Cursor {
  typed: string;
  command: Command;
  /** The flag whose value it is. */
  option: Option | undefined;
  /** How many of the command's arguments come before it. */
  position: number;
  /** The values of the flags before it, by commander's name for each. */
  given: Map<string, string>;
}

/** Commander does not tell which subcommand runs when none is named. */
const DEFAULT_COMMANDS = ["compare", "list"];

export function cursorIn(words: string[], program: Command): Cursor {
  const given = new Map<string, string>();
  let command = program;
  let option: Option | undefined;
  let position = 0;
  for (const word of words.slice(0, -1)) {
    if (word.startsWith("-")) {
      option = optionsOf(command).find(
        ({ long, short, required }) => required && [long, short].includes(word),
      );
    } else if (option) {
      given.set(option.attributeName(), word);
      if (!option.variadic) option = undefined;
    } else {
      const subcommand = command.commands.find((known) => known.name() === word);
      if (subcommand) command = subcommand;
      else position++;
    }
  }
  return { typed: words.at(-1) ?? "", command, option, position, given };
}

/** Its own flags, those of the subcommand that it runs by default, and those of its parents. */
export function optionsOf(command: Command): Option[] {
  const help = command.createHelp();
  const byDefault = command.commands.find((known) => DEFAULT_COMMANDS.includes(known.name()));
  return [
    ...help.visibleOptions(command),
    ...(byDefault?.options ?? []),
    ...help.visibleGlobalOptions(command),
  ];
}
