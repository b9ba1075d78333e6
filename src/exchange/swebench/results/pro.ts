import { basename, dirname } from "node:path";
import { isRecord } from "../../../domain/is-record.js";
import type { Source } from "../../../formats/files/source.js";
import type { ResultsReader } from "../../../formats/results/reader.js";

const USUAL_NAME = /^(eval(uation)?[-_]?)?results?$/i;
/** A file of settings can be all true and false too, but its keys are words. */
const TASK_ID = /\d|__/;

/** `{task: true or false}`, as SWE-bench Pro's evaluation writes it. */
export const swebenchPro: ResultsReader = {
  format: "SWE-bench Pro results",

  async recognises(source) {
    const verdicts = await verdictsIn(source);
    if (verdicts.length === 0 || verdicts.some(([, verdict]) => typeof verdict !== "boolean")) return false;
    return USUAL_NAME.test(source.stem) || verdicts.some(([task]) => TASK_ID.test(task));
  },

  async read(source) {
    const name = USUAL_NAME.test(source.stem) ? basename(dirname(source.path)) : source.stem;
    const trials = (await verdictsIn(source)).map(([task, verdict]) => ({
      task,
      place: source.name,
      resolved: verdict === true,
    }));
    return { entries: [{ system: { name }, file: source.name, trials }] };
  },
};

async function verdictsIn(source: Source): Promise<[string, unknown][]> {
  const documents = await source.documents();
  const document = documents[0]?.value;
  return documents.length === 1 && isRecord(document) ? Object.entries(document) : [];
}
