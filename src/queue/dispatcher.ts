import { randomUUID } from "node:crypto";
import { setMaxListeners } from "node:events";
import { Queue } from "bullmq";
import type { Redis } from "ioredis";
import { InputError, MergerateError } from "../domain/errors.js";
import type { Emit } from "../domain/events.js";
import { committed, withinSeconds } from "./connection.js";
import {
  type Answer,
  type Envelope,
  HEARTBEAT_MS,
  KEPT_SECONDS,
  keys,
  NOTE,
  PREFIX,
  QUEUE,
  VERSION,
} from "./keys.js";
import { repeat } from "./repeat.js";
import { countWorkers } from "./roster.js";

export interface Job {
  /**
   * Given for work that is paid for. A job of the same name, left by a coordinator that was killed, is then taken
   * over with its notes and its answer, and these stay in Redis until `release`.
   */
  name?: string;
  /** Asked again whenever the job must be queued anew, so it can put back what Redis has lost. */
  payload(): Promise<unknown>;
  /** Told every note of the job whenever there is news, so the same note may come many times. */
  onNote?(note: unknown): void;
  signal: AbortSignal | undefined;
}

interface Pending extends Job {
  queued: boolean;
  resolve(value: unknown): void;
  reject(error: unknown): void;
}

const LEASE_SECONDS = 60;
const SWEEP_MS = 3000;
/** Long enough to turn away a second delivery of a job that is done. */
const TOMBSTONE_SECONDS = 600;
const LOWER = `
  local left = tonumber(redis.call('GET', KEYS[1]))
  if not left or tonumber(ARGV[1]) < left then redis.call('SET', KEYS[1], ARGV[1]) end
  redis.call('EXPIRE', KEYS[1], ${KEPT_SECONDS})`;

/** The coordinator's end of the queue. Delivery is at least once, and of several answers the first stands. */
export class Dispatcher implements AsyncDisposable {
  roster = { workers: 0, slots: 0 };
  private readonly queue: Queue<Envelope>;
  private readonly subscriber: Redis;
  private readonly pending = new Map<string, Pending>();
  private readonly loops: Disposable[] = [];
  private allowance: (() => number) | undefined;
  private lastAllowed = Number.NEGATIVE_INFINITY;
  private waitingForWorkers = false;
  private failure: unknown;

  private constructor(
    private readonly redis: Redis,
    private readonly coordinator: string,
    private readonly emit: Emit,
  ) {
    // The connection that all of these copy reports an outage, once.
    this.queue = new Queue(QUEUE, {
      connection: redis,
      prefix: PREFIX,
      streams: { events: { maxLen: 100 } },
    });
    this.queue.on("error", () => {});
    this.subscriber = redis.duplicate().on("error", () => {});
  }

  /** `coordinator` names the store, and stays the same when its command is run again. */
  static async open(redis: Redis, coordinator: string, emit: Emit): Promise<Dispatcher> {
    const dispatcher = new Dispatcher(redis, coordinator, emit);
    const fail = (error: unknown): void => dispatcher.failAll(error);
    dispatcher.subscriber.on("message", (_channel, id) => dispatcher.collect(id).catch(fail));
    await dispatcher.subscriber.subscribe(keys.news(coordinator));
    dispatcher.loops.push(
      repeat(HEARTBEAT_MS, () => dispatcher.beat(), fail),
      repeat(SWEEP_MS, () => dispatcher.sweep(), fail),
    );
    await dispatcher.beat().catch(fail);
    return dispatcher;
  }

  /** How many jobs to have out at once. With no worker yet, one waits for the first. */
  slots(most = Number.POSITIVE_INFINITY): number {
    return Math.max(1, Math.min(this.roster.slots, most));
  }

  /** Has a worker do the job, and returns its answer. */
  async dispatch(job: Job): Promise<unknown> {
    job.signal?.throwIfAborted();
    if (this.failure) throw this.failure;
    const id = this.idOf(job.name ?? randomUUID());
    const abort = (): void => this.pending.get(id)?.reject(job.signal?.reason);
    if (job.signal) setMaxListeners(0, job.signal);
    job.signal?.addEventListener("abort", abort);
    try {
      return await new Promise((resolve, reject) => {
        const pending = { ...job, queued: false, resolve, reject };
        this.pending.set(id, pending);
        this.begin(id, pending).catch(reject);
      });
    } finally {
      job.signal?.removeEventListener("abort", abort);
      this.pending.delete(id);
      if (job.name === undefined) this.forget(id);
      else if (job.signal?.aborted) this.send(this.redis.multi().hset(keys.job(id), "closed", 1));
    }
  }

  /** Drops a named job from Redis, once what it gave is in the store. */
  release(name: string): void {
    this.forget(this.idOf(name));
  }

  /** The notes of named jobs that an earlier command never released. */
  async leftoverNotes(): Promise<unknown[]> {
    const notes: unknown[] = [];
    for (const id of await this.redis.smembers(keys.open(this.coordinator)))
      notes.push(...notesIn(await this.redis.hgetall(keys.job(id))));
    return notes;
  }

  /**
   * Tells the workers what may still be spent, now and at every heartbeat. They may have spent more than we have
   * heard of, so their count is raised only for a new budget.
   */
  allow(dollars: () => number): void {
    this.allowance = dollars;
    const left = Math.min(dollars(), Number.MAX_SAFE_INTEGER);
    const key = keys.allowance(this.coordinator);
    const transaction = this.redis.multi();
    if (left > this.lastAllowed) transaction.del(key);
    this.lastAllowed = left;
    this.send(transaction.eval(LOWER, 1, key, left));
  }

  async [Symbol.asyncDispose](): Promise<void> {
    for (const loop of this.loops) loop[Symbol.dispose]();
    this.subscriber.disconnect();
    // Commands go in order, so this also waits for those that close the jobs.
    const leave = this.redis.del(keys.lease(this.coordinator)).then(() => this.queue.close());
    await withinSeconds(2, leave).catch(() => {});
  }

  private idOf(name: string): string {
    return `${this.coordinator}-${name}`;
  }

  private async begin(id: string, job: Pending): Promise<void> {
    const open = keys.open(this.coordinator);
    if (job.name !== undefined) {
      await committed(
        this.redis.multi().hdel(keys.job(id), "closed").sadd(open, id).expire(open, KEPT_SECONDS),
      );
      if (await this.collect(id)) return;
    }
    await this.enqueue(id, job);
  }

  private async enqueue(id: string, job: Pending): Promise<void> {
    const envelope = { coordinator: this.coordinator, payload: await job.payload() };
    if (this.pending.get(id) !== job) return;
    await this.queue.add("job", envelope, { jobId: id, removeOnComplete: true, removeOnFail: true });
    job.queued = true;
  }

  /** Passes on a job's notes and answer. True when nothing more is awaited. */
  private async collect(id: string): Promise<boolean> {
    const fields = await this.redis.hgetall(keys.job(id));
    const job = this.pending.get(id);
    if (!job) return true;
    for (const note of notesIn(fields)) job.onNote?.(note);
    if (fields.answer === undefined) return false;
    const answer = JSON.parse(fields.answer) as Answer;
    if ("failure" in answer) job.reject(errorFrom(answer.failure));
    else job.resolve(answer.value);
    return true;
  }

  private async beat(): Promise<void> {
    await this.redis.set(keys.lease(this.coordinator), 1, "EX", LEASE_SECONDS);
    if (this.allowance) this.allow(this.allowance);
    this.roster = await countWorkers(this.redis);
  }

  /** Makes up for news that was missed, and for jobs that a worker gave back or Redis lost. */
  private async sweep(): Promise<void> {
    const stranded = this.roster.workers === 0 && this.pending.size > 0;
    if (stranded && !this.waitingForWorkers) {
      const message = `Waiting for a worker. Start \`mergerate worker\`, version ${VERSION}, with the same --redis.`;
      this.emit({ type: "stage", message });
    }
    this.waitingForWorkers = stranded;
    const check = async ([id, job]: [string, Pending]): Promise<void> => {
      if (!job.queued) return;
      const lost = (await this.queue.getJobState(id)) === "unknown";
      if (!(await this.collect(id)) && lost) await this.enqueue(id, job);
    };
    await Promise.all([...this.pending].map(check));
  }

  private forget(id: string): void {
    const key = keys.job(id);
    this.send(
      this.redis
        .multi()
        .del(key)
        .hset(key, "closed", 1)
        .expire(key, TOMBSTONE_SECONDS)
        .srem(keys.open(this.coordinator), id),
    );
  }

  private send(transaction: ReturnType<Redis["multi"]>): void {
    committed(transaction).catch((error: unknown) => this.failAll(error));
  }

  private failAll(error: unknown): void {
    this.failure ??= error;
    for (const job of this.pending.values()) job.reject(error);
  }
}

function notesIn(fields: Record<string, string>): unknown[] {
  return Object.entries(fields).flatMap(([name, text]) => (name.startsWith(NOTE) ? [JSON.parse(text)] : []));
}

function errorFrom({ message, next, input }: Extract<Answer, { failure: unknown }>["failure"]): Error {
  if (next === undefined) return new Error(message);
  return input ? new InputError(message, next) : new MergerateError(message, next);
}
