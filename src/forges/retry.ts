import { setTimeout as sleep } from "node:timers/promises";
import { MergerateError, messageOf } from "../domain/errors.js";
import { duration } from "../domain/figures.js";
import { FORGES } from "../domain/pull-request.js";
import { deadline } from "../network/deadline.js";
import type { Connection } from "./forge.js";

/** A failure that may pass. `seconds` is absent where the forge does not say how long to wait. */
export type Setback = { kind: "rate-limit"; seconds: number | undefined } | { kind: "passing" };

const MOST_RETRIES = 3;
const CALL_SECONDS = 60;
/** What GitHub asks for where it names no time, and GitLab's usual period. It doubles with each refusal. */
const UNTOLD_WAIT_SECONDS = 60;
const LONGEST_WAIT_SECONDS = 3700;

/** Makes a call, and waits out its setbacks. `setbackOf` throws where trying again is of no use. */
export async function withRetries<Reply>(
  { target, emit, signal }: Connection,
  call: (signal: AbortSignal) => Promise<Reply>,
  setbackOf: (error: unknown) => Setback,
): Promise<Reply> {
  for (let retries = 0; ; retries++) {
    try {
      return await call(deadline(CALL_SECONDS * 1000, signal));
    } catch (error) {
      signal?.throwIfAborted();
      const setback = setbackOf(error);
      const seconds = pauseAfter(setback, retries);
      const limited = setback.kind === "rate-limit";
      if (retries >= MOST_RETRIES || seconds > LONGEST_WAIT_SECONDS)
        throw givenUp(target.api, limited, error);
      const message = `${FORGES[target.forge].title}'s rate limit is reached. Waiting ${duration(seconds)}; what was fetched is kept if you interrupt.`;
      if (limited) emit({ type: "notice", level: "info", message });
      await sleep(seconds * 1000, undefined, { signal });
    }
  }
}

/** The seconds until a Unix time on the clock of the server that sent `date`, which ours may not match. */
export function secondsUntil(reset: string | undefined, date: string | undefined): number | undefined {
  const seconds = Number(reset) - (Date.parse(date ?? "") || Date.now()) / 1000;
  return Number.isFinite(seconds) ? Math.max(0, seconds) + 1 : undefined;
}

function pauseAfter(setback: Setback, retries: number): number {
  if (setback.kind === "passing") return 0.5 * 2 ** retries;
  return setback.seconds ?? UNTOLD_WAIT_SECONDS * 2 ** retries;
}

function givenUp(api: string, limited: boolean, cause: unknown): MergerateError {
  return new MergerateError(
    `${new URL(api).host} ${limited ? "keeps limiting the rate of calls" : "cannot be reached"}: ${JSON.stringify(messageOf(cause).slice(0, 300))}.`,
    "Run the same command later. What was fetched is stored.",
  );
}
