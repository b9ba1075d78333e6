import { groupBy } from "../domain/group-by.js";
import { holm } from "../stats/holm.js";
import { differenceInterval, type Interval, meanInterval, momentsOf } from "../stats/interval.js";
import { pairedTest } from "../stats/paired-test.js";
import { signFlip } from "../stats/sign-flip.js";
import { mean, sum } from "../stats/summary.js";

const LEVEL = 0.05;

/** One scored trial. */
export interface Attempt {
  task: string;
  resolved: boolean;
  cost: number | null;
  /** Undefined for a trial that did not record them. */
  uses: Record<string, number> | undefined;
}

/** The agent with a part against the agent without it, on the tasks that both were scored on. */
export interface Effect {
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
  passRate: Effect | null;
  /** US dollars a trial. Null where no task has a known cost on both sides. */
  cost: Effect | null;
}

export interface AblationFindings {
  /** The most helpful first. */
  parts: PartFindings[];
  uses: Use[];
}

/** `without` holds, by part, the trials of the agent less that part. */
export function analyseAblation(whole: Attempt[], without: Map<string, Attempt[]>): AblationFindings {
  const uses = usesIn(whole);
  const pairs = [...without.values()].map((less) => pairUp(whole, less));
  const rates = corrected(pairs.map(rateEffect));
  const costs = corrected(pairs.map(costEffect));
  const parts = [...without.keys()].map((part, at): PartFindings => {
    const passRate = rates[at] ?? null;
    const use = uses.find(({ name }) => name === part);
    return {
      part,
      verdict: verdictOf(passRate, use),
      tasks: pairs[at]?.length ?? 0,
      passRate,
      cost: costs[at] ?? null,
    };
  });
  return { uses, parts: parts.sort((a, b) => (b.passRate?.difference ?? 0) - (a.passRate?.difference ?? 0)) };
}

/** With fewer, not even a part that decides every task could be shown to help. */
export function fewestTasksFor(parts: number): number {
  return Math.floor(Math.log2((2 * parts) / LEVEL)) + 1;
}

/** One task's attempts with the part, and without it. */
type Pair = [Attempt[], Attempt[]];
type Uncorrected = Omit<Effect, "established"> | null;

function pairUp(whole: Attempt[], less: Attempt[]): Pair[] {
  const others = groupBy(less, ({ task }) => task);
  return [...groupBy(whole, ({ task }) => task)].flatMap(([task, own]): Pair[] => {
    const other = others.get(task);
    return other ? [[own, other]] : [];
  });
}

function rateEffect(pairs: Pair[]): Uncorrected {
  const gap = gapOf(pairs, ({ resolved }) => Number(resolved));
  if (!gap) return null;
  const { differences, ...means } = gap;
  const attempts = [sum(pairs.map(([own]) => own.length)), sum(pairs.map(([, other]) => other.length))];
  const interval = differences.length > 1 ? differenceInterval(momentsOf(differences)) : null;
  return { ...means, interval, p: pairedTest(differences, attempts) };
}

function costEffect(pairs: Pair[]): Uncorrected {
  const priced = pairs.filter((pair) => pair.flat().every(({ cost }) => cost !== null));
  const gap = gapOf(priced, ({ cost }) => cost ?? 0);
  if (!gap) return null;
  const { differences, ...means } = gap;
  return { ...means, interval: meanInterval(differences), p: signFlip(differences) };
}

/** Each task counts once, however many attempts it had. */
function gapOf(
  pairs: Pair[],
  measure: (attempt: Attempt) => number,
): (Pick<Effect, "with" | "without" | "difference"> & { differences: number[] }) | null {
  const byTask = (side: 0 | 1): number[] => pairs.map((pair) => mean(pair[side].map(measure)) ?? 0);
  const [own, other] = [byTask(0), byTask(1)];
  const [first, second] = [mean(own), mean(other)];
  if (first === null || second === null) return null;
  const differences = own.map((value, at) => value - (other[at] ?? 0));
  return { with: first, without: second, difference: first - second, differences };
}

function corrected(effects: Uncorrected[]): (Effect | null)[] {
  const pValues = holm(effects.map((effect) => effect?.p ?? 1));
  return effects.map((effect, at) => {
    const p = pValues[at] ?? 1;
    return effect && { ...effect, p, established: p < LEVEL };
  });
}

function verdictOf(passRate: Effect | null, use: Use | undefined): PartFindings["verdict"] {
  if (passRate?.established) return passRate.difference > 0 ? "helps" : "hurts";
  return use?.usedIn === 0 ? "unused" : "unclear";
}

function usesIn(attempts: Attempt[]): Use[] {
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
