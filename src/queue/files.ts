import { createReadStream } from "node:fs";
import { appendFile, stat, writeFile } from "node:fs/promises";
import type { Redis } from "ioredis";
import { committed } from "./connection.js";
import { keys } from "./keys.js";

const PART_BYTES = 4 * 1024 ** 2;
const KEPT_SECONDS = 86_400;

/** Puts a file into Redis in parts, unless it is there whole already. */
export async function uploadFile(redis: Redis, id: string, path: string): Promise<void> {
  const key = keys.file(id);
  const parts = Math.ceil((await stat(path)).size / PART_BYTES);
  const [, fields] = await committed(redis.multi().expire(key, KEPT_SECONDS).hlen(key));
  if (fields === parts + 1) return;
  let part = 0;
  for await (const bytes of createReadStream(path, { highWaterMark: PART_BYTES }))
    await committed(redis.multi().hset(key, part++, bytes).expire(key, KEPT_SECONDS));
  await redis.hset(key, "parts", parts);
}

/** False where Redis lacks the file, as after a restart without persistence. */
export async function downloadFile(redis: Redis, id: string, path: string): Promise<boolean> {
  const parts = await redis.hget(keys.file(id), "parts");
  if (parts === null) return false;
  await writeFile(path, "");
  for (let part = 0; part < Number(parts); part++) {
    const bytes = await redis.hgetBuffer(keys.file(id), String(part));
    if (bytes === null) return false;
    await appendFile(path, bytes);
  }
  return true;
}

export async function removeFile(redis: Redis, id: string): Promise<void> {
  await redis.unlink(keys.file(id));
}
