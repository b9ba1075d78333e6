import { listed } from "../domain/phrases.js";
import { otherModel } from "../domain/trial.js";
import { distinct, howOften, type Measure } from "./measure.js";

/** The model that did the work, where that is not the one that the agent names. */
export const ran: Measure<string> = {
  of: ({ trial }) => otherModel(trial),
  mark: (models) => `ran ${listed(distinct(models))}`,
  notice: (agents) =>
    `Another model than the one named did the work of ${howOften(agents)}, so those results are not the named model's.`,
};
