import { counted } from "../domain/figures.js";
import { listed } from "../domain/phrases.js";
import { distinct, howOften, type Measure } from "./measure.js";

/** The required tests that were not held against the patch, since the human's fix fails them too. */
export const excused: Measure<string[]> = {
  of: ({ grading }) => (grading?.excused?.length ? grading.excused : undefined),
  notice(agents) {
    const tests = distinct(agents.flatMap(({ values }) => values));
    return `${counted(tests.length, "required test fails", "required tests fail")} with the human's fix too, and did not count against ${howOften(agents)}: ${listed(tests)}.`;
  },
};
