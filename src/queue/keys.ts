import manifest from "../../package.json" with { type: "json" };

/** Workers serve only their own version of mergerate, so that every trial of a run is graded by the same code. */
export const VERSION = manifest.version;
export const PREFIX = `mergerate:${VERSION}`;
export const QUEUE = "jobs";

/** How long a result waits for a coordinator that was killed. */
export const KEPT_SECONDS = 7 * 86_400;
export const HEARTBEAT_MS = 1000;

export const keys = {
  /** A sorted set of `SLOTS/NAME`, scored by the second of each worker's last heartbeat. */
  workers: `${PREFIX}:workers`,
  /** Present while the coordinator lives. A job without one is not begun. */
  lease: (coordinator: string): string => `${PREFIX}:lease:${coordinator}`,
  /** US dollars that may still be spent. Workers count it down, so it holds while the coordinator is away. */
  allowance: (coordinator: string): string => `${PREFIX}:allowance:${coordinator}`,
  /** A set of the jobs whose notes and result the coordinator has yet to store. */
  open: (coordinator: string): string => `${PREFIX}:open:${coordinator}`,
  /** A channel that carries the id of a job with news. */
  news: (coordinator: string): string => `${PREFIX}:news:${coordinator}`,
  /** A hash: `answer`, `closed`, `beat`, `deliveries`, and one `note:NAME` for each note. */
  job: (id: string): string => `${PREFIX}:job:${id}`,
  file: (id: string): string => `${PREFIX}:file:${id}`,
};

export const NOTE = "note:";

export interface Envelope {
  coordinator: string;
  payload: unknown;
}

export type Answer = { value: unknown } | { failure: { message: string; next?: string; input: boolean } };
