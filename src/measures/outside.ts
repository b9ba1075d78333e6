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
      ({ agent, values, trials }) =>
        `${values.length < trials ? `${values.length} of ` : ""}${counted(trials, "trial")} by ${agent}`,
    );
    return `${listed(each, each.length)} had no cap, and the agent may have seen the answer.`;
  },
};
