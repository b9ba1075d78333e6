import { InputError } from "../../domain/errors.js";
import { counted } from "../../domain/figures.js";
import { groupBy } from "../../domain/group-by.js";
import { listed } from "../../domain/phrases.js";
import type { Task } from "../../domain/task.js";
import { assess } from "../../fairness/assess.js";
import { withInterfaceNote } from "../../fairness/note.js";
import type { Machine } from "../../project/machine.js";
import { onMachine } from "../../project/on-machine.js";
import type { Member } from "../../project/project.js";
import { rejectionLog } from "../../store/logs.js";
import type { Counts } from "../format.js";

/** Why a task cannot run here. */
export interface UnfitTask {
  why: string;
  log?: string;
}

/** The tasks of one import. Each is stored once it has been validated, so the same command resumes. */
export class Intake {
  private stored = 0;
  private known = 0;
  private readonly refused: { id: string; why: string }[] = [];

  constructor(readonly project: Member) {}

  refuse(id: string, why: string): void {
    this.refused.push({ id, why });
  }

  /** A task that is already here is never replaced, since trials may rest on it. */
  async validate<Job extends { id: string }>(
    jobs: Job[],
    validate: (job: Job, machine: Machine) => Promise<Task | UnfitTask>,
  ): Promise<void> {
    const { store, repository, signal } = this.project;
    const fresh: Job[] = [];
    for (const [id, [job, ...twins]] of groupBy(jobs, ({ id }) => id)) {
      if (store.tasks.get(id)) this.known++;
      else if (twins.length > 0) this.refuse(id, "several tasks have this id");
      else if (job) fresh.push(job);
    }
    await onMachine(this.project, "tasks validated", fresh, async (job, machine) => {
      const verdict = await validate(job, machine);
      signal?.throwIfAborted();
      if ("why" in verdict) {
        const log = rejectionLog(job.id);
        if (verdict.log) store.logs.write(log, verdict.log);
        this.refuse(job.id, verdict.log ? `${verdict.why} (see ${store.logs.path(log)})` : verdict.why);
      } else {
        const fairness = await assess(verdict, repository);
        store.transaction(() => {
          store.tasks.put(withInterfaceNote(verdict, fairness));
          store.fairness.put(fairness);
        });
        this.stored++;
      }
    });
  }

  finish(): Counts {
    const { emit } = this.project;
    const lines = [...groupBy(this.refused, ({ why }) => why)].map(
      ([why, tasks]) => `Left out ${listed(tasks.map(({ id }) => id))}: ${why}.`,
    );
    if (this.stored + this.known === 0)
      throw new InputError(
        ["None of these tasks can run here.", ...lines].join("\n"),
        "docs/formats.md says what an imported task needs.",
      );
    for (const message of lines) emit({ type: "notice", level: "warning", message });
    if (this.known > 0)
      emit({
        type: "notice",
        level: "info",
        message: `Kept ${counted(this.known, "task")} of the same id as it was here.`,
      });
    return { task: this.stored };
  }
}
