import { randomUUID } from "node:crypto";
import type { Agent } from "../domain/agent.js";
import type { Concern } from "../domain/concern.js";
import { graderVersion, gradingId, type Outcome } from "../domain/grading.js";
import { ended, type Launch } from "../domain/launch.js";
import { otherModel, type Trial, type TrialResult, type TrialSpec, trialKey } from "../domain/trial.js";
import type { Graded } from "../grading/grade.js";
import { concernsOf } from "../measures/concerns.js";
import { gradingLog, transcriptLog } from "../store/logs.js";
import type { Store } from "../store/store.js";
import type { PlannedTrial } from "./planned.js";
import { TrackRecord } from "./track-record.js";

/** What became of a trial. */
export interface Settled {
  /** Null for a patch that only people can grade. */
  outcome: Outcome | null;
  /** Why it is not resolved. */
  reason: string | undefined;
  /** Required tests that were not held against it, since they failed with the human's fix too. */
  excused: string[];
  /** The model that did the work, where that is not the one named. */
  ran: string | null;
  cost: number | null;
  seconds: number;
}

/** The store as one run sees it: what is finished, what is bought but ungraded, and what was spent on these trials. */
export class Ledger {
  /** US dollars at known prices, earlier runs and lost launches included. */
  spent = 0;
  /** What the calls of unknown price count against a budget, besides. */
  assumed = 0;
  private readonly spentBefore: number;
  private readonly records = new Map<string, TrackRecord>();
  private readonly settled = new Map<string, Settled>();
  private readonly ungraded = new Set<string>();
  private readonly erred = new Set<string>();
  private readonly launches = new Map<string, Launch>();
  /** Of the agents that had stored patches when the run began. */
  private readonly names = new Set<string>();

  constructor(
    private readonly store: Store,
    trials: PlannedTrial[],
  ) {
    const planned = new Map(trials.map((trial) => [trial.id, trial]));
    for (const stored of store.trials.all()) {
      if (stored.patch === null) {
        this.erred.add(stored.id);
        continue;
      }
      this.recordOf(stored.agent).add(stored);
      this.names.add(stored.agent.name);
      const trial = planned.get(stored.id);
      if (trial) this.restore(trial, stored);
    }
    for (const launch of store.launches.all()) if (planned.has(launch.trial)) this.count(ended(launch));
    this.spentBefore = this.spent;
  }

  get spentNow(): number {
    return this.spent - this.spentBefore;
  }

  /** An error of an earlier run is not settled, so it is tried again. */
  get(id: string): Settled | undefined {
    return this.settled.get(id);
  }

  erredBefore(id: string): boolean {
    return this.erred.has(id);
  }

  awaitsGrading(id: string): boolean {
    return this.ungraded.has(id);
  }

  needsAgent(id: string): boolean {
    return !this.settled.has(id) && !this.ungraded.has(id);
  }

  /** Of this agent's trials on any task that ran to their own end. */
  recordOf({ fingerprint }: Agent): TrackRecord {
    const record = this.records.get(fingerprint) ?? new TrackRecord();
    this.records.set(fingerprint, record);
    return record;
  }

  /** The name has trials, but none with today's program, settings, caps and grants. */
  hasChanged(agent: Agent): boolean {
    return this.names.has(agent.name) && this.recordOf(agent).trials === 0;
  }

  patchOf(trial: PlannedTrial): Buffer {
    return this.store.patches.get(this.stored(trial).patch ?? "");
  }

  concernsOf(planned: PlannedTrial): Concern[] {
    const { id, task } = planned;
    const grading = this.store.gradings.get(gradingId(id, graderVersion(task)));
    return concernsOf({ trial: this.stored(planned), task, grading, store: this.store });
  }

  begin(trial: PlannedTrial, run: string): Launch {
    const startedAt = new Date().toISOString();
    const launch = { id: randomUUID(), trial: trial.id, task: trial.task.id, run, startedAt, cost: 0 };
    this.store.launches.put(launch);
    return launch;
  }

  recordSpend(launch: Launch): void {
    this.count(launch);
    this.store.launches.put(launch);
  }

  recordResult(trial: PlannedTrial, spec: TrialSpec, result: TrialResult): void {
    const { patch, transcript, ...measures } = result;
    const home = this.store.of(trial.task.id);
    const stored = home.transaction(() => {
      const row: Trial = {
        ...measures,
        id: trial.id,
        key: trialKey(spec),
        agent: { ...spec.agent, files: undefined },
        variant: spec.request.variant,
        caps: spec.caps,
        provenance: spec.provenance,
        patch: patch === null ? null : home.patches.put(Buffer.from(patch, "base64")),
        finishedAt: new Date().toISOString(),
      };
      this.store.trials.put(row);
      return row;
    });
    // The patch goes first: where the disk has room for only one of them, it is the one that was paid for.
    this.store.logs.write(transcriptLog(trial.id), transcript);
    if (stored.patch === null) this.settle(stored, "error", stored.detail);
    else {
      this.recordOf(stored.agent).add(stored);
      this.restore(trial, stored);
    }
  }

  recordGrade(trial: PlannedTrial, { grade, log }: Graded): void {
    this.store.logs.write(gradingLog(trial.id), log);
    this.store.gradings.put({ ...grade, trial: trial.id, grader: graderVersion(trial.task) });
    this.settle(this.stored(trial), grade.outcome, grade.reason, grade.excused);
  }

  private restore({ id, task }: PlannedTrial, stored: Trial): void {
    const grading = this.store.gradings.get(gradingId(id, graderVersion(task)));
    if (task.gradedBy === "review") this.settle(stored, null, undefined);
    else if (grading && grading.outcome !== "error")
      this.settle(stored, grading.outcome, grading.reason, grading.excused);
    else this.ungraded.add(id);
  }

  private settle(
    trial: Trial,
    outcome: Outcome | null,
    reason: string | undefined,
    excused: string[] = [],
  ): void {
    const { id, usage, seconds } = trial;
    const ran = otherModel(trial) ?? null;
    this.ungraded.delete(id);
    this.settled.set(id, { outcome, reason, excused, ran, cost: usage.cost, seconds: seconds.agent });
  }

  private count(launch: Launch): void {
    const before = this.launches.get(launch.id);
    this.spent += launch.cost - (before?.cost ?? 0);
    this.assumed += (launch.assumed ?? 0) - (before?.assumed ?? 0);
    this.launches.set(launch.id, launch);
  }

  private stored({ id }: PlannedTrial): Trial {
    const stored = this.store.trials.get(id);
    if (!stored) throw new Error(`The store has no trial ${id}.`);
    return stored;
  }
}
