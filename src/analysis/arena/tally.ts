import { InputError } from "../../domain/errors.js";
import type { Vote } from "../../domain/votes.js";
import type { SetupMatch } from "./findings.js";

const MOST_MODELS = 1000;

export interface ArenaModel {
  name: string;
  /** Its position in the tally. */
  at: number;
  wins: number;
  losses: number;
  ties: number;
}

export interface Score {
  winsA: number;
  winsB: number;
  ties: number;
}

/** All the votes between two models, of which `a` comes first in the tally. */
export interface Pairing {
  a: ArenaModel;
  b: ArenaModel;
  /** By the prompt's position in the tally. */
  scores: Map<number, Score>;
  setups: Set<SetupMatch>;
}

/** The votes, counted by model, pair and prompt. Everything is in name order, so the order of votes is of no account. */
export class VoteCount {
  readonly models: ArenaModel[];
  /** A vote that names no prompt has one of its own here, without a name. */
  readonly prompts: (string | undefined)[];
  readonly setups: Record<SetupMatch, number> = { same: 0, differs: 0, "not-logged": 0 };
  private readonly byKey = new Map<number, Pairing>();

  constructor(votes: readonly Vote[]) {
    const names = [...new Set(votes.flatMap(({ a, b }) => [a, b]))].sort();
    if (names.length < 2 || names.length > MOST_MODELS) {
      throw new InputError(
        `The votes name ${names.length} models, and an arena takes from 2 to ${MOST_MODELS}.`,
        "Check that the left and right columns hold the models' names.",
      );
    }
    this.models = names.map((name, at) => ({ name, at, wins: 0, losses: 0, ties: 0 }));
    this.prompts = [...new Set(votes.flatMap(({ prompt }) => prompt ?? []))].sort();
    const models = new Map(this.models.map((model) => [model.name, model]));
    const prompts = new Map(this.prompts.map((prompt, at) => [prompt, at]));
    for (const vote of votes) {
      const a = models.get(vote.a);
      const b = models.get(vote.b);
      if (a && b && a !== b) this.add(vote, a, b, prompts.get(vote.prompt) ?? this.newUnnamedPrompt());
    }
  }

  get pairings(): Pairing[] {
    return [...this.byKey].sort(([one], [other]) => one - other).map(([, pairing]) => pairing);
  }

  between(one: ArenaModel, other: ArenaModel): Pairing | undefined {
    return this.byKey.get(keyOf(one, other));
  }

  /** Returns its position. */
  private newUnnamedPrompt(): number {
    this.prompts.push(undefined);
    return this.prompts.length - 1;
  }

  private add(vote: Vote, left: ArenaModel, right: ArenaModel, prompt: number): void {
    const [a, b] = left.at < right.at ? [left, right] : [right, left];
    const pairing: Pairing = this.between(a, b) ?? { a, b, scores: new Map(), setups: new Set() };
    const score = pairing.scores.get(prompt) ?? { winsA: 0, winsB: 0, ties: 0 };
    this.byKey.set(keyOf(a, b), pairing);
    pairing.scores.set(prompt, score);
    const setup = setupMatch(vote);
    pairing.setups.add(setup);
    this.setups[setup] += 1;
    if (vote.winner === "tie") {
      for (const counts of [score, a, b]) counts.ties += 1;
      return;
    }
    const [winner, loser] = vote.winner === "a" ? [left, right] : [right, left];
    winner.wins += 1;
    loser.losses += 1;
    score[winner === a ? "winsA" : "winsB"] += 1;
  }
}

function keyOf(one: ArenaModel, other: ArenaModel): number {
  return Math.min(one.at, other.at) * MOST_MODELS + Math.max(one.at, other.at);
}

function setupMatch({ setupA, setupB }: Vote): SetupMatch {
  const parts = (["template", "systemPrompt"] as const).map((part) => [setupA?.[part], setupB?.[part]]);
  const logged = parts.filter((sides) => !sides.includes(undefined));
  if (logged.some(([one, other]) => one !== other)) return "differs";
  return logged.length === parts.length ? "same" : "not-logged";
}
