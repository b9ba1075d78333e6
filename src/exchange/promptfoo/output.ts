import { z } from "zod";
import { digest } from "../../domain/digest.js";
import { groupBy } from "../../domain/group-by.js";
import { hasKeys, shaped } from "../../formats/files/json.js";
import type { Source } from "../../formats/files/source.js";
import type { Entry, ReadTrial, ResultsReader } from "../../formats/results/reader.js";
import { known } from "../../formats/results/reader.js";
import { firstLine } from "../../formats/results/verdict.js";

const Variables = z.record(z.string(), z.unknown()).nullish();

const Result = z.object({
  id: z.string().nullish(),
  provider: z.object({ id: z.string(), label: z.string().nullish() }),
  prompt: z.object({ label: z.string().nullish() }),
  promptIdx: z.number().nullish(),
  testCase: z
    .object({ description: z.string().nullish(), vars: Variables, assert: z.unknown().optional() })
    .nullish(),
  vars: Variables,
  success: z.boolean(),
  failureReason: z.number().nullish(),
  gradingResult: z.unknown().optional(),
  error: z.string().nullish(),
  response: z.object({ cached: z.boolean().nullish() }).nullish(),
  cost: z.number().nonnegative().nullish(),
  latencyMs: z.number().nonnegative().nullish(),
});
type Result = z.infer<typeof Result>;

/** The `failureReason` of a call that failed, as opposed to an answer that an assertion rejected. */
const CALL_FAILED = 2;

/** What `promptfoo eval --output` writes as JSON or JSON lines. A system is a provider with a prompt. */
export const promptfoo: ResultsReader = {
  format: "promptfoo output",

  async recognises(source) {
    const [first] = await resultsIn(source);
    return hasKeys(first, "provider", "prompt", "success") && hasKeys(first.provider, "id");
  },

  async read(source) {
    const results = shaped(z.array(Result), await resultsIn(source), source.name);
    const columns = [
      ...groupBy(
        results.toSorted((a, b) => (a.promptIdx ?? 0) - (b.promptIdx ?? 0)),
        ({ provider, prompt, promptIdx }) => JSON.stringify(promptIdx ?? [provider, prompt]),
      ).values(),
    ];
    const entries = columns.map((column, at): Entry => {
      const [{ provider, prompt }] = column;
      return {
        system: { name: provider.label || provider.id, model: provider.id },
        // Two columns of one file differ even where all that it records of them agrees.
        setup: {
          settings: JSON.stringify([provider.id, prompt.label, twinsBefore(columns, at)]),
          path: `${source.path}/${promptName(column[0], at)}`,
        },
        file: source.name,
        trials: column.map((result, row) => trialOf(result, row, source)),
      };
    });
    return { entries };
  },
};

async function resultsIn(source: Source): Promise<unknown[]> {
  const documents = (await source.documents()).map(({ value }) => value);
  let [inner] = documents;
  while (hasKeys(inner, "results")) inner = inner.results;
  return Array.isArray(inner) ? inner : documents;
}

function twinsBefore(columns: Result[][], at: number): number {
  const key = (column: Result[] = []): string => JSON.stringify([column[0]?.provider, column[0]?.prompt]);
  return columns.slice(0, at).filter((column) => key(column) === key(columns[at])).length;
}

/** A prompt without a name is labelled with its whole text. */
function promptName({ prompt }: Result, column: number): string {
  return /^[\w .-]{1,40}$/.test(prompt.label ?? "") ? `${prompt.label}` : `column ${column + 1}`;
}

function trialOf(result: Result, row: number, source: Source): ReadTrial {
  const { testCase, error, success } = result;
  // promptfoo numbers each repeat as a new test, so only its content tells which test it is.
  const content = digest([testCase?.vars ?? result.vars, testCase?.assert]).slice(0, 8);
  const failedCall = result.failureReason === CALL_FAILED || (!success && error && !result.gradingResult);
  return {
    task: `${testCase?.description || "test"} ${content}`,
    attempt: result.id ?? `${source.path} ${row}`,
    place: source.name,
    ...(failedCall ? { resolved: null, cause: firstLine(error ?? "provider error") } : { resolved: success }),
    // It writes 0 for a price that it does not know, and an answer from its cache took no time.
    ...(!result.response?.cached &&
      known({ cost: result.cost || undefined, seconds: (result.latencyMs ?? 0) / 1000 || undefined })),
  };
}
