import type { Redis } from "ioredis";
import { sum } from "../stats/summary.js";
import { committed } from "./connection.js";
import { keys } from "./keys.js";

const SILENCE_SECONDS = 10;

export interface RosterEntry {
  name: string;
  slots: number;
}

export async function answerRoll(redis: Redis, { name, slots }: RosterEntry): Promise<void> {
  await redis.zadd(keys.workers, await now(redis), `${slots}/${name}`);
}

export async function leaveRoster(redis: Redis, { name, slots }: RosterEntry): Promise<void> {
  await redis.zrem(keys.workers, `${slots}/${name}`);
}

export async function countWorkers(redis: Redis): Promise<{ workers: number; slots: number }> {
  const silentSince = (await now(redis)) - SILENCE_SECONDS;
  const [, members] = await committed(
    redis.multi().zremrangebyscore(keys.workers, 0, silentSince).zrange(keys.workers, 0, -1),
  );
  const slots = (members as string[]).map((member) => Number.parseInt(member, 10));
  return { workers: slots.length, slots: sum(slots) };
}

/** By Redis's clock, since the machines' own may differ. */
async function now(redis: Redis): Promise<number> {
  return Number((await redis.time())[0]);
}
