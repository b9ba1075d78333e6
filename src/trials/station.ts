import { availableParallelism } from "node:os";
import pLimit, { type LimitFunction } from "p-limit";
import type { AgentHost } from "../agents/host.js";
import type { Task } from "../domain/task.js";
import type { TrialResult, TrialSpec } from "../domain/trial.js";
import { type Graded, gradePatch } from "../grading/grade.js";
import type { Budget } from "../models/gateway/session.js";
import type { WorkspacePorts } from "../workspace/ports.js";
import { checkFreeDisk, whileDiskLasts } from "./capacity.js";
import { OutfitCheck } from "./outfit-check.js";
import { ReferenceCheck, type ReferenceCheckPorts } from "./reference-check.js";
import { runTrial } from "./run-trial.js";

export interface StationOptions extends Omit<ReferenceCheckPorts, "grade"> {
  privateLoopback: boolean;
  /** Where environments and workspaces go. */
  cache: string;
}

/** One machine's share of the work, whether it is the user's own or a worker. */
export class Station {
  /** Agents mostly wait, but tests compute, and fail on time or on a taken port when too many run at once. */
  private readonly testing: LimitFunction;
  private readonly references: ReferenceCheck;
  private readonly outfits = new OutfitCheck();

  constructor(private readonly options: StationOptions) {
    this.testing = pLimit(options.privateLoopback ? availableParallelism() : 1);
    this.references = new ReferenceCheck({ ...options, grade: (...job) => this.gradeInTurn(...job) });
  }

  async run(
    spec: TrialSpec,
    ports: WorkspacePorts & { agents: AgentHost; budget: Budget },
  ): Promise<TrialResult> {
    checkFreeDisk(this.options.cache);
    await this.references.ensure(spec.task, ports);
    await this.outfits.ensure(spec, ports);
    return whileDiskLasts(this.options.cache, () => runTrial(spec, ports));
  }

  async grade(task: Task, patch: Buffer, machine: WorkspacePorts): Promise<Graded> {
    await this.references.ensure(task, machine);
    return this.gradeInTurn(task, patch, machine);
  }

  testInTurn<Result>(work: () => Promise<Result>, signal: AbortSignal | undefined): Promise<Result> {
    return this.testing(() => {
      signal?.throwIfAborted();
      return whileDiskLasts(this.options.cache, work);
    });
  }

  private gradeInTurn(task: Task, patch: Buffer, machine: WorkspacePorts): Promise<Graded> {
    return this.testInTurn(() => gradePatch(task, patch, machine), machine.signal);
  }
}
