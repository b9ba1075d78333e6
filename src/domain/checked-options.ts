import type { z } from "zod";
import { InputError } from "./errors.js";

/** The library's callers pass numbers that no flag parser has seen. */
export function checkedOptions<Figures>(schema: z.ZodType<Figures>, options: unknown): Figures {
  const { data, error } = schema.safeParse(options, { reportInput: true });
  if (!error) return data;
  const [issue] = error.issues;
  throw new InputError(
    `The option ${issue?.path.join(".")} is ${String(issue?.input)}. ${issue?.message}.`,
    "Mend that value.",
  );
}
