import {
  constants,
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { digest } from "../domain/digest.js";
import { type Rejection, rejectionId } from "../domain/rejection.js";
import { type Review, verdictId } from "../domain/review.js";
import { type Trial, trialId } from "../domain/trial.js";
import { gradingLog, transcriptLog } from "./logs.js";
import { paidTasks } from "./paid-tasks.js";
import type { Store } from "./store.js";
import { Table } from "./table.js";

export interface Merged {
  tasks: number;
  trials: number;
  /** Records that the two stores hold in different forms, of which only one could be taken. */
  conflicts: number;
}

/**
 * Adds what another store of the same repository holds. Files go first and the records in one transaction, and a
 * second merge adds nothing, so one that is killed is simply done again. The caller holds the lock of `ours`.
 */
export function mergeStores(ours: Store, theirs: Store): Merged {
  copyFiles(join(theirs.folder, "objects"), join(ours.folder, "objects"));
  copyFiles(join(theirs.folder, "logs", "rejections"), join(ours.folder, "logs", "rejections"));
  return ours.transaction(() => {
    const merged = { tasks: 0, trials: 0, conflicts: 0 };
    const add = <Row>(into: Table<Row>, rows: Row[], isBetter = (_row: Row, _held: Row) => false): number =>
      rows.filter((row) => {
        const held = into.get(into.idOf(row));
        if (held && digest(held) !== digest(row)) merged.conflicts++;
        if (!held || isBetter(row, held)) into.put(row);
        return !held;
      }).length;

    // A task and its wordings must stay as the agents saw them.
    const [paidHere, paidThere] = [paidTasks(ours), paidTasks(theirs)];
    const isPaidOnlyThere = (id: string): boolean => paidThere.has(id) && !paidHere.has(id);
    merged.tasks = add(ours.tasks, theirs.tasks.all(), ({ id }) => isPaidOnlyThere(id));
    add(ours.families, theirs.families.all(), ({ id }) => isPaidOnlyThere(id));
    add(ours.fairness, theirs.fairness.all(), ({ task }) => isPaidOnlyThere(task));
    const accepted = new Set(ours.tasks.all().map(rejectionId));
    const stands = (rejection: Rejection): boolean => !accepted.has(rejectionId(rejection));
    add(ours.rejections, theirs.rejections.all().filter(stands));

    for (const id of theirs.patches.ids()) ours.patches.put(theirs.patches.get(id));
    const { ids, added } = mergeTrials(ours, theirs);
    merged.trials = added;
    const renamed = <Row extends { trial: string }>(row: Row): Row => ({
      ...row,
      trial: ids.get(row.trial) ?? row.trial,
    });
    add(ours.gradings, theirs.gradings.all().map(renamed), (_, held) => held.outcome === "error");
    add(ours.launches, theirs.launches.all().map(renamed), (row, held) => row.cost > held.cost);

    add(ours.withdrawals, theirs.withdrawals.all());
    const isWithdrawn = (review: Review): boolean => ours.withdrawals.get(verdictId(review)) !== undefined;
    for (const review of ours.reviews.all().filter(isWithdrawn)) ours.withdraw(review);
    const standing = theirs.reviews.all().filter((review) => !isWithdrawn(review));
    add(ours.reviews, standing, (row, held) => row.reviewedAt > held.reviewedAt);

    for (const { baseline, candidates } of theirs.gates.all()) {
      const held = ours.gates.get(baseline)?.candidates ?? [];
      ours.gates.put({ baseline, candidates: [...new Set([...held, ...candidates])] });
    }

    const done = [
      "tasks",
      "families",
      "fairness",
      "rejections",
      "trials",
      "gradings",
      "launches",
      "withdrawals",
      "reviews",
      "gates",
      "supply",
    ];
    for (const [name, table] of Object.entries(theirs)) {
      if (table instanceof Table && !done.includes(name))
        add(ours[name as keyof Store] as Table<unknown>, table.all());
    }
    return merged;
  });
}

/** Where both stores bought the same attempt, both were paid for, so theirs becomes a further attempt. */
function mergeTrials(ours: Store, theirs: Store): { ids: Map<string, string>; added: number } {
  const purchase = ({ key, provenance, finishedAt }: Trial): string =>
    digest([{ ...key, attempt: 0 }, provenance, finishedAt]);
  const held = new Map(ours.trials.all().map((trial) => [purchase(trial), trial.id]));
  const isTaken = (id: string): boolean => Boolean(ours.trials.get(id)?.patch);
  const ids = new Map<string, string>();
  let added = 0;
  for (const trial of theirs.trials.all()) {
    const known = held.get(purchase(trial));
    if (known) ids.set(trial.id, known);
    if (known || (trial.patch === null && ours.trials.get(trial.id))) continue;
    const key = { ...trial.key };
    let { id } = trial;
    while (isTaken(id) || (id !== trial.id && theirs.trials.get(id))) {
      key.attempt++;
      id = trialId(key);
    }
    for (const log of [transcriptLog, gradingLog].filter((name) => theirs.logs.has(name(trial.id))))
      copyFile(theirs.logs.path(log(trial.id)), ours.logs.path(log(id)));
    ours.trials.put({ ...trial, id, key });
    ids.set(trial.id, id);
    added++;
  }
  return { ids, added };
}

/** Copies the files that `to` lacks or has in an older form. */
export function copyFiles(from: string, to: string): void {
  if (!existsSync(from)) return;
  // Git takes a pack to be there once its index is, so that goes last.
  const names = readdirSync(from, { recursive: true, encoding: "utf8" }).sort().reverse();
  for (const name of names.filter((one) => !isUnfinished(one))) {
    const [source, target] = [from, to].map((root) => statSync(join(root, name), { throwIfNoEntry: false }));
    if (source?.isFile() && source.mtimeMs > (target?.mtimeMs ?? -1))
      copyFile(join(from, name), join(to, name));
  }
}

/** Whether a file of the store is one that we or git are still writing. */
export function isUnfinished(path: string): boolean {
  return /\.part$|(^|\/)\.?tmp[_-]/.test(path);
}

/** Not a hard link, through which a cache that is restored over the copy would change the original. */
function copyFile(from: string, to: string): void {
  const part = `${to}.part`;
  mkdirSync(dirname(to), { recursive: true });
  rmSync(part, { force: true });
  copyFileSync(from, part, constants.COPYFILE_FICLONE);
  renameSync(part, to);
}
