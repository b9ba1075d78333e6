import { listed } from "../domain/phrases.js";
import { distinct, howOften, type Measure } from "./measure.js";

/** The project's linters, formatters and type checkers that gave no answer on a patch that passed. */
export const checksNotRun: Measure<string[]> = {
  of: ({ grading }) => grading?.inspection?.notRun,
  notice: (agents) =>
    `Some of the project's checks could not be run for ${howOften(agents)}: ${listed(distinct(agents.flatMap(({ values }) => values)))}. What they would have found is not among the concerns. No grade depends on them. To add a missing program for tasks that you mine from now on, set \`install\` in mergerate.yaml to a command that installs both it and the project's dependencies.`,
};
