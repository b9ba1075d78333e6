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
  "Every [command](#commands), flag and [setting](#repository-settings). `mergerate help COMMAND` adds examples, and [Configuration](configuration.md) says where settings go.",
  "## Commands",
  "Every command takes these:",
  ...flagsOf(program, "commands"),
  ...commandsUnder(program, []),
  "## Repository settings",
  "These go in `mergerate.yaml`, or in your own file. A key's default stands in brackets.",
  table(header, shared),
  "## Your own settings",
  "These go only in `~/.config/mergerate/config.yaml`, or in a file outside the repository that `--config` names.",
  table(header, own),
];
console.log(page.join("\n\n"));
