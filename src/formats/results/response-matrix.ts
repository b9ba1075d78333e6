import { InputError } from "../../domain/errors.js";
import { isRecord } from "../../domain/is-record.js";
import { hasKeys } from "../files/json.js";
import { tidyName } from "../names.js";
import { cellText } from "../table/grid.js";
import { quoted } from "../wording.js";
import { CountExpander } from "./counts.js";
import type { Entry, ReadTrial, ResultsReader } from "./reader.js";
import { parseVerdict, VERDICT_HELP } from "./verdict.js";

interface Subject {
  name: string;
  place: string;
  responses: Record<string, unknown>;
}

/** One `{subject_id, responses}` for each system, as item response tools keep them. */
export const responseMatrix: ResultsReader = {
  format: "response matrix",

  async recognises(source) {
    const [first] = [await source.json()].flat();
    return hasKeys(first, "subject_id", "responses");
  },

  async read(source) {
    const subjects = (await source.documents()).flatMap(({ line, value }) =>
      Array.isArray(value)
        ? value.map((one, at) => subjectOf(one, `${source.name}, record ${at + 1}`))
        : subjectOf(value, `${source.name}, line ${line}`),
    );
    const sizes = subjects.flatMap(({ responses }) => Object.values(responses).map(sizeOf));
    const counts = new CountExpander(source.name, sizes);
    return { entries: subjects.map((subject) => entryOf(subject, source.name, counts)) };
  },
};

function subjectOf(record: unknown, place: string): Subject {
  const name = isRecord(record) ? tidyName(cellText(record.subject_id)).trim() : "";
  if (name !== "" && isRecord(record) && isRecord(record.responses))
    return { name, place, responses: record.responses };
  throw new InputError(
    `${place}: ${quoted(record)} lacks a subject_id or its responses.`,
    'Write each system as {"subject_id": "name", "responses": {"task": 1}}.',
  );
}

/** The trials that a cell stands for. */
function sizeOf(cell: unknown): unknown {
  if (Array.isArray(cell)) return cell.length;
  return isRecord(cell) ? cell.trials : 1;
}

function entryOf({ name, place, responses }: Subject, file: string, counts: CountExpander): Entry {
  const trials: ReadTrial[] = [];
  for (const task in responses) {
    const cell = responses[task];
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
