import { figuresOf } from "../../src/analysis/analyse.js";
import { analyseRepositories } from "../../src/analysis/repositories.js";
import { groupBy } from "../../src/domain/group-by.js";
import { seededRandom, shuffled } from "../../src/stats/random.js";
import { mean } from "../../src/stats/summary.js";
import { referenceResults, times } from "./results.js";

const AGENTS = ["a", "b", "c"];
const LEAST_TASKS = 19;

/** Verified's eight larger repositories, its systems, and who solved what. */
export async function verifiedRepositories() {
  const { systems, tasks, observations } = await referenceResults("swebench/verified.responses.jsonl");
  const solved = new Set(
    observations.flatMap(({ system, task, resolved }) => (resolved ? `${system} ${task}` : [])),
  );
  const ids = tasks.map(({ id }) => id).sort();
  return {
    systems: systems.map(({ name }) => name).sort(),
    repositories: [...groupBy(ids, (id) => id.split("__")[0])].filter(([, own]) => own.length >= LEAST_TASKS),
    passes: (system, task) => solved.has(`${system} ${task}`),
  };
}

/** A folder's findings on `size` tasks of each repository. `systemsAt(task)` says who plays each agent there. */
function replay({ repositories, passes }, size, random, systemsAt) {
  const tasks = repositories.flatMap(([repository, ids]) =>
    shuffled(ids, random)
      .slice(0, size)
      .map((id) => ({ id, repository })),
  );
  const observations = tasks.flatMap(({ id }) =>
    systemsAt(id).map((system, at) => ({
      system: AGENTS[at],
      task: id,
      attempt: 1,
      resolved: passes(system, id),
    })),
  );
  const results = { systems: AGENTS.map((name) => ({ name })), tasks, observations, growing: true };
  const listed = repositories.map(([name]) => ({ name, path: name, weight: null, problem: null }));
  const { recommendation, pairs } = figuresOf(results);
  return { pairs, each: analyseRepositories(results, listed, { pick: recommendation?.pick ?? AGENTS[0] }) };
}

/** The points of pass rate by which each way of picking falls short of a repository's best, over all its tasks. */
export function lossesOfPicks(verified, { size, rounds }) {
  const random = seededRandom(1);
  const losses = times(rounds, () => {
    const systems = shuffled(verified.systems, random).slice(0, AGENTS.length);
    const { each } = replay(verified, size, random, () => systems);
    return verified.repositories.map(([, ids], at) => {
      const truth = systems.map((system) => 100 * mean(ids.map((id) => Number(verified.passes(system, id)))));
      const lossOf = (agent) => Math.max(...truth) - truth[AGENTS.indexOf(agent)];
      const { rates, pick, likeliest } = each[at];
      return { alone: lossOf(rates[0].name), pick: lossOf(pick), likeliest: lossOf(likeliest) };
    });
  }).flat();
  return Object.fromEntries(Object.keys(losses[0]).map((way) => [way, mean(losses.map((one) => one[way]))]));
}

/**
 * How often a claim is made where none is true. The three agents trade places at random on every task, so the
 * repositories keep their difficulty. With `differing`, half of the repositories favour one agent and half another.
 */
export function falseClaims(verified, { size, rounds, differing = false }) {
  const random = seededRandom(2);
  const names = verified.repositories.map(([name]) => name);
  const claims = times(rounds, () => {
    const systems = shuffled(verified.systems, random).slice(0, AGENTS.length);
    const turned = new Set(shuffled(names, random).slice(0, names.length / 2));
    const [first, second] = systems;
    const systemsAt = (task) => {
      if (!differing) return shuffled(systems, random);
      return turned.has(task.split("__")[0]) ? [second, first] : [first, second];
    };
    const { pairs, each } = replay(verified, size, random, systemsAt);
    return {
      exception: each.some(({ exception }) => exception),
      pooled: pairs.some(({ established }) => established),
    };
  });
  const share = (kind) => claims.filter((claim) => claim[kind]).length / rounds;
  return { exception: share("exception"), pooled: share("pooled") };
}
