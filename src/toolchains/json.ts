import { z } from "zod";

/** Undefined unless the text is a JSON object. */
export function jsonObject(text: string | undefined): Record<string, unknown> | undefined {
  try {
    return z.record(z.string(), z.unknown()).parse(JSON.parse(text?.replace(/^\ufeff/, "") ?? ""));
  } catch {
    return undefined;
  }
}
