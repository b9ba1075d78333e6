import { isCurrentRevision } from "../domain/grading.js";
import { howOften, type Measure } from "./measure.js";

/** The grade was given by an earlier release, and stands until the patch is graded again. */
export const earlierRules: Measure<boolean> = {
  of: ({ grading }) => (grading && !isCurrentRevision(grading.grader) ? true : undefined),
  notice: (agents) =>
    `An earlier release graded ${howOften(agents)}, under other rules. \`mergerate regrade\` grades them again, with no model call.`,
};
