import type { Measure } from "./measure.js";

/** Whether a patch that passed has a test of its own that fails on the old code. */
export const testsFailOnOldCode: Measure<boolean> = {
  of: ({ grading }) => grading?.inspection?.testsFailOnOldCode,
};
