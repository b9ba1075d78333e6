import { readdirSync, readFileSync, readlinkSync, statfsSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Limits } from "../../domain/limits.js";
import { MEGABYTE } from "./gauge.js";

const TMPFS = 0x01021994;

/** The limit that the processes of a Linux sandbox are past. `root` is where its file system is seen. */
export function namespaceExcess(root: string, limits: Limits): "memory" | "processes" | undefined {
  const proc = join(root, "proc");
  const processes = unlessGone(() => readdirSync(proc), []).filter((name) => /^\d+$/.test(name));
  if (processes.length > limits.processes) return "processes";

  const inFiles = unlessGone(() => bytesInMemoryFiles(root), 0);
  const isOver = (file: string, field: RegExp): boolean =>
    inFiles + sum(processes.map((id) => bytesIn(join(proc, id, file), field))) > limits.memoryMb * MEGABYTE;
  // The first count is quick, but it counts a page once for each process that shares it.
  return isOver("status", /^(?:RssAnon|RssShmem|VmSwap):\s*(\d+)/gm) &&
    isOver("smaps_rollup", /^(?:Pss_Anon|Pss_Shmem|SwapPss):\s*(\d+)/gm)
    ? "memory"
    : undefined;
}

/** Where the host sees the file system of a sandbox's first process, once that has a /proc of its own. */
export function rootOf(pid: number): string | undefined {
  const root = `/proc/${pid}/root`;
  const own = (): boolean => readlinkSync(`${root}/proc/1/ns/pid`) === readlinkSync(`/proc/${pid}/ns/pid`);
  return unlessGone(own, false) ? root : undefined;
}

function bytesIn(file: string, kilobytes: RegExp): number {
  const text = unlessGone(() => readFileSync(file, "utf8"), "");
  return sum([...text.matchAll(kilobytes)].map((match) => Number(match[1]) * 1024));
}

function bytesInMemoryFiles(root: string): number {
  const folders = ["", "dev", "dev/shm"].map((folder) => join(root, folder));
  const byDevice = new Map(folders.map((folder) => [statSync(folder).dev, statfsSync(folder)]));
  return sum([...byDevice.values()].map((fs) => (fs.type === TMPFS ? (fs.blocks - fs.bfree) * fs.bsize : 0)));
}

/** A process may end at any moment, and its entries in /proc with it. */
function unlessGone<T>(read: () => T, otherwise: T): T {
  try {
    return read();
  } catch {
    return otherwise;
  }
}

function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
