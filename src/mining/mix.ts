import { groupBy } from "../domain/group-by.js";
import type { Task } from "../domain/task.js";
import { GitError } from "../git/git.js";
import type { Repository } from "../git/repository.js";
import type { Snapshot } from "../git/snapshot.js";
import type { Candidate } from "./history/candidates.js";
import { linesChanged } from "./history/changes.js";
import { packageHolding } from "./packages.js";
import { typeOf } from "./request/text.js";

export type Traits = Record<"size" | "type" | "package", string>;

/** For each trait, the share that has each value. */
export type Mix = Record<keyof Traits, Record<string, number>>;

export interface Survey {
  candidates: number;
  mix: Mix;
}

const TRAITS = ["size", "type", "package"] as const;
/** The history's mix is measured on an even sample of between this many candidates and twice as many. */
const SAMPLE = 200;
/** Recent commits install best and are most like today's work, so the choice is among this many for each task. */
const CHOICE = 3;
/** Ordering takes time with the square of this. */
const LARGEST_WINDOW = 3000;

export function traitsOf({
  fixLines,
  type,
  package: folder,
}: Pick<Task, "fixLines" | "type" | "package">): Traits {
  const larger = fixLines <= 50 ? "11 to 50 lines" : "over 50 lines";
  return { size: fixLines <= 10 ? "up to 10 lines" : larger, type: type ?? "other", package: folder ?? "." };
}

export function mixOf(items: Traits[]): Mix {
  const shares = (trait: keyof Traits): Record<string, number> => {
    const groups = [...groupBy(items, (item) => item[trait])];
    return Object.fromEntries(groups.map(([value, alike]) => [value, alike.length / items.length]));
  };
  return { size: shares("size"), type: shares("type"), package: shares("package") };
}

/** Counts the candidates and measures their mix, in bounded memory. */
export async function survey(
  candidates: AsyncIterable<Candidate>,
  head: Snapshot,
  repository: Repository,
): Promise<Survey> {
  let sample: Candidate[] = [];
  let stride = 1;
  let count = 0;
  for await (const candidate of candidates) {
    if (count++ % stride === 0) sample.push(candidate);
    if (sample.length < 2 * SAMPLE) continue;
    sample = sample.filter((_, at) => at % 2 === 0);
    stride *= 2;
  }
  return { candidates: count, mix: mixOf(await traitsOfAll(sample, head, repository)) };
}

/** The candidates, recent ones first, in an order of which every beginning is as close to `target` as it can be. */
export async function* inProportion(
  candidates: AsyncIterable<Candidate>,
  target: Mix,
  limit: number,
  head: Snapshot,
  repository: Repository,
): AsyncGenerator<Candidate> {
  const ordered = async (window: Candidate[]): Promise<Candidate[]> =>
    balancedOrder(await traitsOfAll(window, head, repository), target).flatMap((at) => window[at] ?? []);
  const window: Candidate[] = [];
  for await (const candidate of candidates) {
    if (window.push(candidate) === Math.min(CHOICE * limit, LARGEST_WINDOW))
      yield* await ordered(window.splice(0));
  }
  yield* await ordered(window);
}

/** Each turn takes the item whose traits are furthest behind their shares, and of equals the earliest. */
function balancedOrder(items: Traits[], target: Mix): number[] {
  const left = new Map(items.entries());
  const taken = new Map<string, number>();
  const order: number[] = [];
  const deficit = (item: Traits): number =>
    TRAITS.reduce(
      (sum, trait) =>
        sum + (target[trait][item[trait]] ?? 0) * (order.length + 1) - (taken.get(trait + item[trait]) ?? 0),
      0,
    );
  while (left.size > 0) {
    const [at, item] = [...left].reduce((best, next) =>
      deficit(next[1]) > deficit(best[1]) + 1e-9 ? next : best,
    );
    for (const trait of TRAITS) taken.set(trait + item[trait], (taken.get(trait + item[trait]) ?? 0) + 1);
    left.delete(at);
    order.push(at);
  }
  return order;
}

async function traitsOfAll(
  candidates: Candidate[],
  head: Snapshot,
  repository: Repository,
): Promise<Traits[]> {
  const lines = await sizesOf(candidates, repository);
  return candidates.map(({ commits, split }, at) =>
    traitsOf({
      fixLines: lines[at] ?? 0,
      type: typeOf(commits.at(-1)?.message ?? ""),
      package: packageHolding(split.code, head),
    }),
  );
}

/** A candidate that lacks an object has no size, and is rejected when its turn comes. */
async function sizesOf(candidates: Candidate[], repository: Repository): Promise<number[]> {
  const spans = candidates.map((one) => ({ ...one, code: one.split.code }));
  return linesChanged(spans, repository).catch(async (error: unknown) => {
    if (!(error instanceof GitError)) throw error;
    if (candidates.length <= 1) return [0];
    const half = Math.ceil(candidates.length / 2);
    const newer = await sizesOf(candidates.slice(0, half), repository);
    return [...newer, ...(await sizesOf(candidates.slice(half), repository))];
  });
}
