import { isMeasured } from "../domain/trial.js";
import { howOften, type Measure } from "./measure.js";

/** The patch was handed in or imported, so nothing here limited its agent or kept the answer from it. */
export const outside: Measure<boolean> = {
  of: ({ trial }) => (isMeasured(trial) ? undefined : true),
  mark: () => "outside the sandbox",
  notice: (agents) =>
    `${howOften(agents)} ran outside the sandbox, with no caps and with nothing to keep the answer out of reach.`,
};
