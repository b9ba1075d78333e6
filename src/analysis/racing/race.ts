import type { z } from "zod";
import type { RaceRules as StoredRules } from "../../domain/experiment.js";
import { ALPHA } from "../../stats/distributions.js";
import { type Finished, finishedAttempts, meanOverScored, passRate, type TrialLookup } from "../lookup.js";
import { best, byCodePoint } from "../order.js";
import { Duel, type Showing } from "./duel.js";

export interface RaceRules extends z.infer<typeof StoredRules> {
  agents: string[];
  attempts: number;
  /** By agent, the US dollars a trial that take the place of its metered cost. */
  seatCosts?: ReadonlyMap<string, number | undefined>;
}

/** Why an agent left the race. Only `shown-worse` is a finding; `unlikely-pick` is a judgement on spending. */
export interface RaceExit {
  reason: "shown-worse" | "unlikely-pick";
  behind: string;
  /** The tasks that the race had judged by then. */
  after: number;
  eValue: number;
}

class Lane {
  exit: RaceExit | undefined;
  everScored = false;
  private readonly duels = new Map<Lane, Duel>();

  constructor(readonly name: string) {}

  against(other: Lane): Duel {
    const duel = this.duels.get(other) ?? new Duel();
    this.duels.set(other, duel);
    return duel;
  }
}

/**
 * Judges the tasks strictly in their order, and each only once every agent still racing has finished it. So
 * neither the speed of a trial, nor how many ran at once, nor a restart can change who is stopped or picked.
 */
export class Race {
  /** How many tasks, from the first, have been judged. */
  judged = 0;
  /** The rules' worth, until a trial of unknown cost makes the race start again on pass rate. */
  worth: number | undefined;
  private lanes: Lane[] = [];
  private racing: Lane[] = [];

  constructor(readonly rules: RaceRules) {
    this.start(rules.worth);
  }

  /** The e-value at which the best agent has a chance of 5% at most of being shown worse by any other. */
  get threshold(): number {
    return (this.rules.agents.length - 1) / ALPHA;
  }

  get isOver(): boolean {
    return this.racing.length < 2 || this.judged === this.rules.tasks.length;
  }

  get stillRacing(): string[] {
    return this.racing.map(({ name }) => name);
  }

  /** The one ahead of the most others still racing. Equals go by name. */
  get leader(): string | undefined {
    return this.leading()?.name;
  }

  exitOf(agent: string): RaceExit | undefined {
    return this.lanes.find(({ name }) => name === agent)?.exit;
  }

  /** Those still racing that are level with the leader. */
  get level(): string[] {
    const leader = this.leading();
    return this.racing
      .filter((other) => leader && other !== leader && other.everScored && leader.against(other).lead === 0)
      .map(({ name }) => name);
  }

  /** Judges every further task whose results are all in. */
  advance(lookup: TrialLookup): void {
    const { tasks, attempts, seatCosts, followers = [] } = this.rules;
    while (!this.isOver) {
      const task = tasks[this.judged] ?? "";
      const round = this.racing.map(({ name }) =>
        finishedAttempts(lookup, task, name, attempts).map((trial) => ({
          ...trial,
          cost: seatCosts?.get(name) ?? trial.cost,
        })),
      );
      if (round.some((trials) => trials.length < attempts)) return;
      if (this.worth !== undefined && round.some((trials) => trials.some(isUnpriced))) this.start(undefined);
      else
        this.judge(
          round.map((trials) => this.showingOf(trials)),
          !followers.includes(task),
        );
    }
  }

  private start(worth: number | undefined): void {
    this.worth = worth;
    this.judged = 0;
    this.lanes = this.rules.agents.toSorted(byCodePoint).map((name) => new Lane(name));
    this.racing = this.lanes;
  }

  private showingOf(trials: Finished[]): Showing {
    const { worth, rules } = this;
    const rate = passRate(trials);
    if (worth === undefined) return { value: rate, bounded: rate };
    const cost = meanOverScored(trials, (trial) => trial.cost ?? 0);
    const capped = Math.min(cost, rules.costCap);
    return { value: rate - cost / worth, bounded: (rate * worth - capped) / (worth + rules.costCap) };
  }

  private judge(showings: Showing[], isFresh: boolean): void {
    this.judged += 1;
    this.racing.forEach((first, position) => {
      const ours = showings[position];
      first.everScored ||= !Number.isNaN(ours?.value);
      this.racing.forEach((second, other) => {
        const theirs = showings[other];
        if (ours && theirs && first !== second) first.against(second).add(ours, theirs, isFresh);
      });
    });
    const leader = this.leading();
    for (const lane of this.racing) if (leader && lane !== leader) lane.exit = this.exit(lane, leader);
    this.racing = this.racing.filter(({ exit }) => !exit);
  }

  private exit(lane: Lane, leader: Lane): RaceExit | undefined {
    const exitBehind = (rival: Lane, reason: RaceExit["reason"]): RaceExit => {
      return { reason, behind: rival.name, after: this.judged, eValue: rival.against(lane).eValue };
    };
    const better = this.racing.find((rival) => {
      const duel = rival.against(lane);
      return duel.eValue >= this.threshold && duel.isSafe;
    });
    if (better) return exitBehind(better, "shown-worse");

    const remaining = this.rules.tasks.length - this.judged;
    const duel = leader.against(lane);
    const futile = this.rules.futility && remaining > 0 && duel.isSafe && duel.isFutile(remaining);
    return futile ? exitBehind(leader, "unlikely-pick") : undefined;
  }

  private leading(): Lane | undefined {
    const scored = this.racing.filter(({ everScored }) => everScored);
    return best(scored, (lane) =>
      scored.reduce((net, other) => net + Math.sign(lane.against(other).lead), 0),
    );
  }
}

function isUnpriced({ resolved, cost }: Finished): boolean {
  return resolved !== null && cost === null;
}
