import type { RaceFindings, Racer } from "../../analysis/racing/race-findings.js";
import { counted, percent, usd } from "../../domain/figures.js";
import { listed, roughly, sentences } from "../../domain/phrases.js";
import { sum } from "../../stats/summary.js";

/** The first sentence stands alone. "Shown worse" and "stopped" each get their own, and are never merged. */
export function raceSentences(race: RaceFindings): string[] {
  if (race.pick === null) return ["The race has no scored trial yet. The same command resumes it."];
  const others = race.agents.filter(({ name }) => name !== race.pick);
  const those = (reason: string | undefined): string | undefined => {
    const group = others.filter(({ exit }) => exit?.reason === reason);
    return group.length > 0 ? group.map((racer) => standing(racer, race.pick)).join("; ") : undefined;
  };
  const worse = those("shown-worse");
  const unlikely = those("unlikely-pick");
  const open = those(undefined);
  const unscored = sum(race.agents.map((racer) => racer.unscored));
  return sentences(
    raceHeadline(race, others),
    worse && `Shown worse, by a test that allows for looking after every task: ${worse}.`,
    unlikely &&
      `Not shown worse, but stopped because more trials are unlikely to change the pick: ${unlikely}.`,
    open && `${race.finished ? "Not shown worse when the tasks ran out" : "Still racing"}: ${open}.`,
    race.worth !== null &&
      race.basis === "rate" &&
      "A cost is unknown, so the race is on pass rate and not on value.",
    unscored > 0 && `Left out for want of a verdict: ${counted(unscored, "trial")}.`,
    savings(race),
    "These counts are no pass rates, since each agent's stop depended on them. `mergerate run` without --race fills in the rest.",
  );
}

function raceHeadline(
  { finished, pick, level, tasks, totalTasks, basis, worth }: RaceFindings,
  others: Racer[],
): string {
  const on = basis === "value" ? `on value at ${usd(worth)} a solved task` : "on pass rate";
  const leaders = listed([pick ?? "", ...level]);
  if (!finished)
    return `The race is unfinished after ${tasks} of ${counted(totalTasks, "task")}; ${leaders} ${level.length > 0 ? "are level" : "leads"} ${on}.`;
  if (level.length > 0) return `The race ends with ${leaders} level ${on}.`;
  const proven = others.every(({ exit }) => exit?.reason === "shown-worse");
  return `The race picks ${pick} ${on}, ${proven ? "and every other agent is shown worse" : "without showing it to be the best"}.`;
}

function standing({ name, shared, exit, cost }: Racer, pick: string | null): string {
  const count = (solved: number): number => Number(solved.toFixed(1));
  const details = sentences(
    `${count(shared.solved)} of ${counted(shared.tasks, "task")} to ${pick}'s ${count(shared.solvedByPick)}`,
    cost ? `${usd(cost)} a trial` : null,
    exit && exit.behind !== pick && `then behind ${exit.behind}`,
  );
  return `${name} (${details.join(", ")})`;
}

function savings({ finished, trials, fullTrials, savedCost }: RaceFindings): string {
  const used = `${trials.toLocaleString("en-US")} of the full grid's ${counted(fullTrials, "trial")}`;
  if (!finished) return `It has taken ${used}, and the same command resumes it.`;
  if (trials === fullTrials)
    return `It took all ${counted(trials, "trial")} of the full grid, and saved none.`;
  const money = savedCost ? `, or about ${usd(roughly(savedCost))}` : "";
  return `It took ${used}, and saved ${percent(1 - trials / fullTrials, 0)} of them${money}.`;
}
