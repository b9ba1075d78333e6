import { once, setMaxListeners } from "node:events";
import { Worker } from "bullmq";
import { withinSeconds } from "./connection.js";
import { type DeliveryPorts, deliver } from "./delivery.js";
import { type Envelope, HEARTBEAT_MS, PREFIX, QUEUE } from "./keys.js";
import { repeat } from "./repeat.js";
import { answerRoll, leaveRoster } from "./roster.js";

/** A killed worker's jobs go to another after about this long. */
const LOCK_MS = 10_000;

/** Takes up to `slots` jobs at once until `signal` aborts. The jobs then in hand go to other workers. */
export async function serve(slots: number, ports: DeliveryPorts): Promise<void> {
  const { redis } = ports;
  const member = { name: ports.worker, slots };
  const failure = new AbortController();
  const signal = AbortSignal.any([ports.signal, failure.signal]);
  setMaxListeners(0, signal);
  await answerRoll(redis, member);
  const worker = new Worker<Envelope>(QUEUE, (job) => deliver(job.id ?? "", job.data, { ...ports, signal }), {
    connection: redis,
    prefix: PREFIX,
    concurrency: slots,
    lockDuration: LOCK_MS,
    stalledInterval: LOCK_MS / 4,
    // `deliver` counts deaths itself, and tells them from an outage of Redis.
    maxStalledCount: Number.MAX_SAFE_INTEGER,
    runRetryDelay: HEARTBEAT_MS,
  });
  // These are lost connections and locks, which `connect` reports and the coordinator's sweep mends.
  worker.on("error", () => {});
  {
    using _present = repeat(
      HEARTBEAT_MS,
      () => answerRoll(redis, member),
      (error) => failure.abort(error),
    );
    if (!signal.aborted) await once(signal, "abort");
  }
  await withinSeconds(10, Promise.all([worker.close(), leaveRoster(redis, member)])).catch(() =>
    worker.disconnect(),
  );
  failure.signal.throwIfAborted();
}
