import { byCodePoint } from "../analysis/order.js";
import { groupBy } from "../domain/group-by.js";
import type { Measured, Observation } from "../domain/results.js";
import { cap } from "./cap.js";
import { checksNotRun } from "./checks-not-run.js";
import { concerns } from "./concerns.js";
import { earlierRules } from "./earlier-rules.js";
import { excused } from "./excused.js";
import { failure } from "./failure.js";
import { judge } from "./judge.js";
import type { Measure, MeasuredTrial } from "./measure.js";
import { outside } from "./outside.js";
import { testsFailOnOldCode } from "./own-tests.js";
import { ran } from "./ran.js";
import { repositorySettings } from "./repository-settings.js";
import { similarity } from "./similarity.js";
import { unguarded } from "./unguarded.js";

/** Each is a key of `Observation.measures`, and a column of the trials' CSV. */
export const MEASURES: Record<string, Measure> = {
  failure,
  cap,
  excused,
  unguarded,
  earlierRules,
  repositorySettings,
  ran,
  outside,
  similarity,
  concerns,
  checksNotRun,
  testsFailOnOldCode,
  judge,
};

export function measuresOf(trial: MeasuredTrial): Record<string, Measured> {
  const measures: Record<string, Measured> = {};
  for (const [name, measure] of Object.entries(MEASURES)) {
    const value = measure.of(trial);
    if (value !== undefined) measures[name] = value;
  }
  return measures;
}

/** What stands beside the name of the agent that made these attempts. */
export function marksOf(own: Pick<Observation, "measures">[]): string[] {
  return Object.entries(MEASURES).flatMap(([name, measure]) => {
    const values = valuesOf(own, name);
    return values.length > 0 ? (measure.mark?.(values) ?? []) : [];
  });
}

export function measureNotices(observations: Observation[]): string[] {
  const byAgent = [...groupBy(observations, ({ system }) => system)].sort(([a], [b]) => byCodePoint(a, b));
  return Object.entries(MEASURES).flatMap(([name, measure]) => {
    const agents = byAgent
      .map(([agent, own]) => ({ agent, values: valuesOf(own, name), trials: own.length }))
      .filter(({ values }) => values.length > 0);
    return agents.length > 0 ? (measure.notice?.(agents) ?? []) : [];
  });
}

function valuesOf(observations: Pick<Observation, "measures">[], name: string): Measured[] {
  return observations.map(({ measures }) => measures?.[name]).filter((value) => value !== undefined);
}
