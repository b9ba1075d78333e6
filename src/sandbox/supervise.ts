import { MergerateError } from "../domain/errors.js";
import type { Limits } from "../domain/limits.js";
import { type Gauge, type Limit, MEGABYTE, watch } from "./limits/gauge.js";
import type { Command, Exit } from "./sandbox.js";

export type CommandEnd = Omit<Exit, "seconds">;

/** A command that a back end has set going. It emits no output before `supervise` listens. */
export interface RunningCommand {
  listen(forward: NonNullable<Command["onOutput"]>): void;
  /** Settles once all its output is heard and its processes are gone. Rejects if the sandbox failed. */
  ended: Promise<CommandEnd>;
  /** Ends the command and all that it started. */
  kill(): void;
  gauges: Gauge[];
}

const LONGEST_TIMER_MS = 2 ** 31 - 1;
const LONGEST_COMPLAINT = 2000;

/** Sees a command through to its end, whichever back end runs it. */
export async function supervise(launch: RunningCommand, command: Command, limits: Limits): Promise<Exit> {
  const began = performance.now();
  const over = new AbortController();
  let stopped: { at: Limit } | { error: unknown } | undefined;
  const stop = (reason: NonNullable<typeof stopped>): void => {
    if (stopped || over.signal.aborted) return;
    stopped = reason;
    launch.kill();
  };

  let room = Math.floor(limits.outputMb * MEGABYTE);
  launch.listen((chunk, stream) => {
    try {
      if (room > 0) command.onOutput?.(chunk.subarray(0, room), stream);
    } catch (error) {
      stop({ error });
    }
    room -= chunk.length;
    if (room < 0) stop({ at: "output" });
  });

  const timer = setTimeout(stop, Math.min(command.timeoutSeconds * 1000, LONGEST_TIMER_MS), { at: "time" });
  const abort = (): void => stop({ error: command.signal?.reason });
  if (command.signal?.aborted) abort();
  command.signal?.addEventListener("abort", abort);
  for (const gauge of launch.gauges) {
    watch(gauge, over.signal).then(
      (at) => stop({ at }),
      (error) => stop({ error }),
    );
  }

  const [outcome] = await Promise.allSettled([launch.ended]);
  over.abort();
  clearTimeout(timer);
  command.signal?.removeEventListener("abort", abort);
  command.signal?.throwIfAborted();
  if (stopped && "error" in stopped) throw stopped.error;
  if (outcome.status === "rejected") throw outcome.reason;
  const ending = stopped ? { code: null, stoppedAt: stopped.at } : outcome.value;
  return { ...ending, seconds: (performance.now() - began) / 1000 };
}

/** What a sandbox says on standard error, in case it fails. */
export class Complaint {
  private text = "";

  readonly add = (chunk: Buffer): void => {
    if (this.text.length < LONGEST_COMPLAINT) this.text += chunk.toString();
  };

  toError(): MergerateError {
    return sandboxFailure(this.text);
  }
}

export function sandboxFailure(complaint: string): MergerateError {
  return new MergerateError(
    `The sandbox failed: ${complaint.slice(0, LONGEST_COMPLAINT).trim() || "it ended without a word."}`,
    "Run `mergerate doctor` to check it.",
  );
}
