// Prints docs/reference.md from the commands' own help and the settings' own schema. `npm run reference` saves it.
import type { Command } from "commander";
import { createProgram } from "../src/cli/program.js";
import { jsonSchema } from "../src/config/json-schema.js";

interface Schema {
  type?: string | string[];
  description?: string;
  default?: unknown;
  enum?: unknown[];
  const?: unknown;
  anyOf?: Schema[];
  items?: Schema;
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
}

function table(header: string[], rows: string[][]): string {
  const line = (cells: string[]) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return [line(header), `|${"---|".repeat(header.length)}`, ...rows.map(line)].join("\n");
}

/** By a flag with its meaning, the first command that has it. */
const explainedAt = new Map<string, string>();

/** A flag that an earlier command has in the same sense is only named. */
function flagsOf(command: Command, name: string): string[] {
  const help = command.createHelp();
  const items = help
    .visibleArguments(command)
    .filter(({ description }) => description)
    .map((word) => `- \`${word.name()}\`: ${help.argumentDescription(word)}`);
  const repeated = new Map<string, string[]>();
  for (const option of command.options.filter(({ hidden }) => !hidden)) {
    const item = `- \`${option.flags}\`: ${help.optionDescription(option)}`;
    const earlier = explainedAt.get(item);
    if (earlier) repeated.set(earlier, [...(repeated.get(earlier) ?? []), `\`${option.long}\``]);
    else {
      explainedAt.set(item, name);
      items.push(item);
    }
  }
  for (const [earlier, flags] of repeated)
    items.push(`- ${flags.join(", ")}: as for [\`${earlier}\`](#${earlier.replaceAll(" ", "-")})`);
  return items.length === 0 ? [] : [items.join("\n")];
}

function commandsUnder(parent: Command, path: string[]): string[] {
  return parent.commands.flatMap((command) => {
    const words = [...path, command.name()];
    const usage = command.usage().replace("[options]", "").trim();
    return [
      `### ${words.join(" ")}`,
      `\`${["mergerate", ...words, usage].join(" ").trim()}\`: ${command.description()}.`,
      ...flagsOf(command, words.join(" ")),
      ...commandsUnder(command, words),
    ];
  });
}

function kindOf(schema: Schema): string {
  if (schema.anyOf) return [...new Set(schema.anyOf.map(kindOf))].join(" or ");
  const choices = schema.enum ?? (schema.const === undefined ? undefined : [schema.const]);
  if (choices) return choices.map((choice) => `\`${choice}\``).join(", ");
  const names: Record<string, string> = { string: "text", array: "list", object: "map" };
  return [schema.type ?? []]
    .flat()
    .map((type) => names[type] ?? type)
    .join(" or ");
}

function defaultOf(schema: Schema): string {
  return schema.default === undefined || typeof schema.default === "object" ? "" : `\`${schema.default}\``;
}

/** The keys inside a setting, or inside each of its entries. */
function keysIn(schema: Schema): string[] {
  const inner = [schema.additionalProperties, schema.items, ...(schema.anyOf ?? [])];
  return [
    ...Object.entries(schema.properties ?? {}).map(([key, value]) =>
      defaultOf(value) ? `\`${key}\` (${value.default})` : `\`${key}\``,
    ),
    ...inner.flatMap((form) => (typeof form === "object" ? keysIn(form) : [])),
  ];
}

function settingsIn(schema: Schema): string[][] {
  return Object.entries(schema.properties ?? {}).map(([name, setting]) => {
    const keys = [...new Set(keysIn(setting))];
    const meaning = `${setting.description}${keys.length > 0 ? ` Keys: ${keys.join(", ")}.` : ""}`;
    return [`\`${name}\``, kindOf(setting), defaultOf(setting), meaning];
  });
}

const program = createProgram();
const shared = settingsIn(jsonSchema("repository") as Schema);
const own = settingsIn(jsonSchema("own") as Schema).filter(([name]) => !shared.some(([key]) => key === name));
const header = ["Setting", "Takes", "Default", "Meaning"];

const page = [
  "<!-- Written by `npm run reference`. Change the commands' help or the settings' schema, and not this file. -->",
  "# Reference",
  "This page lists every [command](#commands), flag and [setting](#settings). `mergerate help COMMAND` adds examples.",
  "## Commands",
  "A command exits with 0 when it did its job, 2 when its input is unusable, and 1 on any other failure. `gate` also uses 3 and 4, and `update` uses 5. Progress and errors go to standard error.",
  "Every command takes these:",
  ...flagsOf(program, "commands"),
  ...commandsUnder(program, []),
  "## Settings",
  "No setting is needed. A team's go in `mergerate.yaml`, in the repository's root. Your own go in `~/.config/mergerate/config.yaml`, or under `XDG_CONFIG_HOME` if that is set. The repository's file wins, and maps such as `agents` are merged. No `.env` file is loaded.",
  "To have an editor check the file, save the output of `mergerate schema`, and make the file's first line `# yaml-language-server: $schema=FILE`.",
  "### Repository settings",
  "These may go in either file. A key's default stands in brackets.",
  table(header, shared),
  "### Your own settings",
  "Anyone who can commit can write `mergerate.yaml`, so these go only in your own file, or in one outside the repository that `--config` names.",
  table(header, own),
  "## The library",
  "Each command is a function of the package, and returns what `--json` prints. It takes the command's options, and also `directory`, `config`, `env`, `signal`, `onEvent` for progress, and `approve`, without which nothing is spent. `readResults` and `analyse` work on results from anywhere. [examples/](../examples) has three short programs.",
];
console.log(page.join("\n\n"));
