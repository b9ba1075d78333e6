import { setTimeout as sleep } from "node:timers/promises";
import type { Redis } from "ioredis";
import { InputError, MergerateError, messageOf } from "../domain/errors.js";
import { committed } from "./connection.js";
import { type Answer, type Envelope, HEARTBEAT_MS, KEPT_SECONDS, keys, NOTE } from "./keys.js";
import { repeat } from "./repeat.js";

/** A job as a worker holds it. */
export interface Delivery {
  payload: unknown;
  /** Aborts when the job is called off or answered elsewhere, or the worker stops. */
  signal: AbortSignal;
  /** Leaves word for the coordinator, in place of the last note of that name, and counts `dollars` as spent. */
  note(name: string, value: unknown, dollars: number): Promise<void>;
  /** US dollars that may still be spent. */
  allowance(): Promise<number>;
}

/** Thrown by a handler that cannot begin. The coordinator queues the job anew. */
export class GiveBack extends Error {
  override readonly name = "GiveBack";
}

export interface DeliveryPorts {
  redis: Redis;
  worker: string;
  signal: AbortSignal;
  handle(delivery: Delivery): Promise<unknown>;
}

/** An allowance that Redis has lost stays absent, so that workers wait for the coordinator to put it back. */
const COUNT_DOWN =
  "if redis.call('EXISTS', KEYS[1]) == 1 then redis.call('INCRBYFLOAT', KEYS[1], ARGV[1]) end";
const MOST_DELIVERIES = 5;
/** Another worker's job is taken over when its heartbeat has stood still for this many looks, a second apart. */
const SILENT_LOOKS = 15;
/**
 * Takes a job that is open and has no heartbeat, or still the one given, and returns the number of this delivery.
 * Otherwise it returns the heartbeat as text, or nil where the job is over. It is one step, or two could take it.
 */
const CLAIM = `
  if redis.call('HEXISTS', KEYS[1], 'closed') + redis.call('HEXISTS', KEYS[1], 'answer') > 0 then return false end
  local beat = redis.call('HGET', KEYS[1], 'beat')
  if beat and beat ~= ARGV[1] then return beat end
  redis.call('HINCRBY', KEYS[1], 'beat', 1)
  redis.call('EXPIRE', KEYS[1], ${KEPT_SECONDS})
  return redis.call('HINCRBY', KEYS[1], 'deliveries', 1)`;

/** Does a job, unless it is no longer wanted or another worker turns out to be doing it still. */
export async function deliver(id: string, envelope: Envelope, ports: DeliveryPorts): Promise<void> {
  const { redis, worker } = ports;
  const key = keys.job(id);
  if (!(await redis.exists(keys.lease(envelope.coordinator)))) return;
  const deliveries = await claim(key, ports);
  if (deliveries === undefined) return;

  const calledOff = new AbortController();
  const signal = AbortSignal.any([ports.signal, calledOff.signal]);
  const beat = async (): Promise<void> => {
    await committed(redis.multi().hincrby(key, "beat", 1).expire(key, KEPT_SECONDS));
    if (await isOver(key, redis)) calledOff.abort();
  };
  let answer: Answer | undefined;
  try {
    using _beating = repeat(HEARTBEAT_MS, beat, (error) => calledOff.abort(error));
    if (deliveries > MOST_DELIVERIES) throw new Error(`${MOST_DELIVERIES} workers died on this job.`);
    answer = { value: await ports.handle(deliveryOf(id, envelope, redis, signal)) };
  } catch (error) {
    if (!signal.aborted && !(error instanceof GiveBack)) answer = failed(error, worker);
  }

  const last = redis.multi().hdel(key, "beat").hincrby(key, "deliveries", -1);
  if (answer) last.hsetnx(key, "answer", JSON.stringify(answer)).publish(keys.news(envelope.coordinator), id);
  await committed(last.expire(key, KEPT_SECONDS));
}

function deliveryOf(
  id: string,
  { coordinator, payload }: Envelope,
  redis: Redis,
  signal: AbortSignal,
): Delivery {
  const allowance = keys.allowance(coordinator);
  return {
    payload,
    signal,
    async note(name, value, dollars) {
      await committed(
        redis
          .multi()
          .hset(keys.job(id), NOTE + name, JSON.stringify(value))
          .eval(COUNT_DOWN, 1, allowance, -dollars)
          .publish(keys.news(coordinator), id),
      );
    },
    async allowance() {
      for (;;) {
        const left = await redis.get(allowance);
        if (left !== null) return Number(left);
        await sleep(HEARTBEAT_MS, undefined, { signal });
      }
    },
  };
}

/** After an outage of Redis, or on a starved machine, locks run out and jobs come again while their workers live. */
async function claim(key: string, { redis, signal }: DeliveryPorts): Promise<number | undefined> {
  let beat = "";
  let looks = 0;
  for (;;) {
    const reply = await redis.eval(CLAIM, 1, key, looks >= SILENT_LOOKS ? beat : "");
    if (typeof reply !== "string") return typeof reply === "number" ? reply : undefined;
    looks = reply === beat ? looks + 1 : 0;
    beat = reply;
    await sleep(HEARTBEAT_MS, undefined, { signal });
  }
}

async function isOver(key: string, redis: Redis): Promise<boolean> {
  return (await committed(redis.multi().hexists(key, "closed").hexists(key, "answer"))).includes(1);
}

function failed(error: unknown, worker: string): Answer {
  const next = error instanceof MergerateError ? { next: error.next } : {};
  return {
    failure: {
      message: `On worker ${worker}: ${messageOf(error)}`,
      ...next,
      input: error instanceof InputError,
    },
  };
}
