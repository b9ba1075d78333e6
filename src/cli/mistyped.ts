import type { Command } from "commander";

/**
 * Suggests a name where commander would not: it takes an unknown command for an argument of the default one, and
 * reports a required flag as missing before it notices that it was misspelt.
 */
export async function refuseMistyped(program: Command): Promise<void> {
  const command = await commandNamed(program.args, program);
  const given = program.args.filter((word) => word.startsWith("--")).map((word) => word.replace(/=.*/s, ""));
  const lacksRequired = command.options.some(
    ({ mandatory, long = "" }) => mandatory && !given.includes(long),
  );
  if (!lacksRequired) return;
  const known = command
    .createHelp()
    .visibleOptions(command)
    .flatMap(({ long }) => long ?? []);
  const unknown = given.find((flag) => !known.includes(flag));
  if (unknown) await refuse("option", unknown, known);
}

/** The command that the leading words name. */
export async function commandNamed([word, ...rest]: string[], parent: Command): Promise<Command> {
  if (word === undefined || word.startsWith("-") || parent.commands.length === 0) return parent;
  const known = parent.createHelp().visibleCommands(parent);
  const command = known.find((each) => each.name() === word);
  if (command) return await commandNamed(rest, command);
  const names = known.map((each) => each.name());
  return await refuse("command", word, names);
}

async function refuse(kind: string, name: string, known: string[]): Promise<never> {
  const { unknownName } = await import("../domain/unknown-name.js");
  throw unknownName(kind, name, known);
}
