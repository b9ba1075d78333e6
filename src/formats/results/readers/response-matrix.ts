import { InputError } from "../../../domain/errors.js";
import { isRecord } from "../../../domain/is-record.js";
import { hasKeys, quoted } from "../../files/json.js";
import { cellText } from "../../table/grid.js";
import { CountExpander } from "../counts.js";
import type { Entry, ReadTrial, ResultsReader } from "../reader.js";
import { parseVerdict, VERDICT_HELP } from "../verdict.js";

/** One `{subject_id, responses}` for each system, as item response tools keep them. */
export const responseMatrix: ResultsReader = {
  format: "response matrix",

  async recognises(source) {
    const [first] = [await source.json()].flat();
    return hasKeys(first, "subject_id", "responses");
  },

  async read(source) {
    const content = await source.content();
    const counts = new CountExpander(source.name);
    const entries = (content.kind === "json" ? content.documents : []).flatMap(({ line, value }) =>
      Array.isArray(value)
        ? value.map((one, at) => entryOf(one, source.name, `record ${at + 1}`, counts))
        : entryOf(value, source.name, `line ${line}`, counts),
    );
    return { entries };
  },
};

function entryOf(record: unknown, file: string, position: string, counts: CountExpander): Entry {
  const place = `${file}, ${position}`;
  const name = isRecord(record) ? cellText(record.subject_id).trim() : "";
  if (name === "" || !isRecord(record) || !isRecord(record.responses)) {
    throw new InputError(
      `${place}: ${quoted(record)} lacks a subject_id or its responses.`,
      'Write each system as {"subject_id": "name", "responses": {"task": 1}}.',
    );
  }
  const trials: ReadTrial[] = [];
  for (const task in record.responses) {
    const cell = record.responses[task];
    if (cell === 0 || cell === 1) trials.push({ task, place, resolved: cell === 1 });
    else if (isRecord(cell)) {
      trials.push(...counts.expand(name, { task, place, successes: cell.successes, trials: cell.trials }));
    } else if (Array.isArray(cell)) {
      for (const [at, one] of cell.entries())
        trials.push({ ...trialOf(one, task, place), attempt: `${at + 1}` });
    } else trials.push(trialOf(cell, task, place));
  }
  return { system: { name }, file, trials };
}

function trialOf(cell: unknown, task: string, place: string): ReadTrial {
  const verdict = parseVerdict(cellText(cell).trim());
  if (verdict) return { task, place, ...verdict };
  throw new InputError(`${place}, task ${quoted(task)}: ${quoted(cell)} is not a verdict.`, VERDICT_HELP);
}
