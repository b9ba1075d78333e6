import { parse, type Tags } from "yaml";
import { isRecord } from "../domain/is-record.js";
import type { StatedVariable } from "../domain/stated.js";
import type { Table } from "../toolchains/toml.js";

/** Empty for an absent or broken file, which states nothing. */
export function yamlTable(text: string | undefined, customTags: Tags = []): Table {
  try {
    const value: unknown = parse(text ?? "", {
      merge: true,
      uniqueKeys: false,
      logLevel: "error",
      maxAliasCount: 2000,
      customTags,
    });
    return isRecord(value) ? value : {};
  } catch {
    return {};
  }
}

/** A scalar as text, and nothing for anything else. */
export function textOf(value: unknown): string {
  return ["string", "number", "boolean"].includes(typeof value) ? String(value) : "";
}

/** These formats take one item wherever they take a list. */
export function listOf(value: unknown): unknown[] {
  return [value ?? []].flat(10);
}

export function variablesIn(table: Table, source: string): StatedVariable[] {
  return Object.entries(table).map(([name, value]) => ({ name, value: textOf(value), source }));
}

export function valuesOf(variables: StatedVariable[]): Record<string, string> {
  return Object.fromEntries(variables.map(({ name, value }) => [name, value]));
}

/** Tables are merged at every depth. Anything else in `over` replaces what `under` has. */
export function merged(under: Table, over: Table): Table {
  const entries = Object.entries(over).map(([key, value]) => {
    const earlier = under[key];
    return [key, isRecord(earlier) && isRecord(value) ? merged(earlier, value) : value];
  });
  return { ...under, ...Object.fromEntries(entries) };
}

/** No variable of a real project is as long, and a few that name each other could fill the memory. */
export const LONGEST_VALUE = 20_000;

/** Writes out `$NAME`, `${NAME}` and `${NAME:-default}`, as compose, GitLab and .env files do. */
export function interpolated(text: string, values: Record<string, string>): string {
  return text
    .replace(
      /\$(?:(\$)|([A-Za-z_]\w*)|\{(\w+)(?::?([-?])([^}]*))?\})/g,
      (_all, dollar?: string, bare?: string, braced?: string, operator?: string, fallback = "") => {
        const name = bare ?? braced ?? "";
        return (
          dollar ?? ((Object.hasOwn(values, name) && values[name]) || (operator === "-" ? fallback : ""))
        );
      },
    )
    .slice(0, LONGEST_VALUE);
}

/** Each value with the others, and those of `outer`, written into it. */
export function withReferences(
  variables: StatedVariable[],
  outer: Record<string, string> = {},
): StatedVariable[] {
  const values = { ...outer, ...valuesOf(variables) };
  return variables.map((variable) => {
    const value = interpolated(variable.value, { ...values, [variable.name]: outer[variable.name] ?? "" });
    values[variable.name] = value;
    return { ...variable, value };
  });
}
