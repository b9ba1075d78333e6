import { digest } from "../domain/digest.js";
import type { Emit } from "../domain/events.js";
import { blamesEnvironment, type Reason, type Rejection, rejectionId } from "../domain/rejection.js";
import { isSameChange, type Task } from "../domain/task.js";
import { assess } from "../fairness/assess.js";
import { withInterfaceNote } from "../fairness/note.js";
import type { Repository } from "../git/repository.js";
import { rejectionLog } from "../store/logs.js";
import type { Store } from "../store/store.js";
import type { Candidate } from "./history/candidates.js";
import { errorLine } from "./logs.js";
import type { Finding } from "./miner.js";
import { type Sources, sourcedRequest } from "./request/sources.js";
import { messagesOf, requestFrom, titleOf, typeOf } from "./request/text.js";
import { type MiningSettings, settingsDigest } from "./settings.js";
import type { CommitSpec, Verdict } from "./validation/verdict.js";

/** Validates one change, here or on a worker. */
export type Executor = (spec: CommitSpec) => Promise<Verdict>;

export interface JudgeOptions {
  store: Store;
  repository: Repository;
  settings: MiningSettings;
  sources: Sources;
  gradedBy: Task["gradedBy"];
  /** Validate again what was rejected before. */
  retry: boolean;
  execute: Executor;
  emit: Emit;
}

const ID_LENGTH = 10;
/** These cost nothing to find again, and are mended from outside the settings. */
const NEVER_FINAL: Reason[] = ["no-request", "missing-tool"];

/** Gives each candidate its verdict once: every verdict is stored as it arrives, and a stored one is reused. */
export class Judge {
  private readonly taskHolding = new Map<string, Task>();
  private readonly earlierTasks: Task[];
  private readonly settings: string;

  constructor(private readonly options: JudgeOptions) {
    this.settings = digest([settingsDigest(options.settings), options.gradedBy]);
    this.earlierTasks = options.store.tasks
      .all()
      .filter(({ gradedBy, base, commit }) => gradedBy === options.gradedBy && base !== commit);
    for (const task of this.earlierTasks) this.remember(task);
  }

  async judge(candidate: Candidate): Promise<Finding> {
    const { store, retry, execute, emit } = this.options;
    const { commit, commits } = candidate;
    const known = commits.map((one) => this.taskHolding.get(one.commit)).find(Boolean);
    if (known) return this.findingOf(known, candidate);
    const earlier = store.rejections.get(rejectionId(candidate));
    if (earlier?.settings === this.settings && !retry && !NEVER_FINAL.includes(earlier.reason))
      return { rejection: earlier };

    const spec = await this.specOf(candidate);
    const { title } = spec;
    emit({ type: "commit-started", commit, title });
    const verdict = refusal(spec) ?? (await execute(spec));
    if ("task" in verdict) {
      const task = await this.storeTask(verdict.task, candidate);
      emit({ type: "commit-accepted", commit, title, failToPass: task.failToPass.length });
      return this.findingOf(task, candidate);
    }
    const rejection = this.storeRejection(verdict, spec);
    emit({ type: "commit-rejected", commit, title, reason: rejection.reason });
    return { rejection };
  }

  private findingOf(task: Task, { base, commit }: Candidate): Finding {
    if (!task.dropped) return { task };
    const detail = `\`mergerate tasks restore ${task.id}\` brings it back.`;
    return {
      rejection: { base, commit, title: task.title, reason: "dropped", detail, settings: this.settings },
    };
  }

  /** Where the change has been imported already, that task stays, and learns which commits it stands for. */
  private async storeTask(validated: Task, candidate: Candidate): Promise<Task> {
    const { store, repository } = this.options;
    const commits = candidate.commits.map(({ commit }) => commit);
    const twin = this.earlierTasks.find((other) => isSameChange(validated, other));
    const fairness = await assess(twin ?? validated, repository);
    const task: Task = twin
      ? { ...twin, commits }
      : { ...withInterfaceNote(validated, fairness), ...(commits.length > 1 && { commits }) };
    store.transaction(() => {
      store.tasks.put(task);
      store.fairness.put(fairness);
      store.rejections.delete(rejectionId(candidate));
    });
    this.remember(task);
    return task;
  }

  private storeRejection(
    { reason, detail, log }: Exclude<Verdict, { task: Task }>,
    { base, commit, title }: CommitSpec,
  ): Rejection {
    const { logs, rejections } = this.options.store;
    const error = blamesEnvironment(reason) ? errorLine(log) : undefined;
    const rejection: Rejection = { base, commit, title, reason, detail, error, settings: this.settings };
    if (log) logs.write(rejectionLog(rejectionId(rejection)), log);
    rejections.put(rejection);
    return rejection;
  }

  private remember(task: Task): void {
    for (const commit of task.commits ?? [task.commit]) this.taskHolding.set(commit, task);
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
      ...(request === "" && base !== "" && (await sourcedRequest(candidate, sources))),
      gradedBy,
      settings,
    };
  }
}

function refusal({ base, request }: CommitSpec): Verdict | undefined {
  if (base === "")
    return {
      reason: "no-parent",
      detail: "It is the first commit, or the oldest of a shallow clone.",
      log: "",
    };
  return request === ""
    ? { reason: "no-request", detail: "Its message holds only references.", log: "" }
    : undefined;
}
