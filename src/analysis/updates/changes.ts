import type { Results } from "../../domain/results.js";
import type { AgentStanding, UpdateRecord } from "../../domain/update.js";
import { ALPHA } from "../../stats/distributions.js";
import { chanceOfDrop } from "../../stats/permutation.js";
import { signFlip } from "../../stats/sign-flip.js";
import { mean } from "../../stats/summary.js";
import { pieceDifferences } from "../comparison/design.js";
import { at, known, matrixOf, type PerTask, type ResultMatrix, type Row, sharedColumns } from "../matrix.js";

/** A newcomer against the one that it would replace, on the tasks that both ran. */
export interface Matchup {
  agent: string;
  /** The earlier release under the same name, or for a new agent the pick until now. */
  against: string;
  kind: "release" | "new agent";
  tasks: number;
  scores: { agent: number; against: number };
  /** US dollars a task. */
  costs: { agent: number | null; against: number | null };
  verdict: "better" | "worse" | "not separable";
}

/** An agent that is the same on paper, and fell behind on the new tasks while the others held. */
export interface Slip {
  agent: string;
  newTasks: number;
  own: { before: number; now: number };
  others: { before: number; now: number };
}

export interface Changes {
  matchups: Matchup[];
  slips: Slip[];
  /** The agents that are shown to have got worse. */
  regressed: string[];
}

/** Where the others lose more than this share of what an agent lost, the new tasks may simply be harder. */
const MOST_SHARED_DROP = 1 / 3;

/**
 * What can be told apart from chance since the last update. `results` name each agent by its fingerprint. Each
 * agent gets one test, and all of them together raise a false alarm in at most 5% of updates.
 */
export function changesSince(last: UpdateRecord, agents: AgentStanding[], results: Results): Changes {
  const matrix = matrixOf(results);
  const rowOf = (fingerprint: string | undefined): Row | undefined =>
    matrix.rows.find(({ name }) => name === fingerprint);
  const level = ALPHA / (2 * agents.length);
  const before = new Map(last.agents.map((agent) => [agent.name, agent]));
  const incumbent = agents.find(({ name }) => name === last.pick) ?? before.get(last.pick ?? "");
  const isKnown = ({ fingerprint }: AgentStanding): boolean =>
    last.agents.some((agent) => agent.fingerprint === fingerprint);

  const matchups = agents.flatMap((agent): Matchup[] => {
    const earlier = before.get(agent.name);
    const kind = agent.replaces === undefined ? "new agent" : "release";
    if (kind === "new agent" && isKnown(agent)) return [];
    const [row, other] = [rowOf(agent.fingerprint), rowOf(agent.replaces ?? incumbent?.fingerprint)];
    const found = row && other && matchupOf(row, other, level);
    // A release that a budget cut short is looked at again, and is news only once that settles it.
    if (!found || (earlier?.fingerprint === agent.fingerprint && found.verdict === "not separable"))
      return [];
    const against = kind === "release" ? agent.name : (incumbent?.name ?? "");
    return [{ agent: agent.name, against, kind, ...found }];
  });
  const steady = agents.filter(isKnown).flatMap(({ name, fingerprint }) => {
    const row = rowOf(fingerprint);
    return row ? { name, row } : [];
  });
  const slips = steady.flatMap(({ name, row }) => {
    const others = steady.map((other) => other.row).filter((other) => other !== row);
    const slip = slipOf(row, others, matrix, new Set(last.tasks), level);
    return slip ? { agent: name, ...slip } : [];
  });
  const worse = matchups.filter(({ kind, verdict }) => kind === "release" && verdict === "worse");
  return { matchups, slips, regressed: [...new Set([...worse, ...slips].map(({ agent }) => agent))] };
}

function matchupOf(
  row: Row,
  other: Row,
  level: number,
): Omit<Matchup, "agent" | "against" | "kind"> | undefined {
  const shared = sharedColumns([row, other]);
  if (shared.length === 0) return undefined;
  const over = (values: PerTask): number | null => meanAt(values, shared);
  const gaps = pieceDifferences(row.rates, other.rates, row.design);
  const direction = (mean(gaps) ?? 0) > 0 ? "better" : "worse";
  return {
    tasks: shared.length,
    scores: { agent: over(row.rates) ?? 0, against: over(other.rates) ?? 0 },
    costs: { agent: over(row.cost), against: over(other.cost) },
    verdict: signFlip(gaps) / 2 < level ? direction : "not separable",
  };
}

/** The others' results on the same tasks say how hard those are. */
function slipOf(
  row: Row,
  others: Row[],
  { tasks }: ResultMatrix,
  seen: ReadonlySet<string>,
  level: number,
): Omit<Slip, "agent"> | undefined {
  const theirs = row.rates.map(
    (_, column) => mean(known(Float64Array.from(others, ({ rates }) => at(rates, column)))) ?? Number.NaN,
  );
  const gaps = row.rates.map((rate, column) => rate - at(theirs, column));
  const columns = [...gaps.keys()].filter((column) => !Number.isNaN(at(gaps, column)));
  const [old = [], fresh = []] = [true, false].map((isOld) =>
    columns.filter((column) => seen.has(tasks[column]?.id ?? "") === isOld),
  );
  if (old.length === 0 || fresh.length === 0) return undefined;
  const course = (values: PerTask): Slip["own"] => ({
    before: meanAt(values, old) ?? 0,
    now: meanAt(values, fresh) ?? 0,
  });
  const [own, rest] = [course(row.rates), course(theirs)];
  const drop = own.before - own.now;
  if (drop <= 0 || rest.before - rest.now > MOST_SHARED_DROP * drop) return undefined;
  const gapsAt = (some: number[]): number[] => some.map((column) => at(gaps, column));
  const isShown = chanceOfDrop(gapsAt(old), gapsAt(fresh)) < level;
  return isShown ? { newTasks: fresh.length, own, others: rest } : undefined;
}

function meanAt(values: PerTask, columns: number[]): number | null {
  return mean(known(Float64Array.from(columns, (column) => at(values, column))));
}
