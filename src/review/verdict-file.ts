import { readFile, stat } from "node:fs/promises";
import { z } from "zod";
import { digest } from "../domain/digest.js";
import { InputError } from "../domain/errors.js";
import { changeId, Judgement, type Review, reviewId } from "../domain/review.js";
import { LONGEST_REVIEWER_NAME } from "../domain/verdict.js";
import type { Store } from "../store/store.js";
import type { VerdictFile } from "./protocol.js";

const LARGEST_MB = 20;
const ASK_AGAIN =
  'Import the .json file that the bundle\'s "Save verdicts" button writes. Nothing was imported.';

const Returned: z.ZodType<VerdictFile> = z.object({
  bundle: z.string(),
  reviewer: z.string().trim().min(1).max(LONGEST_REVIEWER_NAME),
  browser: z.string().max(100).optional(),
  savedAt: z.iso.datetime().optional(),
  verdicts: z.array(Judgement.extend({ id: z.string(), reviewedAt: z.iso.datetime() })),
});

/** A file that a colleague returned, matched to the bundle that they were sent. */
export interface ReturnedFile {
  path: string;
  bundle: string;
  reviewer: string;
  browser: string | undefined;
  savedAt: string;
  reviews: Review[];
}

export interface Imported {
  added: number;
  /** Verdicts of an earlier file that the reviewer has since taken back. */
  withdrawn: number;
  /** The files that were passed over, as a newer one from the same browser was imported before. */
  outdated: string[];
}

export async function readVerdictFile(path: string, store: Store): Promise<ReturnedFile> {
  const { bundle: id, reviewer, browser, savedAt, verdicts } = await parsed(path);
  const bundle = store.bundles.get(id);
  if (!bundle) {
    throw new InputError(
      `${JSON.stringify(path)} answers bundle ${JSON.stringify(id)}, which was not made here.`,
      "Import it in the repository where `mergerate review bundle` ran. Nothing was imported.",
    );
  }
  const draws = new Map(bundle.draws.map((draw) => [changeId(draw), draw]));
  const reviews = verdicts.map(({ id: change, ...judgement }) => {
    const draw = draws.get(change);
    if (draw) return { ...draw, ...judgement, reviewer };
    throw new InputError(
      `${JSON.stringify(path)} judges ${JSON.stringify(change)}, which is not in its bundle.`,
      ASK_AGAIN,
    );
  });
  return {
    path,
    bundle: id,
    reviewer,
    browser,
    savedAt: savedAt ?? (await stat(path)).mtime.toISOString(),
    reviews,
  };
}

/** Each file replaces what older ones from its browser gave. Another browser knows nothing of those, so it only adds. */
export function storeVerdictFiles(files: ReturnedFile[], store: Store): Imported {
  const imported: Imported = { added: 0, withdrawn: 0, outdated: [] };
  for (const file of files.toSorted((a, b) => Date.parse(b.savedAt) - Date.parse(a.savedAt))) {
    const { reviewer, savedAt, reviews } = file;
    const bundle = store.bundles.get(file.bundle);
    if (!bundle) continue;
    const own = (bundle.returned ?? []).filter((one) => one.reviewer === reviewer);
    // Where a file does not name its browser, its first verdict does, which is the last that Undo reaches.
    const browser = file.browser ?? reviews[0]?.reviewedAt ?? own.at(-1)?.browser ?? "";
    const before = own.find((one) => one.browser === browser);
    if (before && Date.parse(before.savedAt) > Date.parse(savedAt)) {
      imported.outdated.push(file.path);
      continue;
    }
    const reviewedAt = Object.fromEntries(reviews.map((review) => [changeId(review), review.reviewedAt]));
    const isFromBefore = (held: Review): boolean => held.reviewedAt === before?.reviewedAt[changeId(held)];
    const withdrawn = bundle.draws
      .flatMap((draw) => store.reviews.get(reviewId(draw, reviewer)) ?? [])
      .filter((held) => isFromBefore(held) && !(changeId(held) in reviewedAt));
    for (const held of withdrawn) store.withdraw(held);
    imported.withdrawn += withdrawn.length;
    imported.added += reviews.filter((review) => storeIfNew(review, isFromBefore, store)).length;
    const others = (bundle.returned ?? []).filter((one) => one !== before);
    store.bundles.put({ ...bundle, returned: [...others, { reviewer, browser, savedAt, reviewedAt }] });
  }
  return imported;
}

function storeIfNew(review: Review, isOutdated: (held: Review) => boolean, store: Store): boolean {
  const held = store.reviews.get(reviewId(review, review.reviewer));
  const taken = { ...review, drawnFor: held?.drawnFor ?? review.drawnFor };
  const isNew =
    !held || (isOutdated(held) ? digest(held) !== digest(taken) : held.reviewedAt < review.reviewedAt);
  if (isNew) store.reviews.put(taken);
  return isNew;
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
