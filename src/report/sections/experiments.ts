import type { CoreSet } from "../../analysis/audit/core-set.js";
import type { RaceFindings, Racer } from "../../analysis/racing/race-findings.js";
import type { RerunFindings } from "../../analysis/routing/rerun.js";
import { counted, percent, points, usd } from "../../domain/figures.js";
import { gapRange, listed, pValue, roughly, sentences } from "../../domain/phrases.js";
import { sum } from "../../stats/summary.js";
import type { AnyFindings } from "../findings.js";
import type { Section } from "../outline.js";
import { remark } from "../outline.js";

/** A race that leads the report is not told twice. */
export function experimentSections({
  core,
  noun = "agent",
  race,
  ledByRace,
  rerun,
  coreRun,
}: Partial<AnyFindings>): Section[] {
  const onCore = coreRun && [
    ...coreRun.conclusion,
    `This holds for ${counted(coreRun.tasks, "core task")}. They were chosen for splitting agents, so rates and gaps on them are not those of the whole set.`,
  ];
  return [
    ...remark("core", "Core set", core ? coreSetSentences(core, noun) : []),
    ...remark("race", "Race", race && !ledByRace ? raceSentences(race) : []),
    ...remark("rerun", "Rerun", rerun ? rerunSentences(rerun) : []),
    ...remark("core-run", "On the core set", onCore ?? []),
  ];
}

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

function rerunSentences(findings: RerunFindings): string[] {
  const { baseline, headroom, routed, rerun, surviving, interval, p, established } = findings;
  if (routed === 0)
    return [`No agent did better than ${baseline} on any task, so there is no headroom to rerun.`];
  if (surviving === null) return ["The rerun has no scored task yet. The same command resumes it."];
  return sentences(
    `Of the ${points(headroom)} that choosing an agent for each task gained over ${baseline}, ${points(surviving)} survive on fresh attempts (95% interval ${gapRange(interval)}; ${pValue(p)}).`,
    established
      ? "That gain is established for tasks seen before; new tasks need a learned router."
      : "No gain is established.",
    rerun < routed && `This rests on ${rerun} of the ${counted(routed, "task")} to rerun.`,
  );
}

function coreSetSentences({ tasks, validation }: CoreSet, noun: string): string[] {
  const chosen = `The ${counted(tasks.length, "task")} that split the most pairs: ${listed(tasks, 2)}.`;
  if (!validation)
    return [chosen, `Checking the choice on ${noun}s that took no part in it needs four of them.`];
  const { heldOut, pairs, captured, capturedAtRandom, separable } = validation;
  const judges = heldOut === "newest" ? `the newest ${noun}s` : `each group of ${noun}s in turn`;
  return sentences(
    chosen,
    captured !== null &&
      `Chosen without ${judges}, such a set holds ${percent(captured, 0)} of their disagreements, where random tasks hold ${percent(capturedAtRandom, 0)}.`,
    `Of their ${counted(pairs, "pair")} it separates ${separable.onCore}; random tasks separate ${separable.atRandom}, and all tasks ${separable.onAll}.`,
  );
}
