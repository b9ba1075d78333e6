import { existsSync, statfsSync } from "node:fs";
import { availableParallelism, totalmem } from "node:os";
import { MergerateError } from "../domain/errors.js";

const MB = 1024 ** 2;
const MEMORY_PER_TRIAL = 2048 * MB;
const MEMORY_KEPT_FREE = 1024 * MB;
const LEAST_FREE_MB = 200;
/** File systems refuse writes a little before the last block. */
const FULL_MB = 4;
const SAMPLE_MS = 100;

/** How many trials fit a machine: one a core, each with 2 GB. In a container its own limit counts. */
export function trialsThatFit(
  cores = availableParallelism(),
  memory = Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY),
): number {
  return Math.max(1, Math.min(cores, Math.floor((memory - MEMORY_KEPT_FREE) / MEMORY_PER_TRIAL)));
}

class NoSpace extends MergerateError {
  readonly code = "ENOSPC";

  constructor(message: string) {
    super(
      message,
      "Free some space, for example with `mergerate clean`, and run the same command. Finished work is stored.",
    );
  }
}

/** There is too little room to begin more work, and still enough to finish what is running. */
export class LowDisk extends NoSpace {
  override readonly name = "LowDisk";
}

class FullDisk extends NoSpace {
  override readonly name = "FullDisk";
}

export function checkFreeDisk(folder: string): void {
  const free = Math.floor(freeMegabytes(folder));
  if (free >= LEAST_FREE_MB) return;
  throw new LowDisk(
    `The disk is nearly full: ${JSON.stringify(folder)} has ${free} MB free, and the work needs ${LEAST_FREE_MB} MB.`,
  );
}

/**
 * Does `work`, and throws its result away if the disk ran full meanwhile: an agent's edits and any test may then
 * have failed for that alone. The space is sampled throughout, since clearing a workspace away frees some again.
 */
export async function whileDiskLasts<Result>(folder: string, work: () => Promise<Result>): Promise<Result> {
  checkFreeDisk(folder);
  let ranFull = false;
  const sample = (): void => {
    ranFull ||= existsSync(folder) && freeMegabytes(folder) < FULL_MB;
  };
  const timer = setInterval(sample, SAMPLE_MS);
  const result = await work().finally(() => clearInterval(timer));
  sample();
  if (ranFull)
    throw new FullDisk(
      `The disk of ${JSON.stringify(folder)} ran full, so the work in hand gets no verdict.`,
    );
  return result;
}

function freeMegabytes(folder: string): number {
  const { bavail, bsize } = statfsSync(folder);
  return (bavail * bsize) / MB;
}
