import type { Agent } from "../domain/agent.js";
import { sum } from "../stats/summary.js";
import type { Ledger } from "./ledger.js";
import type { PlannedTrial } from "./planned.js";

/** Sums of prices carry rounding errors, which must not decide whether the budget is spent. */
const ROUNDING = 1e-9;
/** Room kept for a running trial, as a multiple of its agent's dearest so far. */
const HEADROOM = 2;

/**
 * Keeps what a run's trials have cost, in this run and earlier ones, within a limit. Cutting a trial short would
 * count against whichever agent works longest, so the budget rather declines to begin a round. Only when a round
 * costs far more than any before it are its trials stopped, and those go unscored.
 */
export class Budget {
  /** The trials that are admitted and unfinished, with what each has cost so far. */
  private readonly open = new Map<string, { agent: Agent; cost: number }>();

  constructor(
    readonly limit: number,
    private readonly ledger: Ledger,
    /** The most that a trial of this agent may cost. */
    private readonly capOf: (agent: Agent) => number,
  ) {}

  get left(): number {
    const left = this.limit - this.ledger.spent - this.ledger.assumed;
    return left > ROUNDING ? left : 0;
  }

  /** Whether the round can begin now. If not, it may once an open trial has finished. */
  admit(round: PlannedTrial[]): boolean {
    const agents = round.map(({ agent }) => agent);
    if (!this.affords(agents)) return false;
    for (const { id, agent } of round) this.open.set(id, { agent, cost: 0 });
    return true;
  }

  /** Takes what a running trial has cost so far. */
  charge({ id, agent }: PlannedTrial, cost: number): void {
    this.open.set(id, { agent, cost });
  }

  /** True when the money is gone and this trial would need some. */
  bars({ agent }: PlannedTrial): boolean {
    return this.left === 0 && this.capOf(agent) > 0;
  }

  release(trial: string): void {
    this.open.delete(trial);
  }

  private affords(agents: Agent[]): boolean {
    if (agents.every((agent) => this.capOf(agent) === 0)) return true;
    const { left } = this;
    if (left === 0) return false;
    if (this.open.size === 0) return sum(agents.map((agent) => this.likely(agent))) <= left + ROUNDING;
    const kept = sum([...this.open.values()].map(({ agent, cost }) => Math.max(0, this.room(agent) - cost)));
    return kept + sum(agents.map((agent) => this.room(agent))) <= left + ROUNDING;
  }

  /** With no history the first round runs alone, to learn the cost. */
  private likely(agent: Agent): number {
    return this.ledger.recordOf(agent).meanCost ?? 0;
  }

  private room(agent: Agent): number {
    const { dearest } = this.ledger.recordOf(agent);
    return Math.min(this.capOf(agent), dearest === null ? Number.POSITIVE_INFINITY : HEADROOM * dearest);
  }
}
