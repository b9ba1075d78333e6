import { z } from "zod";
import type { AgentHost } from "../agents/host.js";
import { InputError, messageOf } from "../domain/errors.js";
import type { TrialResult } from "../domain/trial.js";
import { BaselineSpec, takeBaseline } from "../mining/validation/baseline.js";
import { validateCommit } from "../mining/validation/validate.js";
import { CommitSpec } from "../mining/validation/verdict.js";
import type { Delivery } from "../queue/delivery.js";
import { RunJob, Sources } from "../trials/remote/jobs.js";
import type { Mirrors } from "../trials/remote/mirrors.js";
import { OrderedAgents } from "../trials/remote/ordered-agents.js";
import { workerBudget } from "../trials/remote/worker-budget.js";
import type { TrialRunner } from "../trials/run-trial.js";
import type { WorkspacePorts } from "../workspace/ports.js";

const ValidationJob = z.object({ kind: z.literal("validation"), sources: Sources, spec: CommitSpec });
export type ValidationJob = z.infer<typeof ValidationJob>;

const BaselineJob = z.object({ kind: z.literal("baseline"), sources: Sources, spec: BaselineSpec });
export type BaselineJob = z.infer<typeof BaselineJob>;

const Job = z.discriminatedUnion("kind", [RunJob, ValidationJob, BaselineJob]);
type Job = z.infer<typeof Job>;

export interface HandlerPorts {
  mirrors: Mirrors;
  /** For jobs that bring no sources. */
  bare: WorkspacePorts;
  runner: TrialRunner;
  own: Pick<AgentHost, "config" | "env" | "emit">;
}

/** Does each kind of job with the code that a local run uses. */
export class JobHandler {
  done = 0;
  private readonly agents: OrderedAgents;

  constructor(private readonly ports: HandlerPorts) {
    this.agents = new OrderedAgents(ports.own);
  }

  async handle(delivery: Delivery): Promise<unknown> {
    const { emit } = this.ports.own;
    const job = Job.parse(delivery.payload);
    emit({ type: "notice", level: "info", message: describe(job) });
    try {
      const answer = await this.answer(job, delivery);
      this.done++;
      return answer;
    } catch (error) {
      if (!delivery.signal.aborted) emit({ type: "notice", level: "warning", message: messageOf(error) });
      throw error;
    }
  }

  private async answer(job: Job, delivery: Delivery): Promise<unknown> {
    const { runner, mirrors, bare } = this.ports;
    const { signal } = delivery;
    if (job.kind === "agent") return (await this.agents.prepare(job.order, { ...bare, signal })).planned;
    using mirror = await mirrors.borrow(job.sources);
    const machine = { ...mirror.machine, signal };
    if (job.kind === "trial") return await this.runTrial(job, machine, delivery);
    if (job.kind === "baseline")
      return await runner.testInTurn(() => takeBaseline(job.spec, machine), signal);
    if (job.kind === "validation")
      return await runner.testInTurn(() => validateCommit(job.spec, machine), signal);
    return await runner.grade(job.task, Buffer.from(job.patch, "base64"), machine);
  }

  private async runTrial(
    job: Extract<Job, { kind: "trial" }>,
    machine: WorkspacePorts,
    delivery: Delivery,
  ): Promise<TrialResult> {
    const { planned, agents } = await this.agents.prepare(job.order, machine);
    const { name, version, fingerprint } = planned.agent;
    if (fingerprint !== job.fingerprint) {
      throw new InputError(
        `The agent ${JSON.stringify(name)} is not the same here as on another worker (version ${version ?? "none"} against ${job.spec.agent.version ?? "none"}).`,
        "Give every worker the same programs, providers and grants, or give the agent a `version`.",
      );
    }
    const budget = workerBudget(job.launch, job.budgeted, delivery);
    return this.ports.runner.run(job.spec, { ...machine, agents, budget });
  }
}

function describe(job: Job): string {
  switch (job.kind) {
    case "agent":
      return `Checking the agent ${job.order.name}`;
    case "trial":
      return `Running ${job.spec.agent.name} on ${job.spec.task.id}`;
    case "validation":
      return `Validating ${job.spec.id}`;
    case "baseline":
      return `Taking the baseline of ${job.spec.task.id}`;
    case "grade":
      return `Grading a patch for ${job.task.id}`;
  }
}
