import type { TrialLookup } from "../../analysis/lookup.js";
import { Race, type RaceRules } from "../../analysis/racing/race.js";
import type { Move, Policy, ResultsSoFar, Round } from "../policy.js";
import { inTurn } from "./grid.js";

export interface RaceSetting {
  variant: string;
  seed: number;
  /** Trials that can run at once. */
  slots(): number;
}

/** Every agent still racing gets the next task, until one is left or the tasks run out. */
export class RacePolicy implements Policy {
  readonly purpose = "race";
  readonly seed: number;
  /** What the results so far say. It only spares judging them again, since a result never changes. */
  readonly race: Race;

  constructor(
    private readonly rules: RaceRules,
    private readonly setting: RaceSetting,
  ) {
    this.seed = setting.seed;
    this.race = new Race(rules);
  }

  cells(): Round {
    return this.rules.tasks.flatMap((_, position) => this.roundAt(position, this.rules.agents));
  }

  next(results: ResultsSoFar): Move {
    const { race, rules, setting } = this;
    const lookup: TrialLookup = (task, agent, attempt) => {
      const result = results.get({ task, agent, variant: setting.variant, attempt });
      return result === "running" ? undefined : result;
    };
    race.advance(lookup);
    if (race.isOver) return { type: "done" };

    // Rounds begun early keep the slots busy behind a slow trial, and are wasted on an agent that then stops.
    const racing = race.stillRacing;
    const ahead = Math.ceil((2 * (setting.slots() - 1)) / (racing.length * rules.attempts));
    const last = Math.min(race.judged + ahead, rules.tasks.length - 1);
    for (let position = race.judged; position <= last; position++) {
      const open = this.roundAt(position, racing).filter((cell) => results.get(cell) === undefined);
      if (open.length > 0) return { type: "run", rounds: [open] };
    }
    return { type: "wait" };
  }

  private roundAt(position: number, agents: string[]): Round {
    const task = this.rules.tasks[position] ?? "";
    const round: Round = [];
    for (let attempt = 1; attempt <= this.rules.attempts; attempt++)
      for (const agent of inTurn(agents, position))
        round.push({ task, agent, variant: this.setting.variant, attempt });
    return round;
  }
}
