import { ALPHA } from "../../stats/distributions.js";
import { known, type Row, type ScoredRow } from "../matrix.js";
import { best } from "../order.js";
import type { Corrected } from "./family.js";
import { comparePair, type Pair } from "./pair.js";

export interface RankRange {
  best: number;
  worst: number;
}

/** Where each system stands against all the others, on shared tasks. */
export interface Standings {
  /**
   * Of those that none is shown to beat, the one ahead of the most others. That is the top scorer,
   * unless systems were scored on different tasks: a score earned on easier ones must not lead.
   */
  leader: ScoredRow | undefined;
  /** The ranks that no established difference rules out. */
  ranks: Map<string, RankRange>;
  /** The leader, then every system that is not shown worse than it. */
  shortlist: string[];
}

/** With fewer tasks than this, and at most half of another system's, a lead or a tie says next to nothing. */
const ENOUGH_TASKS = 10;

export function standingsOf(rows: ScoredRow[], pairs: (Pair & Corrected)[]): Standings {
  const ranks = new Map(rows.map(({ name }) => [name, { best: 1, worst: rows.length }]));
  const shown = pairs.filter(({ established }) => established).map(sidesOf);
  for (const [ahead, behind] of shown) {
    const upper = ranks.get(ahead);
    const lower = ranks.get(behind);
    if (!upper || !lower) continue;
    upper.worst -= 1;
    lower.best += 1;
  }
  const unbeaten = rows.filter(({ name }) => ranks.get(name)?.best === 1);
  const leads = netLeads(pairs);
  const leader = best(unbeaten.length > 0 ? unbeaten : rows, ({ name }) => leads.get(name) ?? 0);
  if (!leader) return { leader, ranks, shortlist: [] };

  const beaten = shown.flatMap(([ahead, behind]) => (ahead === leader.name ? [behind] : []));
  const rest = rows.filter((row) => row !== leader && !beaten.includes(row.name));
  return { leader, ranks, shortlist: [leader, ...rest].map(({ name }) => name) };
}

/** Scored on too few of the tasks to be ranked, and shown better than none. */
export function barelyTriedAmong(rows: ScoredRow[]): Row[] {
  const tasksOf = ({ rates }: Row): number => known(rates).length;
  const most = rows.reduce((highest, row) => Math.max(highest, tasksOf(row)), 0);
  const level = ALPHA / ((rows.length * (rows.length - 1)) / 2);
  const beats = (row: Row, other: Row): boolean => {
    const { gap, p } = comparePair(row, other);
    return (gap ?? 0) > 0 && p < level;
  };
  return rows.filter((row) => isFew(tasksOf(row), most) && !rows.some((other) => beats(row, other)));
}

export function isFew(tasks: number, most: number): boolean {
  return tasks < ENOUGH_TASKS && tasks <= most / 2;
}

/** How many more systems each is ahead of than behind. */
function netLeads(pairs: Pair[]): Map<string, number> {
  const leads = new Map<string, number>();
  for (const [ahead, behind] of pairs.filter(({ gap }) => gap).map(sidesOf)) {
    leads.set(ahead, (leads.get(ahead) ?? 0) + 1);
    leads.set(behind, (leads.get(behind) ?? 0) - 1);
  }
  return leads;
}

function sidesOf({ a, b, gap }: Pair): [ahead: string, behind: string] {
  return (gap ?? 0) >= 0 ? [a, b] : [b, a];
}
