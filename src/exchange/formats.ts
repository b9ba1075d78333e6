import { unknownName } from "../domain/unknown-name.js";
import { atif } from "./atif/export.js";
import { evalArena } from "./eval-arena/export.js";
import type { ExchangeFormat } from "./format.js";
import { harbor } from "./harbor/tasks.js";
import { realSwe } from "./realswe/format.js";
import { predictions } from "./swebench/predictions/format.js";
import { swebench } from "./swebench/tasks.js";

/** An import goes to the first that recognises it. Harbor leads, since a task may hold files of any other kind. */
export const FORMATS: ExchangeFormat[] = [harbor, realSwe, predictions, swebench, atif, evalArena];

export function findFormat(name: string): ExchangeFormat {
  const format = FORMATS.find((known) => known.name === name.toLowerCase());
  if (format) return format;
  const names = FORMATS.map((known) => known.name);
  throw unknownName("format", name, names);
}
