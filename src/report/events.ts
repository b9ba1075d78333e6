import type { Event } from "../domain/events.js";
import { counted, duration, usd } from "../domain/figures.js";
import { REASONS } from "../domain/rejection.js";
import { printable, shortened, type Terminal } from "./terminal.js";

type Colors = Terminal["colors"];

interface Commit {
  commit: string;
  title: string;
}

const LONGEST_DETAIL = 160;
/** As long as a task's id. */
const SHORT_HASH = 10;
const OUTCOME_WIDTH = "unresolved".length;
const SHORTEST_TITLE = 16;

/** The line that an event leaves on the screen, if any. */
export function describeEvent(event: Event, { width, colors }: Terminal): string | undefined {
  switch (event.type) {
    case "stage":
      return printable(event.message);
    case "notice":
      return `${event.level === "warning" ? colors.yellow("warning: ") : ""}${printable(event.message)}`;
    case "commit-accepted": {
      const note =
        event.failToPass > 0 ? `(${counted(event.failToPass, "test")} to fix)` : "(for people to grade)";
      return `${colors.green("task    ")}  ${commitBeside(note, event, width)} ${colors.dim(note)}`;
    }
    case "commit-rejected": {
      const note = `(${REASONS[event.reason]})`;
      return colors.dim(`rejected  ${commitBeside(note, event, width)} ${note}`);
    }
    case "baseline-started":
      return `Finding the tests that ${printable(event.task)} must keep passing`;
    case "trial-finished":
      return trialLine(event, colors);
    default:
      return undefined;
  }
}

export function progressFigures(event: Extract<Event, { type: "progress" }>): string {
  const { done, total, spent, secondsLeft } = event;
  const figures = [total === undefined ? `${done}` : `${done} of ${total}`];
  if (spent !== undefined) figures.push(`${usd(spent)} spent`);
  if (secondsLeft !== undefined) figures.push(`about ${duration(Math.ceil(secondsLeft))} left`);
  return figures.join(", ");
}

export function commitLine({ commit, title }: Commit): string {
  return `${commit.slice(0, SHORT_HASH)} ${oneLine(title)}`;
}

/** Cut short to share one line with its verdict and a note, unless too little of the title would be left. */
function commitBeside(note: string, commit: Commit, width: number): string {
  const room = width - `rejected   ${note}`.length;
  return room > SHORT_HASH + SHORTEST_TITLE ? shortened(commitLine(commit), room) : commitLine(commit);
}

function trialLine(event: Extract<Event, { type: "trial-finished" }>, colors: Colors): string {
  const paint = {
    resolved: colors.green,
    unresolved: colors.reset,
    error: colors.red,
    "to review": colors.cyan,
  };
  const outcome = event.outcome ?? "to review";
  const time = duration(event.seconds);
  const figures = event.cost === null ? time : `${usd(event.cost)}, ${time}`;
  const cause = event.outcome === "error" && event.reason ? `: ${oneLine(event.reason)}` : "";
  return `${paint[outcome](outcome.padEnd(OUTCOME_WIDTH))}  ${oneLine(`${event.agent} on ${event.task}`)} ${colors.dim(`(${figures})`)}${cause}`;
}

function oneLine(text: string): string {
  const [line = ""] = printable(text).trim().split("\n");
  return line.length > LONGEST_DETAIL ? `${line.slice(0, LONGEST_DETAIL)}…` : line;
}
