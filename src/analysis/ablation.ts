import { groupBy } from "../domain/group-by.js";
import { anytimeP } from "../stats/anytime-test.js";
import { ALPHA } from "../stats/distributions.js";
import type { Interval } from "../stats/interval.js";
import { mean, sum } from "../stats/summary.js";
import { asFamily } from "./comparison/family.js";
import { comparePair } from "./comparison/pair.js";
import { spendingGap } from "./decision/spending-gaps.js";
import { at, differences, matrixOf, type PerTask, type Row, sharedColumns } from "./matrix.js";
import { byCodePoint } from "./order.js";

/** One scored trial. */
export interface AblatedTrial {
  task: string;
  /** The piece of work that its task shares with others, if any. */
  work?: string | undefined;
  resolved: boolean;
  cost: number | null;
  /** Undefined for a trial that did not record them. */
  uses: Record<string, number> | undefined;
}

/** The agent with a part against the agent without it, on the tasks that both were scored on. */
export interface PartEffect {
  with: number;
  without: number;
  /** With less without. */
  difference: number;
  interval: Interval | null;
  /** Corrected for the number of parts. */
  p: number;
  established: boolean;
}

export interface Use {
  /** `skill:NAME`, `mcp:SERVER` or `mcp:SERVER/TOOL`. */
  name: string;
  /** The whole agent's trials that had it, and those of them that used it. */
  trials: number;
  usedIn: number;
  calls: number;
}

export interface PartFindings {
  part: string;
  /** On the pass rate. `unused` is a skill or server that showed no effect, and that the agent never turned to. */
  verdict: "helps" | "hurts" | "unused" | "unclear";
  tasks: number;
  /** Null where no task was scored on both sides. */
  passRate: PartEffect | null;
  /** US dollars a trial. Null where no task has a known cost on both sides. */
  cost: PartEffect | null;
}

export interface AblationFindings {
  /** The most helpful first. */
  parts: PartFindings[];
  uses: Use[];
}

/** `without` holds, by part, the trials of the agent less that part. */
export function analyseAblation(
  whole: AblatedTrial[],
  without: Map<string, AblatedTrial[]>,
): AblationFindings {
  const uses = usesIn(whole);
  const sides = [...without.values()].map((less) => sidesOf(whole, less));
  const rates = corrected(sides.map(rateEffect));
  const costs = corrected(sides.map(costEffect));
  const parts = [...without.keys()].map((part, place): PartFindings => {
    const passRate = rates[place] ?? null;
    const use = uses.find(({ name }) => name === part);
    return {
      part,
      verdict: verdictOf(passRate, use),
      tasks: sharedColumns(sides[place] ?? []).length,
      passRate,
      cost: costs[place] ?? null,
    };
  });
  return { uses, parts: parts.sort((a, b) => (b.passRate?.difference ?? 0) - (a.passRate?.difference ?? 0)) };
}

/** With fewer, not even a part that decides every task could be shown to help. */
export function fewestTasksFor(parts: number): number {
  const wins = [1];
  while (anytimeP(wins) * parts >= ALPHA) wins.push(1);
  return wins.length;
}

type Uncorrected = Omit<PartEffect, "established"> | null;

/** The agent with the part, and without it. More tasks can be ablated later, so they are compared as a store's are. */
function sidesOf(whole: AblatedTrial[], less: AblatedTrial[]): Row[] {
  const systems = [{ name: "with" }, { name: "without" }];
  const observations = [whole, less].flatMap((trials, side) =>
    trials.map(({ task, resolved, cost }, made) => {
      return {
        system: systems[side]?.name ?? "",
        task,
        attempt: made + 1,
        resolved,
        cost: cost ?? undefined,
      };
    }),
  );
  const tasks = whole.map(({ task, work }) => ({ id: task, work }));
  return matrixOf({ systems, tasks, observations, growing: true }).rows.sort((a, b) =>
    byCodePoint(a.name, b.name),
  );
}

function rateEffect([own, other]: Row[]): Uncorrected {
  if (!own || !other) return null;
  const { tasks, interval, p } = comparePair(own, other);
  return effectOf(own.rates, other.rates, { interval: tasks > 1 ? interval : null, p });
}

function costEffect([own, other]: Row[]): Uncorrected {
  const gap = own && other && spendingGap(own, other, "cost");
  return gap ? effectOf(own.cost, other.cost, gap) : null;
}

function effectOf(
  own: PerTask,
  other: PerTask,
  { interval, p }: Pick<PartEffect, "interval" | "p">,
): Uncorrected {
  const difference = mean(differences(own, other));
  const without = mean([...other].filter((value, column) => !Number.isNaN(value - at(own, column))));
  return difference === null || without === null
    ? null
    : { with: without + difference, without, difference, interval, p };
}

function corrected(effects: Uncorrected[]): (PartEffect | null)[] {
  return asFamily(effects.map((effect) => ({ effect, p: effect?.p ?? 1 }))).map(
    ({ effect, correctedP: p, established }) => effect && { ...effect, p, established },
  );
}

function verdictOf(passRate: PartEffect | null, use: Use | undefined): PartFindings["verdict"] {
  if (passRate?.established) return passRate.difference > 0 ? "helps" : "hurts";
  return use?.usedIn === 0 ? "unused" : "unclear";
}

function usesIn(attempts: AblatedTrial[]): Use[] {
  const counts = attempts.flatMap(({ uses = {} }) => {
    const own = Object.entries(uses);
    const tools = own.filter(([name]) => name.startsWith("mcp:"));
    const servers = [...groupBy(tools, ([name]) => name.slice(0, name.lastIndexOf("/")))];
    const totals = servers.map(([name, its]) => [name, sum(its.map(([, calls]) => calls))] as const);
    return [...own, ...totals].map(([name, calls]) => ({ name, calls }));
  });
  return [...groupBy(counts, ({ name }) => name)]
    .map(([name, trials]) => ({
      name,
      trials: trials.length,
      usedIn: trials.filter(({ calls }) => calls > 0).length,
      calls: sum(trials.map(({ calls }) => calls)),
    }))
    .sort((a, b) => (a.name < b.name ? -1 : 1));
}
