import type { Event } from "../domain/events.js";
import { counted, duration, usd } from "../domain/figures.js";
import { REASONS } from "../domain/rejection.js";
import { printable, type Terminal } from "./terminal.js";

type Colors = Terminal["colors"];

const LONGEST_DETAIL = 160;

/** The line that an event leaves on the screen, if any. */
export function describeEvent(event: Event, colors: Colors): string | undefined {
  switch (event.type) {
    case "stage":
      return printable(event.message);
    case "notice":
      return `${event.level === "warning" ? colors.yellow("warning: ") : ""}${printable(event.message)}`;
    case "commit-accepted":
      return `${colors.green("task    ")}  ${commitLine(event)} ${colors.dim(`(${counted(event.failToPass, "test")} to fix)`)}`;
    case "commit-rejected":
      return colors.dim(`rejected  ${commitLine(event)} (${REASONS[event.reason]})`);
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

export function commitLine({ commit, title }: { commit: string; title: string }): string {
  return `${commit.slice(0, 8)} ${oneLine(title)}`;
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
  return `${paint[outcome](outcome.padEnd(10))}  ${oneLine(`${event.agent} on ${event.task}`)} ${colors.dim(`(${figures})`)}${cause}`;
}

function oneLine(text: string): string {
  const [line = ""] = printable(text).trim().split("\n");
  return line.length > LONGEST_DETAIL ? `${line.slice(0, LONGEST_DETAIL)}…` : line;
}
