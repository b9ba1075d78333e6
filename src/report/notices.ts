import type { Figures } from "../analysis/findings.js";
import type { OwnFigures } from "../analysis/own-results.js";
import { counted } from "../domain/figures.js";
import { listed, sentences } from "../domain/phrases.js";
import { ORIGINAL } from "../domain/request.js";
import type { Observation } from "../domain/results.js";
import { info, type Notice, warning } from "../formats/notice.js";
import { measureNotices } from "../measures/registry.js";
import { sum } from "../stats/summary.js";

/** What a reader must know to trust the figures. Every form of a report carries all of these. */
export function noticesOf(figures: Figures & Partial<OwnFigures>, observations: Observation[]): Notice[] {
  return [
    ...[...cautions(figures), ...measureNotices(observations)].map(warning),
    ...scope(figures).map(info),
  ];
}

function cautions({ systems, taskRanking, noun }: Figures): string[] {
  const unscored = sum(systems.map((system) => system.unscored.trials));
  const causes = new Set(systems.flatMap((system) => system.unscored.causes.map(({ cause }) => cause)));
  const bestOfSeveral = systems.filter((system) => system.bestOfSeveral).map(({ name }) => name);
  const suspects = taskRanking.filter(({ suspect }) => suspect).map(({ id }) => id);
  return sentences(
    unscored > 0 &&
      `${counted(unscored, "trial has", "trials have")} no verdict, and no rate counts ${unscored === 1 ? "it" : "them"} (${listed([...causes], 2)}).`,
    bestOfSeveral.length > 0 &&
      `Best of several attempts by their own account, so not a true pass@1: ${listed(bestOfSeveral, 2)}.`,
    suspects.length > 0 &&
      `Suspect tasks, which weak ${noun}s solve and strong ones fail: ${listed(suspects, 2)}.`,
  );
}

/** Which trials the findings rest on, where that is not simply all of them. */
function scope(figures: Figures & Partial<OwnFigures>): string[] {
  const { request = ORIGINAL, systems, totalSystems, noun, ledByRace } = figures;
  const { outdated = 0, reviewOnly = 0, chosenOnResults = 0 } = figures.leftOut ?? {};
  const reasons = sentences(
    outdated > 0 && `${counted(outdated, "trial")} of tasks since dropped or changed`,
    reviewOnly > 0 && `${counted(reviewOnly, "trial")} of review-only tasks`,
    chosenOnResults > 0 &&
      !figures.scoresFromRace &&
      `${counted(chosenOnResults, "trial")} chosen on earlier results`,
  );
  const earlier = systems.find(({ name }) => figures.request && /@[0-9a-f]{6}\b/.test(name));
  return sentences(
    systems.length < totalSystems &&
      !ledByRace &&
      `--top keeps the highest ${systems.length} of ${counted(totalSystems, noun)}, and leaves out the rest.`,
    figures.scoresFromRace === true &&
      `The scores are on the ${counted(figures.tasks, "task")} that every racer ran. The race stopped on what it saw, so they have no interval.`,
    request !== ORIGINAL && `These findings are for the request variant "${request}".`,
    earlier && `${earlier.name} is an earlier version or configuration that ran under the same name.`,
    reasons.length > 0 && `Left out of the pass rates: ${listed(reasons)}.`,
  );
}
