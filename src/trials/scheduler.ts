import { setMaxListeners } from "node:events";
import type { Emit } from "../domain/events.js";
import type { Caps } from "../domain/limits.js";
import type { TrialSpec } from "../domain/trial.js";
import type { Budget } from "./budget.js";
import { LowDisk } from "./capacity.js";
import { ErrorStreaks } from "./error-streaks.js";
import type { Executor } from "./executor.js";
import type { Ledger, Settled } from "./ledger.js";
import { Pace } from "./pace.js";
import type { PlannedTrial, PlannedTrials } from "./planned.js";
import type { Cell, CellResult, Policy, Round } from "./policy.js";
import { buyPatch, gradeStored, type SettlePorts } from "./settle.js";
import { concernsTaskAlone } from "./task-check.js";

export interface Schedule {
  run: string;
  policy: Policy;
  plannedTrials: PlannedTrials;
  caps: Caps;
  budget: Budget | undefined;
}

export interface SchedulerPorts {
  executor: Executor;
  ledger: Ledger;
  emit: Emit;
  signal: AbortSignal | undefined;
  /** Throws when the store has too little room for another result. */
  checkDisk(): void;
}

/** Why a run ended before its policy was done. */
export type Stop = { reason: "budget" } | { reason: "errors"; agent: string; error: string };

/** Workers come and go, so the free slots are counted this often even when no trial ends. */
const RECOUNT_MS = 500;

/** Runs what a policy asks for, as many trials at once as the executor takes. */
export class Scheduler {
  private readonly failure = new AbortController();
  private readonly trialPorts: SettlePorts;
  private readonly streaks = new ErrorStreaks();
  private readonly pace: Pace;
  private readonly running = new Set<string>();
  /** What starts next, last first: stored patches to grade, or the rest of the round in hand. */
  private ready: PlannedTrial[];
  /** The policy's last move, last first. */
  private rounds: Round[] = [];
  private position = 0;
  private stop: Stop | undefined;
  private lowDisk: LowDisk | undefined;
  private wake = (): void => {};

  constructor(
    private readonly schedule: Schedule,
    private readonly ports: SchedulerPorts,
  ) {
    const signal = AbortSignal.any([this.failure.signal, ...(ports.signal ? [ports.signal] : [])]);
    setMaxListeners(0, signal);
    this.pace = new Pace(schedule.plannedTrials, ports.ledger, ports.emit);
    this.ready = schedule.plannedTrials.all.filter(({ id }) => ports.ledger.awaitsGrading(id)).reverse();
    this.trialPorts = {
      ...ports,
      signal,
      budget: schedule.budget,
      fail: (error) => this.fail(error),
      onSpend: () => this.pace.tell(ports.executor.slots()),
    };
  }

  /** Whether it returns or throws, no trial is running any more. */
  async run(): Promise<Stop | undefined> {
    for (;;) {
      try {
        this.fill();
      } catch (error) {
        this.fail(error);
      }
      if (this.running.size === 0) break;
      await new Promise<void>((resolve) => {
        const timer = setTimeout(resolve, RECOUNT_MS);
        this.wake = () => {
          clearTimeout(timer);
          resolve();
        };
      });
    }
    this.trialPorts.signal.throwIfAborted();
    if (this.lowDisk) throw this.lowDisk;
    return this.stop;
  }

  /** Running trials have been paid for, so a disk that is merely low lets them finish. */
  private fail(error: unknown): void {
    if (error instanceof LowDisk) this.lowDisk ??= error;
    else this.failure.abort(error);
  }

  private fill(): void {
    while (
      !this.trialPorts.signal.aborted &&
      !this.lowDisk &&
      this.running.size < this.ports.executor.slots()
    ) {
      const trial = this.nextTrial();
      if (!trial) return;
      if (this.running.has(trial.id) || this.ports.ledger.get(trial.id)) continue;
      this.ports.checkDisk();
      this.running.add(trial.id);
      void this.settle(trial)
        .catch(this.trialPorts.fail)
        .finally(() => {
          this.running.delete(trial.id);
          this.wake();
        });
    }
  }

  private nextTrial(): PlannedTrial | undefined {
    while (this.ready.length === 0) {
      if (this.rounds.length === 0) this.rounds = this.ask();
      const round = this.rounds.at(-1)?.filter((cell) => this.resultOf(cell) === undefined);
      if (!round || this.halted()) return undefined;
      const trials = round.map((cell) => this.schedule.plannedTrials.at(cell));
      if (this.schedule.budget?.admit(trials) === false) {
        if (this.running.size === 0) this.stop = { reason: "budget" };
        return undefined;
      }
      this.rounds.pop();
      this.ready = trials.reverse();
    }
    return this.ready.pop();
  }

  /** A streak of errors stops the run only where there is something left to stop. */
  private halted(): boolean {
    this.stop ??= this.streaks.found;
    return this.stop !== undefined;
  }

  private ask(): Round[] {
    const move = this.schedule.policy.next({ get: (cell) => this.resultOf(cell) });
    if (move.type === "wait" && this.running.size === 0) throw new Error("The policy waits for nothing.");
    if (move.type !== "run") return [];
    if (move.rounds.some((round) => round.some((cell) => this.resultOf(cell) === undefined)))
      return move.rounds.toReversed();
    throw new Error("The policy asked for no new trial.");
  }

  private resultOf(cell: Cell): CellResult | "running" | undefined {
    const { id } = this.schedule.plannedTrials.at(cell);
    if (this.running.has(id)) return "running";
    const settled = this.ports.ledger.get(id);
    if (!settled) return undefined;
    const scored = settled.outcome === "resolved" || settled.outcome === "unresolved";
    return { resolved: scored ? settled.outcome === "resolved" : null, cost: settled.cost };
  }

  private async settle(trial: PlannedTrial): Promise<void> {
    const { ledger, emit, executor } = this.ports;
    const { budget } = this.schedule;
    const names = { trial: trial.id, task: trial.task.id, agent: trial.agent.name };
    const started = performance.now();
    if (ledger.needsAgent(trial.id) && budget?.bars(trial)) {
      budget.release(trial.id);
      this.stop ??= { reason: "budget" };
      return;
    }
    const spec = ledger.needsAgent(trial.id) && this.specOf(trial);
    this.pace.tell(executor.slots());
    // That wait is not the agent's, and a failure in it becomes the trial's error below.
    await executor.prepare?.(trial.task).catch(() => {});
    emit({ type: "trial-started", ...names });
    if (spec) await buyPatch(trial, spec, this.trialPorts);
    budget?.release(trial.id);
    if (ledger.awaitsGrading(trial.id)) await gradeStored(trial, this.trialPorts);
    const settled = ledger.get(trial.id);
    if (!settled) throw new Error(`Trial ${trial.id} ended with no outcome.`);
    this.noteStop(trial, settled);
    emit({ type: "trial-finished", ...names, ...settled });
    this.pace.finished((performance.now() - started) / 1000);
    this.pace.tell(executor.slots());
  }

  /** Notes what in a trial's outcome may end the run: the budget, or one error too many. */
  private noteStop(trial: PlannedTrial, { outcome, reason = "" }: Settled): void {
    if (outcome !== "error") {
      this.streaks.add(trial.agent.name, undefined);
      return;
    }
    if (this.schedule.budget?.bars(trial)) this.stop ??= { reason: "budget" };
    // Retries come first, so a few tasks that always fail would otherwise keep every later run from getting on.
    const isKnown = this.ports.ledger.erredBefore(trial.id) || concernsTaskAlone(reason);
    if (!isKnown) this.streaks.add(trial.agent.name, reason);
  }

  private specOf({ task, request, agent, attempt }: PlannedTrial): TrialSpec {
    const { run, policy, caps } = this.schedule;
    const provenance = { run, purpose: policy.purpose, seed: policy.seed, position: this.position++ };
    return { task, request, agent, attempt, caps, provenance };
  }
}
