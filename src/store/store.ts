import { existsSync, mkdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import Database from "libsql";
import { codeOf, InputError, MergerateError } from "../domain/errors.js";
import { Experiment, experimentId, Gated } from "../domain/experiment.js";
import { Fairness } from "../domain/fairness.js";
import { Family, SpotCheck } from "../domain/family.js";
import { Grading, gradingId } from "../domain/grading.js";
import { Handout } from "../domain/handout.js";
import { Launch } from "../domain/launch.js";
import { Mix } from "../domain/mix.js";
import { ModelReply } from "../domain/model-reply.js";
import { LiveSync, PullRequest, pullRequestId } from "../domain/pull-request.js";
import { Rejection, rejectionId } from "../domain/rejection.js";
import { AskedVariant } from "../domain/request.js";
import {
  Bookmark,
  Bundle,
  changeId,
  Opinion,
  Review,
  reviewId,
  TaskPatch,
  verdictId,
} from "../domain/review.js";
import { Manifest, Style } from "../domain/style.js";
import { Identity, KeptCommit, Supply, Task } from "../domain/task.js";
import { Trial } from "../domain/trial.js";
import { MinedTo, UpdateRecord } from "../domain/update.js";
import { tryLock } from "../files/lock.js";
import { writeWhole } from "../files/write-whole.js";
import { Logs } from "./logs.js";
import { Patches } from "./patches.js";
import { Table } from "./table.js";
import { TaskView } from "./task-view.js";

/** Format 2 only adds tables and fields. Its number keeps out a release that would drop them, and misgrade. */
const FORMAT_VERSION = 2;
export const DATABASE = "store.db";
export const LOCK = "lock";
export const HISTORY = "history";

/** Everything that mergerate remembers about one repository. See docs/store.md. */
export class Store implements Disposable {
  readonly logs: Logs;
  readonly patches: Patches;
  tasks: Table<Task>;
  readonly commits: Table<KeptCommit>;
  readonly identities: Table<Identity>;
  /** One row, `HISTORY`. */
  readonly supply: Table<Supply>;
  readonly rejections: Table<Rejection>;
  readonly trials: Table<Trial>;
  readonly handouts: Table<Handout>;
  readonly launches: Table<Launch>;
  readonly experiments: Table<Experiment>;
  readonly gates: Table<Gated>;
  readonly updates: Table<UpdateRecord>;
  /** One row, `HISTORY`. */
  readonly minedTo: Table<MinedTo>;
  readonly gradings: Table<Grading>;
  readonly fairness: Table<Fairness>;
  readonly families: Table<Family>;
  readonly styles: Table<Style>;
  readonly mixes: Table<Mix>;
  readonly manifests: Table<Manifest>;
  readonly variants: Table<AskedVariant>;
  readonly replies: Table<ModelReply>;
  readonly spotChecks: Table<SpotCheck>;
  readonly pullRequests: Table<PullRequest>;
  readonly liveSyncs: Table<LiveSync>;
  readonly reviews: Table<Review>;
  /** Reviews that were taken back, so that no merge with an older copy of the store restores them. */
  readonly withdrawals: Table<Review>;
  /** The human's fix for each task, in the form in which reviewers see it. */
  readonly baselines: Table<TaskPatch>;
  readonly bundles: Table<Bundle>;
  readonly bookmarks: Table<Bookmark>;
  /** The human's whole change for each task, tests included. */
  readonly fixes: Table<TaskPatch>;
  readonly opinions: Table<Opinion>;

  protected constructor(
    readonly folder: string,
    readonly database: Database.Database,
  ) {
    this.logs = new Logs(join(folder, "logs"));
    this.patches = new Patches(database);
    this.tasks = new Table(database, "tasks", Task, (task) => task.id);
    this.commits = new Table(database, "commits", KeptCommit, (commit) => commit.id);
    this.identities = new Table(database, "identities", Identity, (identity) => identity.task);
    this.supply = new Table(database, "supply", Supply, () => HISTORY);
    this.rejections = new Table(database, "rejections", Rejection, rejectionId);
    this.trials = new Table(database, "trials", Trial, (trial) => trial.id);
    this.handouts = new Table(database, "handouts", Handout, (handout) => handout.id);
    this.launches = new Table(database, "launches", Launch, (launch) => launch.id);
    this.fairness = new Table(database, "fairness", Fairness, (fairness) => fairness.task);
    this.families = new Table(database, "families", Family, (family) => family.id);
    this.styles = new Table(database, "styles", Style, (style) => style.name);
    this.mixes = new Table(database, "mixes", Mix, (mix) => mix.name);
    this.manifests = new Table(database, "manifests", Manifest, (manifest) => manifest.id);
    this.variants = new Table(database, "variants", AskedVariant, (variant) => variant.name);
    this.replies = new Table(database, "replies", ModelReply, (reply) => reply.id);
    this.spotChecks = new Table(database, "spot_checks", SpotCheck, (check) => check.family);
    this.experiments = new Table(database, "experiments", Experiment, experimentId);
    this.gates = new Table(database, "gates", Gated, (gated) => gated.baseline);
    this.updates = new Table(database, "updates", UpdateRecord, (update) => update.at);
    this.minedTo = new Table(database, "mined_to", MinedTo, () => HISTORY);
    this.gradings = new Table(database, "gradings", Grading, (row) => gradingId(row.trial, row.grader));
    this.pullRequests = new Table(database, "pull_requests", PullRequest, pullRequestId);
    this.liveSyncs = new Table(database, "live_syncs", LiveSync, (sync) => sync.repository);
    this.reviews = new Table(database, "reviews", Review, (review) => reviewId(review, review.reviewer));
    this.withdrawals = new Table(database, "withdrawals", Review, verdictId);
    this.baselines = new Table(database, "baselines", TaskPatch, (baseline) => baseline.task);
    this.bundles = new Table(database, "bundles", Bundle, (bundle) => bundle.id);
    this.bookmarks = new Table(database, "bookmarks", Bookmark, (bookmark) => bookmark.reviewer);
    this.fixes = new Table(database, "fixes", TaskPatch, (fix) => fix.task);
    this.opinions = new Table(database, "opinions", Opinion, changeId);
  }

  static open(folder: string): Store {
    createStoreFolder(folder);
    const path = join(folder, DATABASE);
    // The default rollback journal stays: this SQLite can corrupt a write-ahead log under several connections.
    const database = new Database(path, { timeout: 30_000 });
    try {
      const version = formatVersion(database, path);
      if (version === FORMAT_VERSION) return new Store(folder, database);
      return inTransaction(database, () => {
        database.exec(`PRAGMA user_version = ${FORMAT_VERSION}`);
        return new Store(folder, database);
      });
    } catch (error) {
      database.close();
      throw error;
    }
  }

  /** The store that holds a task's records, which is this one unless it spans several. */
  of(_task: string): Store {
    return this;
  }

  /** Oldest first, also where a merge has added earlier ones. */
  updatesInOrder(): UpdateRecord[] {
    return this.updates.all().sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
  }

  /** From now on, tasks from before this date read as dropped. Nothing is written. */
  ageOut(oldest: Date): void {
    this.tasks = new TaskView(this.tasks, ({ date, dropped }) =>
      !dropped && Date.parse(date) < oldest.getTime() ? { dropped: true, agedOut: true } : undefined,
    );
  }

  withdraw(review: Review): void {
    this.withdrawals.put(review);
    this.reviews.delete(reviewId(review, review.reviewer));
  }

  /** Everything that `write` stores is kept, or none of it. */
  transaction<Result>(write: () => Result): Result {
    return inTransaction(this.database, write);
  }

  /** Held by a command that mines or spends, so that two never buy the same work. Readers need no lock. */
  lock(): Disposable {
    const lock = tryLock(join(this.folder, LOCK));
    if (lock) return lock;
    throw new MergerateError(
      `Another mergerate command is already working on ${JSON.stringify(this.folder)}.`,
      "Wait for it to end, or stop it, then run this command again. `mergerate report` works meanwhile.",
    );
  }

  /** Writes the records as they stand to a new file, while other commands go on using them. */
  copyDatabase(path: string): void {
    mkdirSync(dirname(path), { recursive: true });
    rmSync(path, { force: true });
    this.database.prepare("VACUUM INTO ?").run([path]);
  }

  [Symbol.dispose](): void {
    this.database.close();
  }
}

export function createStoreFolder(folder: string): void {
  mkdirSync(folder, { recursive: true });
  if (!existsSync(join(folder, ".gitignore"))) writeWhole(join(folder, ".gitignore"), "*\n");
}

function inTransaction<Result>(database: Database.Database, write: () => Result): Result {
  database.exec("BEGIN IMMEDIATE");
  try {
    const result = write();
    database.exec("COMMIT");
    return result;
  } catch (error) {
    // SQLite rolls back by itself when the disk is full.
    if (database.inTransaction) database.exec("ROLLBACK");
    throw error;
  }
}

function formatVersion(database: Database.Database, path: string): number {
  try {
    const [row] = database.prepare("PRAGMA user_version").all() as { user_version: number }[];
    const version = row?.user_version ?? 0;
    if (version <= FORMAT_VERSION) return version;
    throw new InputError(
      `${JSON.stringify(path)} has store format ${version}, and this mergerate reads up to ${FORMAT_VERSION}.`,
      "Upgrade mergerate. The store was left untouched.",
    );
  } catch (error) {
    if (!["SQLITE_NOTADB", "SQLITE_CORRUPT"].includes(codeOf(error) ?? "")) throw error;
    throw new InputError(
      `${JSON.stringify(path)} is damaged or is not a mergerate store.`,
      "Restore it from a backup, or move it aside to start afresh. It was left untouched.",
    );
  }
}
