import { InputError } from "../../../domain/errors.js";
import { counted, percent } from "../../../domain/figures.js";
import type { Observation, Results } from "../../../domain/results.js";
import { info, type Notice, warning } from "../../notice.js";
import { quoted, someOf } from "../../wording.js";
import type { Entry, Found } from "../reader.js";
import { joinFeatures, joinLabels } from "./join.js";
import { observationsOf } from "./observations.js";
import { checkOverlap } from "./overlap.js";
import { addUnreported } from "./predictions.js";
import { distinguishSetups } from "./setups.js";
import { unifySpellings } from "./spellings.js";
import { addUnlistedFailures } from "./unlisted.js";

/** Joins what the readers found. It takes the entries over, and changes them. */
export function combine(found: Found[]): { results: Results; notices: Notice[] } {
  const notices = found.flatMap((reading) => reading.notices ?? []);
  const all = found.flatMap((reading) => reading.entries ?? []);
  const featureIds = found.flatMap(({ features = [] }) => features.map(({ id }) => id));
  const predictions = found.flatMap((reading) => reading.predictions ?? []);
  if (predictions[0] && all.length === 0) {
    throw new InputError(
      `${predictions[0].file} holds patches that nobody has graded.`,
      "Grade them with `mergerate import` or SWE-bench's harness, and give the report.",
    );
  }
  notices.push(...addUnreported(all, predictions), ...addUnlistedFailures(all, featureIds));
  const filled = all.filter(({ trials }) => trials.length > 0);
  const entries = reconciled(filled, notices);
  if (entries.length === 0) {
    const refusal = `There are no per-task results in ${someOf(found.map(({ path }) => path))}.`;
    throw new InputError(
      notices[0] ? `${refusal} ${notices[0].message}` : refusal,
      "Add a source that says, for each system and task, whether it was solved.",
    );
  }
  distinguishSetups(entries);
  notices.push(...unifySpellings(entries));
  const plainIds = qualifyTasks(entries);
  const observations = observationsOf(entries, notices);
  checkOverlap(entries, notices);
  const systems = joinLabels(entries, found, notices);
  const tasks = joinFeatures(observations, plainIds, found, notices);
  notices.push(...causeNotices(observations));
  const growing = found.some((reading) => reading.growing);
  return { results: { systems, tasks, observations, ...(growing && { growing }) }, notices };
}

/** Task 1 of one benchmark is not task 1 of another. Returns the plain id of each id that was changed. */
function qualifyTasks(entries: Entry[]): Map<string, string> {
  const suites = new Set<string>();
  const plainIds = new Map<string, string>();
  for (const { trials } of entries) for (const { suite } of trials) if (suite) suites.add(suite);
  if (suites.size < 2) return plainIds;
  for (const trial of entries.flatMap(({ trials }) => trials).filter(({ suite }) => suite)) {
    plainIds.set(`${trial.suite}/${trial.task}`, trial.task);
    trial.task = `${trial.suite}/${trial.task}`;
  }
  return plainIds;
}

function causeNotices(observations: Observation[]): Notice[] {
  const failures = observations.filter(({ resolved, cause }) => resolved === false && cause);
  const unscored = observations.filter(({ resolved }) => resolved === null);
  const describe = (trials: Observation[], outcome: string): Notice[] => {
    if (trials.length === 0) return [];
    const causes = [...new Set(trials.flatMap(({ cause }) => cause ?? []))];
    const examples = causes.length > 0 ? `: ${someOf(causes)}` : "";
    return [info(`${counted(trials.length, "trial")} without a verdict ${outcome}${examples}.`)];
  };
  return [
    ...describe(failures, "counted as failed, because an agent can bring the cause about"),
    ...describe(unscored, "stayed unscored"),
  ];
}

/** Warns of each score that its instances do not bear out, and drops entries whose instances are plainly broken. */
function reconciled(entries: Entry[], notices: Notice[]): Entry[] {
  return entries.filter(({ claim, trials, system }) => {
    if (!claim) return true;
    const solved = trials.filter(({ resolved }) => resolved).length;
    const judged = trials.filter(({ resolved, cause }) => resolved !== null && !cause).length;
    // Sources differ on whether a trial without a verdict counts.
    const rates = [solved / trials.length, solved / judged];
    if (rates.some((rate) => Math.abs(rate - claim.rate) <= claim.tolerance + 1e-9)) return true;
    const shown = `${solved} solved of ${trials.length}, ${percent(solved / trials.length)}`;
    const outcome = solved > 0 ? "The instances were used." : "The entry was left out.";
    notices.push(
      warning(
        `${claim.place} gives ${quoted(system.name)} ${percent(claim.rate)}, but its instances show ${shown}. ${outcome}`,
      ),
    );
    return solved > 0;
  });
}
