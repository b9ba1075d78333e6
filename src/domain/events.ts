import type { Outcome } from "./grading.js";
import type { Reason } from "./rejection.js";

/** What the core tells its caller while it works. The core never prints. */
export type Event =
  /** Something slow has begun, such as an install. */
  | { type: "stage"; message: string }
  | { type: "notice"; level: "info" | "warning"; message: string }
  | { type: "progress"; label: string; done: number; total?: number; spent?: number; secondsLeft?: number }
  | { type: "commit-started"; commit: string; title: string }
  | { type: "commit-accepted"; commit: string; title: string; failToPass: number }
  | { type: "commit-rejected"; commit: string; title: string; reason: Reason }
  /** The first run of a task's whole test command, which its trials wait for. */
  | { type: "baseline-started" | "baseline-finished"; task: string }
  | { type: "trial-started"; trial: string; task: string; agent: string }
  | {
      type: "trial-finished";
      trial: string;
      task: string;
      agent: string;
      outcome: Outcome | null;
      reason: string | undefined;
      cost: number | null;
      seconds: number;
    };

export type Emit = (event: Event) => void;
