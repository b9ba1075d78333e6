import { inspect } from "node:util";
import type { z } from "zod";
import { InputError } from "../domain/errors.js";
import { unknownName } from "../domain/unknown-name.js";
import { jsonSchema } from "./json-schema.js";

export const REFERENCE = "docs/reference.md lists every setting.";

const LONGEST_QUOTE = 80;

/** The parts of a JSON Schema that say which keys a map may have. */
interface Shape {
  properties?: Record<string, Shape>;
  additionalProperties?: Shape;
  items?: Shape;
}

/** What is wrong with a setting, in the user's terms. */
export function explain(issue: z.core.$ZodIssue, file: string): InputError {
  if (issue.code === "unrecognized_keys") {
    const [key = ""] = issue.keys;
    return new InputError(
      `${file}: unknown setting ${JSON.stringify([...issue.path, key].join("."))}.`,
      unknownName("setting", key, keysAt(issue.path)).next,
    );
  }
  return new InputError(
    `${file}: ${issue.path.join(".") || "the file"} is ${quoted(issue.input)}. ${issue.message}.`,
    `${mendOf(issue)} ${REFERENCE}`,
  );
}

function keysAt(path: PropertyKey[]): string[] {
  let shape: Shape | undefined = jsonSchema("own");
  for (const step of path)
    shape = shape?.properties?.[String(step)] ?? shape?.items ?? shape?.additionalProperties;
  return Object.keys(shape?.properties ?? {});
}

function quoted(value: unknown): string {
  if (value === undefined) return "missing";
  if (value === null) return "empty";
  // An alias can make a map hold itself, which JSON cannot write.
  const text = typeof value === "string" ? JSON.stringify(value) : inspect(value, { breakLength: Infinity });
  return text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text;
}

function mendOf(issue: z.core.$ZodIssue): string {
  const expected = issue.code === "invalid_type" && issue.expected;
  const found = typeof issue.input;
  if (expected === "string" && (found === "number" || found === "boolean"))
    return "Put it in quotation marks.";
  if (expected === "number" && found === "string")
    return "Write it like 1200.5, with no unit or quotation marks.";
  if (expected === "boolean") return "Write true or false.";
  if (expected === "array") return "Write a list, such as [one, two].";
  return "Mend that value.";
}
