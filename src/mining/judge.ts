import pLimit from "p-limit";
import { digest } from "../domain/digest.js";
import type { Emit } from "../domain/events.js";
import { blamesEnvironment, NEVER_FINAL, type Rejection, rejectionId } from "../domain/rejection.js";
import type { Task } from "../domain/task.js";
import { GitError } from "../git/git.js";
import type { Repository } from "../git/repository.js";
import { type Identified, identityOf, isCopy } from "../project/same-change.js";
import { rejectionLog } from "../store/logs.js";
import type { Store } from "../store/store.js";
import { errorLine } from "./diagnosis/causes.js";
import type { Candidate } from "./history/candidates.js";
import { KnownTasks } from "./known-tasks.js";
import type { Finding } from "./miner.js";
import { type Sources, sourcedRequest } from "./request/sources.js";
import { messagesOf, requestFrom, titleOf, typeOf } from "./request/text.js";
import { type MiningSettings, settingsDigest } from "./settings.js";
import type { CommitSpec, Validation } from "./validation/verdict.js";

/** Validates one change, here or on a worker. */
export type Executor = (spec: CommitSpec) => Promise<Validation>;

type Refusal = Exclude<Validation, { task: Task }>;

/** Where commits are validated. */
export interface Validators {
  execute: Executor;
  /** How many at once just now. */
  parallel(): number;
}

export interface JudgeOptions {
  store: Store;
  repository: Repository;
  gone: ReadonlySet<string>;
  settings: MiningSettings;
  sources: Sources;
  gradedBy: Task["gradedBy"];
  /** Validate again what was rejected before. */
  retry: boolean;
  execute: Executor;
  emit: Emit;
}

const ID_LENGTH = 10;

/**
 * Gives each change its verdict once, whatever its hash: every verdict is stored as it arrives, and a stored one is
 * reused.
 */
export class Judge {
  private readonly known: KnownTasks;
  private readonly settings: string;
  /** Candidates meet the known tasks in their own order, so the newest copy of a change is the one that is mined. */
  private readonly inTurn = pLimit(1);
  private readonly begun = new Map<Identified, Promise<unknown>>();

  constructor(private readonly options: JudgeOptions) {
    this.settings = digest([settingsDigest(options.settings), options.gradedBy]);
    this.known = new KnownTasks(options);
  }

  async judge(candidate: Candidate): Promise<Finding> {
    const { store, repository, retry } = this.options;
    const mined = this.known.minedFrom(candidate);
    if (mined) return this.findingOf(mined, candidate);
    const earlier = store.rejections.get(rejectionId(candidate));
    if (earlier?.settings === this.settings && !retry && !NEVER_FINAL.includes(earlier.reason))
      return { rejection: earlier };

    const { finding } = await this.inTurn(async () => {
      const refused = await unreadable(candidate, repository);
      if (refused) return { finding: this.validate(candidate, refused) };
      const files = { ...candidate.split, base: candidate.base, commit: candidate.commit };
      const change = { ...files, identity: await identityOf(files, repository) };
      const copies: Promise<unknown>[] = [];
      for (const [other, ended] of this.begun)
        if (await isCopy(change, other, repository)) copies.push(ended);
      const finding = Promise.all(copies).then(async () => {
        const task = await this.known.holding(change);
        return task ? this.findingOf(task, candidate) : this.validate(candidate, change);
      });
      this.begun.set(
        change,
        finding.catch(() => {}).finally(() => this.begun.delete(change)),
      );
      return { finding };
    });
    return finding;
  }

  private async validate(candidate: Candidate, change: Identified | Refusal): Promise<Finding> {
    const { execute, emit } = this.options;
    const spec = await this.specOf(candidate);
    const { commit, title } = spec;
    const reject = (refusal: Refusal): Finding => {
      emit({ type: "commit-rejected", commit, title, reason: refusal.reason });
      return { rejection: this.storeRejection(refusal, spec) };
    };
    emit({ type: "commit-started", commit, title });
    if ("reason" in change) return reject(change);
    if (spec.request === "")
      return reject({ reason: "no-request", detail: "Its message holds only references.", log: "" });
    const verdict = await execute(spec);
    if (!("task" in verdict)) return reject(verdict);
    const task = await this.known.add(verdict.task, change, candidate);
    emit({ type: "commit-accepted", commit, title, failToPass: task.failToPass.length });
    return this.findingOf(task, candidate);
  }

  private findingOf(task: Task, { base, commit }: Candidate): Finding {
    if (!task.dropped) return { task };
    const detail = `\`mergerate tasks restore ${task.id}\` brings it back.`;
    return {
      rejection: { base, commit, title: task.title, reason: "dropped", detail, settings: this.settings },
    };
  }

  private storeRejection({ reason, detail, log }: Refusal, { base, commit, title }: CommitSpec): Rejection {
    const { logs, rejections } = this.options.store;
    const error = blamesEnvironment(reason) ? errorLine(reason, log) : undefined;
    const rejection: Rejection = { base, commit, title, reason, detail, error, settings: this.settings };
    if (log) logs.write(rejectionLog(rejectionId(rejection)), log);
    rejections.put(rejection);
    return rejection;
  }

  private async specOf(candidate: Candidate): Promise<CommitSpec> {
    const { repository, settings, gradedBy, sources } = this.options;
    const { base, commit, commits } = candidate;
    const request = requestFrom(await messagesOf(candidate, repository));
    return {
      id: `${commit.slice(0, ID_LENGTH)}${gradedBy === "review" ? "-review" : ""}`,
      base,
      commit,
      date: commits[0].date,
      request,
      title: titleOf(request || commits[0].message),
      type: typeOf(request),
      ...(request === "" &&
        base !== "" &&
        (await sourcedRequest({ ...candidate.split, base, commit }, sources))),
      gradedBy,
      settings,
    };
  }
}

/** Why git cannot give the change with both of its trees, if it cannot. */
export async function unreadable(
  { base, commit }: Candidate,
  repository: Repository,
): Promise<Refusal | undefined> {
  if (base === "")
    return {
      reason: "no-parent",
      detail: "It is the first commit, or the oldest of a shallow clone.",
      log: "",
    };
  try {
    await repository.git(["rev-list", "--objects", "--quiet", `${base}^{tree}`, `${commit}^{tree}`, "--"]);
    return undefined;
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    const hash = /\b[0-9a-f]{40,}/.exec(error.message)?.[0];
    return {
      reason: "missing-object",
      detail: `Git cannot read ${hash ?? "its files"}.`,
      log: error.message,
    };
  }
}
