import { distinct, howOften, type Measure } from "./measure.js";

/** The parts of the project's test command that could not be required of a resolved patch. */
export const unguarded: Measure<string[]> = {
  of: ({ task, grading }) =>
    grading?.outcome === "resolved" && task.unguarded?.length ? task.unguarded : undefined,
  notice(agents) {
    const [first, ...others] = distinct(agents.flatMap(({ values }) => values));
    const more = others.length > 0 ? " `mergerate tasks show ID` lists the rest." : "";
    return `Not all of the project's test command could be required of ${howOften(agents)}. ${first}${more}`;
  },
};
