import { readFile, stat } from "node:fs/promises";
import { z } from "zod";
import { InputError } from "../domain/errors.js";
import { changeId, Judgement, type Review } from "../domain/review.js";
import { LONGEST_REVIEWER_NAME } from "../domain/verdict.js";
import type { Store } from "../store/store.js";
import type { VerdictFile } from "./protocol.js";

const LARGEST_MB = 20;
const ASK_AGAIN =
  'Import the .json file that the bundle\'s "Save verdicts" button writes. Nothing was imported.';

const Returned: z.ZodType<VerdictFile> = z.object({
  bundle: z.string(),
  reviewer: z.string().trim().min(1).max(LONGEST_REVIEWER_NAME),
  verdicts: z.array(Judgement.extend({ id: z.string(), reviewedAt: z.iso.datetime() })),
});

/** The reviews in a file that a colleague returned, matched to the bundle that they were sent. */
export async function readVerdictFile(path: string, store: Store): Promise<Review[]> {
  const { bundle: id, reviewer, verdicts } = await parsed(path);
  const bundle = store.bundles.get(id);
  if (!bundle) {
    throw new InputError(
      `${JSON.stringify(path)} answers bundle ${JSON.stringify(id)}, which was not made here.`,
      "Import it in the repository where `mergerate review bundle` ran. Nothing was imported.",
    );
  }
  const draws = new Map(bundle.draws.map((draw) => [changeId(draw), draw]));
  return verdicts.map(({ id: change, ...judgement }) => {
    const draw = draws.get(change);
    if (draw) return { ...draw, ...judgement, reviewer };
    throw new InputError(
      `${JSON.stringify(path)} judges ${JSON.stringify(change)}, which is not in its bundle.`,
      ASK_AGAIN,
    );
  });
}

async function parsed(path: string): Promise<VerdictFile> {
  const name = JSON.stringify(path);
  const entry = await stat(path).catch(() => undefined);
  if (!entry?.isFile()) throw new InputError(`There is no file ${name}.`, "Check the path.");
  if (entry.size > LARGEST_MB * 1024 ** 2)
    throw new InputError(`${name} is over ${LARGEST_MB} MB.`, ASK_AGAIN);
  const text = new TextDecoder().decode(await readFile(path));
  let document: unknown;
  try {
    document = JSON.parse(text);
  } catch {
    const what = /^<!doctype html/i.test(text)
      ? "a page, and not the verdicts saved from it"
      : "not JSON in UTF-8";
    throw new InputError(`${name} is ${what}.`, ASK_AGAIN);
  }
  const { data, error } = Returned.safeParse(document, { reportInput: true });
  if (data) return data;
  const [issue] = error.issues;
  const value = JSON.stringify(issue?.input)?.slice(0, 80) ?? "missing";
  throw new InputError(
    `${name}: ${issue?.path.join(".") || "the file"} is ${value}. ${issue?.message}.`,
    ASK_AGAIN,
  );
}
