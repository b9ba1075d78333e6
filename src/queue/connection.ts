import type { Redis } from "ioredis";
import type { Variables } from "../config/folders.js";
import { InputError, messageOf } from "../domain/errors.js";
import type { Emit } from "../domain/events.js";

const PASSWORD_VARIABLE = "MERGERATE_REDIS_PASSWORD";
const RETRY_MS = 500;

/** The address without its password, for messages. */
export function shownAddress(url: string): string {
  return url.replace(/^(\w+:\/\/)?.*@/s, "$1").replace(/\?.*/s, "");
}

/** The first connection must succeed. After that, commands wait through any outage. */
export async function connect(url: string, env: Variables, emit: Emit): Promise<Redis & Disposable> {
  const address = JSON.stringify(shownAddress(url));
  const parsed = URL.parse(url);
  if (!parsed?.hostname || !/^rediss?:$/.test(parsed.protocol) || !/^\/?\d*$/.test(parsed.pathname)) {
    throw new InputError(
      `${address} is not a Redis address.`,
      "Give one such as redis://localhost:6379, or rediss://HOST:PORT for TLS.",
    );
  }
  parsed.password ||= encodeURIComponent(env[PASSWORD_VARIABLE] ?? "");
  const { Redis: Client } = await import("ioredis");
  const redis = new Client(parsed.href, {
    lazyConnect: true,
    maxRetriesPerRequest: null,
    retryStrategy: () => RETRY_MS,
    keepAlive: 10_000,
  });
  let cause: unknown;
  redis.on("error", (error) => {
    cause ??= error;
  });
  try {
    await withinSeconds(10, redis.connect());
    if (cause) throw cause;
  } catch (error) {
    redis.disconnect();
    const reason = messageOf(cause ?? error) || "the connection was refused";
    throw new InputError(`Cannot use Redis at ${address}: ${reason}`, adviceFor(reason));
  }
  reportOutages(redis, address, emit);
  return Object.assign(redis, { [Symbol.dispose]: () => redis.disconnect() });
}

/** For the steps that must not wait through an outage: the first, and the last. */
export function withinSeconds<Value>(seconds: number, work: Promise<Value>): Promise<Value> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error(`no answer in ${seconds} seconds`)), seconds * 1000);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/** Throws where a command of the transaction failed, as all do when Redis is out of memory. */
export async function committed(transaction: ReturnType<Redis["multi"]>): Promise<unknown[]> {
  return ((await transaction.exec()) ?? []).map(([error, reply]) => {
    if (error) throw error;
    return reply;
  });
}

function adviceFor(reason: string): string {
  if (/NOAUTH|WRONGPASS/.test(reason)) return `Put its password in ${PASSWORD_VARIABLE}.`;
  if (/certificate/i.test(reason))
    return "Name the file of its certificate authority in NODE_EXTRA_CA_CERTS.";
  return "Check that Redis runs there, and that the address starts with rediss:// if it uses TLS.";
}

function reportOutages(redis: Redis, address: string, emit: Emit): void {
  let lost = false;
  redis.on("reconnecting", () => {
    if (!lost)
      emit({ type: "notice", level: "warning", message: `Lost Redis at ${address}. Waiting for it.` });
    lost = true;
  });
  redis.on("ready", () => {
    if (lost) emit({ type: "notice", level: "info", message: "Redis is back." });
    lost = false;
  });
}
