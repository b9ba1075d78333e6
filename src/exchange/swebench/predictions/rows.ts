import { basename } from "node:path";
import { InputError } from "../../../domain/errors.js";
import type { Source } from "../../../formats/files/source.js";
import { tidyName } from "../../../formats/names.js";
import type { Table } from "../../../formats/table/table.js";
import { ID, patchIn, tableWith } from "../rows.js";

const AGENT = "model_name_or_path";
export const PATCH = "model_patch";
const PATCH_FILE = /\.(patch|diff)$/i;

/** A patch for an instance. SWE-bench knows nothing after `patch`, and passes over it. */
export interface Prediction {
  id: string;
  agent?: string | undefined;
  patch: Buffer;
  request?: string | undefined;
  attempt?: number | undefined;
  /** US dollars. */
  cost?: number | undefined;
}

export function predictionRow({ id, agent, patch, ...rest }: Prediction): object {
  return { [ID]: id, [AGENT]: agent, [PATCH]: patch.toString(), ...rest };
}

/** Those in a table, in a file `ID.patch`, or in a folder of either. */
export async function readPredictions(source: Source): Promise<Prediction[]> {
  const files = source.isFolder
    ? source.children().filter(({ name, isFolder }) => !isFolder && /\.(jsonl?|patch|diff)$/i.test(name))
    : [source];
  const predictions: Prediction[][] = [];
  for (const file of files) {
    if (PATCH_FILE.test(file.name)) {
      predictions.push([{ id: basename(file.path).replace(PATCH_FILE, ""), patch: await patchFile(file) }]);
    } else {
      const table = await tableWith(PATCH, file);
      if (table) predictions.push(predictionsIn(table));
    }
  }
  return predictions.flat();
}

/** A patch is bytes, in its files' own encodings. But PowerShell saves `git diff > FILE` in UTF-16. */
async function patchFile(file: Source): Promise<Buffer> {
  const bytes = await file.bytes();
  const isUtf16 = bytes[0] === 0xff && bytes[1] === 0xfe;
  const isMarkedUtf8 = bytes.toString("hex", 0, 3) === "efbbbf";
  return isUtf16 || isMarkedUtf8 ? Buffer.from(await file.text()) : bytes;
}

export function predictionsIn(table: Table): Prediction[] {
  const id = table.require([ID]);
  const patch = table.require([PATCH]);
  const agent = table.find([AGENT]);
  const request = table.find(["request"]);
  const attempts = table.find(["attempt"]);
  const costs = table.find(["cost"]);
  if (table.rows.length === 0)
    throw new InputError(`${table.place} holds no prediction.`, "Give a row for each.");
  return table.rows.map((row) => {
    const attempt = attempts?.number(row);
    const cost = costs?.number(row);
    if (attempts && attempt !== undefined && !(Number.isSafeInteger(attempt) && attempt > 0))
      throw attempts.problem(row, "is no attempt", "Count attempts from 1.");
    if (costs && cost !== undefined && cost < 0)
      throw costs.problem(row, "is negative", "Give US dollars, or leave it empty.");
    return {
      id: id.required(row),
      agent: tidyName(agent?.text(row) ?? "") || undefined,
      patch: Buffer.from(patchIn(patch, row)),
      request: request?.optional(row),
      attempt,
      cost,
    };
  });
}
