import { createLogUpdate } from "log-update";
import picocolors from "picocolors";
import type { Event } from "../domain/events.js";
import { duration } from "../domain/figures.js";
import { commitLine, describeEvent, progressFigures } from "../report/events.js";
import { printable, shortened } from "../report/terminal.js";
import { wrapped } from "./wrap.js";

type Count = Extract<Event, { type: "progress" }>;

const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const FRAME_MS = 120;
const BAR_WIDTH = 20;
const MOST_JOBS_SHOWN = 6;
const PIPE_PAUSE_MS = 30_000;

/** Shows events on standard error: in a terminal under a live status, and in a pipe as plain lines. */
export class Progress implements Disposable {
  private readonly live = process.stderr.isTTY === true && process.env.TERM !== "dumb";
  private readonly colors = picocolors.createColors(this.live && !process.env.NO_COLOR);
  // Hiding the cursor installs signal handlers, and would leave it hidden after `kill -9`.
  private readonly status = createLogUpdate(process.stderr, { showCursor: true });
  private readonly running = new Map<string, { label: string; since: number }>();
  private count: Count | undefined;
  private stageSince: number | undefined;
  private timer: NodeJS.Timeout | undefined;

  /** Shows that work has begun, before it has reported anything. */
  begin(): void {
    this.stageSince = Date.now();
    if (this.live) this.showStatus();
    this.keepShowing();
  }

  /** Prints a line and takes the status down, so that a question can follow. */
  say(line: string): void {
    this[Symbol.dispose]();
    this.print(printable(line));
  }

  show(event: Event): void {
    this.follow(event);
    const width = process.stderr.columns || Infinity;
    const line = describeEvent(event, { width, colors: this.colors });
    if (line !== undefined) this.print(line);
    this.keepShowing();
  }

  [Symbol.dispose](): void {
    clearInterval(this.timer);
    this.timer = undefined;
    this.count = undefined;
    this.stageSince = undefined;
    if (this.live) this.status.clear();
  }

  private keepShowing(): void {
    this.timer ??= setInterval(() => this.showStatus(), this.live ? FRAME_MS : PIPE_PAUSE_MS).unref();
  }

  private follow(event: Event): void {
    switch (event.type) {
      case "stage":
        this.stageSince = Date.now();
        break;
      case "progress":
        this.count = event.done === event.total ? undefined : event;
        this.stageSince = Date.now();
        break;
      case "commit-started":
        this.running.set(event.commit, { label: `trying ${commitLine(event)}`, since: Date.now() });
        break;
      case "baseline-started":
        this.running.set(event.task, { label: `the project's tests on ${event.task}`, since: Date.now() });
        break;
      case "baseline-finished":
        this.running.delete(event.task);
        break;
      case "trial-started":
        this.running.set(event.trial, { label: `${event.agent} on ${event.task}`, since: Date.now() });
        break;
      case "commit-accepted":
      case "commit-rejected":
        this.running.delete(event.commit);
        break;
      case "trial-finished":
        this.running.delete(event.trial);
        break;
    }
  }

  private print(line: string): void {
    if (this.live) this.status.clear();
    process.stderr.write(`${wrapped(line)}\n`);
  }

  private showStatus(): void {
    const headline = this.headline();
    if (!this.live) {
      const busy = this.running.size > 0 ? `, with ${this.running.size} under way` : "";
      if (headline) this.print(headline + busy);
      return;
    }
    const { dim, cyan } = this.colors;
    const lines = [...this.running.values()].slice(0, MOST_JOBS_SHOWN).map(({ label, since }) => {
      const time = `, ${timeSince(since)}`;
      return dim(shortened(`  ${printable(label)}`, (process.stderr.columns || 80) - time.length) + time);
    });
    if (this.running.size > lines.length) lines.push(dim(`  and ${this.running.size - lines.length} more`));
    if (headline)
      lines.unshift(`${cyan(SPINNER[Math.floor(Date.now() / FRAME_MS) % SPINNER.length])} ${headline}`);
    if (lines.length > 0) this.status(lines.join("\n"));
    else this.status.clear();
  }

  private headline(): string | undefined {
    const { count, stageSince } = this;
    if (count) return `${printable(count.label)}: ${this.bar(count)}${progressFigures(count)}`;
    if (stageSince === undefined) return undefined;
    // Work that never pauses keeps the first frame, where a time would be wrong.
    return this.colors.dim(Date.now() - stageSince < 1000 ? "working" : `working, ${timeSince(stageSince)}`);
  }

  private bar({ done, total }: Count): string {
    if (!this.live || !total || process.stderr.columns < 80) return "";
    const filled = Math.round(Math.min(1, done / total) * BAR_WIDTH);
    return `${this.colors.cyan("━".repeat(filled))}${this.colors.dim("─".repeat(BAR_WIDTH - filled))} `;
  }
}

function timeSince(start: number): string {
  return duration(Math.floor((Date.now() - start) / 1000) || 1);
}
