import type { LoggedStep } from "../../workspace/step-log.js";
import { stepsIn } from "../../workspace/step-log.js";

const WITHOUT_FIX = "[without the fix]";
const [LINES_BEFORE, LINES_SHOWN] = [6, 16];
const LONGEST_LINE = 300;

/** A line of a log, among those of its step. */
export interface Place {
  step: LoggedStep;
  at: number;
  line: string;
}

export function logOfBothSides(withFix: string, withoutFix: string): string {
  return `[with the fix]\n${withFix}\n${WITHOUT_FIX}\n${withoutFix}`;
}

/** The steps that may explain a failure. Tests are meant to fail without the fix, and a step that succeeds may still complain. */
export function suspectSteps(log: string): LoggedStep[] {
  const [withFix = ""] = log.split(WITHOUT_FIX);
  const steps = stepsIn(withFix);
  return steps.filter(({ succeeded }, at) => !succeeded || at === steps.length - 1);
}

export function firstMatching(sign: RegExp, steps: LoggedStep[]): Place | undefined {
  for (const step of steps) {
    const at = step.output.findIndex((line) => sign.test(line.slice(0, 1000)));
    if (at >= 0) return { step, at, line: step.output[at] ?? "" };
  }
  return undefined;
}

/** The lines around the error, or the last ones where none stands out. */
export function excerpt(log: string, place: Place | undefined): string {
  const lines = place
    ? place.step.output.slice(Math.max(0, place.at - LINES_BEFORE)).slice(0, LINES_SHOWN)
    : suspectSteps(log)
        .flatMap(({ output }) => output)
        .slice(-LINES_SHOWN);
  return lines
    .map((line) => (line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE)}…` : line))
    .join("\n");
}
