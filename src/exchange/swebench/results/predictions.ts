import { groupBy } from "../../../domain/group-by.js";
import { isRecord } from "../../../domain/is-record.js";
import { hasKeys } from "../../../formats/files/json.js";
import { columnsOf } from "../../../formats/results/layouts/columns.js";
import type { ResultsReader } from "../../../formats/results/reader.js";
import { PATCH, predictionsIn } from "../predictions/rows.js";
import { ID, tableWith } from "../rows.js";

/** Patches without verdicts. Beside the harness's reports, they say which tasks were tried. */
export const swebenchPredictions: ResultsReader = {
  format: "SWE-bench predictions",

  async recognises(source, options) {
    const document = await source.json();
    const [first] = Array.isArray(document) || isRecord(document) ? Object.values(document) : [];
    if (!hasKeys(document, PATCH) && !hasKeys(first, PATCH) && (await source.content()).kind !== "text")
      return false;
    const table = await tableWith(PATCH, source);
    return table?.find([ID]) !== undefined && !columnsOf(table, options).resolved;
  },

  async read(source) {
    const table = await tableWith(PATCH, source);
    const byAgent = groupBy(table ? predictionsIn(table) : [], ({ agent }) => agent ?? "");
    const predicted = [...byAgent].map(([agent, predictions]) => ({
      // The harness names its folders and reports this way.
      agent: agent.replaceAll("/", "__"),
      file: source.name,
      path: source.path,
      isEmpty: new Map(predictions.map(({ id, patch }) => [id, patch.length === 0])),
    }));
    return { predictions: predicted };
  },
};
