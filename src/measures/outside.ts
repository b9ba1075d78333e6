import { counted } from "../domain/figures.js";
import { listed } from "../domain/phrases.js";
import { isMeasured } from "../domain/trial.js";
import type { Measure } from "./measure.js";

/** The patch was handed in or imported, so nothing here limited its agent or kept the answer from it. */
export const outside: Measure<boolean> = {
  of: ({ trial }) => (isMeasured(trial) ? undefined : true),
  mark: () => "outside the sandbox",
  notice: (agents) => {
    const each = agents.map(
      ({ agent, values, trials }) => `${values.length} of ${counted(trials, "trial")} by ${agent}`,
    );
    return `No cap applied, and nothing kept the answer out of reach, in ${listed(each, each.length)}.`;
  },
};
