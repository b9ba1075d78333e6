import { median } from "../src/stats/summary.js";

export async function secondsOf(work: () => unknown): Promise<number> {
  const began = performance.now();
  await work();
  return (performance.now() - began) / 1000;
}

/** The median time of each contender. They take turns, so that other load on the machine falls on all alike. */
export async function medianSeconds(rounds: number, contenders: (() => unknown)[]): Promise<number[]> {
  const timed = contenders.map((work) => ({ work, times: [] as number[] }));
  for (let round = 0; round < rounds; round++) {
    for (const { work, times } of timed) times.push(await secondsOf(work));
  }
  return timed.map(({ times }) => median(times) ?? Number.NaN);
}
