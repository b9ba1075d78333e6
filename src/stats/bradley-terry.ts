/** How two players, given by their positions, fared against each other. A tie is half a win each. */
export interface Contest {
  a: number;
  b: number;
  winsA: number;
  winsB: number;
}

export interface FitOptions {
  /** Log strengths to start from, such as those of a fit to nearly the same contests. */
  start?: Float64Array;
  tolerance?: number;
}

const MOST_ROUNDS = 100_000;

/**
 * The log strengths under which the contests are likeliest, if a player of strength s beats one of strength t
 * with chance s / (s + t) (Bradley and Terry, 1952). Only their differences mean anything.
 *
 * They exist if a chain of wins leads from each player to every other that it met. This is Newman's
 * iteration (2023), which reaches the same answer as the classic one in far fewer rounds.
 *
 * @example bradleyTerry(2, [{ a: 0, b: 1, winsA: 3, winsB: 1 }]) // two values, log(3) apart
 */
export function bradleyTerry(
  players: number,
  contests: readonly Contest[],
  options: FitOptions = {},
): Float64Array {
  const { start = new Float64Array(players), tolerance = 1e-14 } = options;
  const field = Array.from(start, (log): Player => ({ strength: Math.exp(log), records: [] }));
  for (const { a, b, winsA, winsB } of contests) {
    const one = field[a];
    const other = field[b];
    if (!one || !other) throw new RangeError(`No player ${Math.max(a, b)} among ${players}.`);
    one.records.push({ rival: other, wins: winsA, losses: winsB });
    other.records.push({ rival: one, wins: winsB, losses: winsA });
  }
  for (let round = 0, change = Infinity; change > tolerance && round < MOST_ROUNDS; round++) {
    change = 0;
    for (const player of field) change = Math.max(change, improve(player));
  }
  return Float64Array.from(field, ({ strength }) => Math.log(strength));
}

interface Player {
  strength: number;
  records: { rival: Player; wins: number; losses: number }[];
}

/** Returns by what share the strength moved. */
function improve(player: Player): number {
  let gained = 0;
  let lost = 0;
  for (const { rival, wins, losses } of player.records) {
    const together = player.strength + rival.strength;
    gained += (wins * rival.strength) / together;
    lost += losses / together;
  }
  if (gained === 0 || lost === 0) return 0;
  const before = player.strength;
  player.strength = gained / lost;
  return Math.abs(player.strength / before - 1);
}
