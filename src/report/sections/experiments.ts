import type { CoreSet } from "../../analysis/audit/core-set.js";
import type { RerunFindings } from "../../analysis/routing/rerun.js";
import { counted, percent, points } from "../../domain/figures.js";
import { gapRange, listed, pValue, sentences } from "../../domain/phrases.js";
import type { AnyFindings } from "../findings.js";
import { remark, type Section } from "../outline.js";
import { raceSentences } from "./race.js";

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
