// What racing saves and what it costs in regret, by the number of tasks, on any file of results.
// Usage: npx tsx bench/racing.ts SOURCE [TOP...]
import { percent } from "../src/domain/figures.js";
import { readResults } from "../src/exchange/read-results.js";
import { simulateRaces } from "../src/trials/simulation.js";

const [source, ...tops] = process.argv.slice(2);
if (!source) throw new Error("Give a file or folder of results.");
const results = await readResults([source]);
const sizes = [results.tasks.length, ...[100, 30].filter((size) => size < results.tasks.length)];

console.log("top\ttasks\ttrials\tregret\tresampled: trials\tregret\tCPU seconds for 1,000");
for (const top of tops.length > 0 ? tops.map(Number) : [results.systems.length]) {
  for (const tasks of sizes) {
    const started = process.cpuUsage();
    const both = [false, true].map((resample) =>
      simulateRaces(results, { draw: 8, top, tasks, resample, repeats: 1000, seed: 1 }),
    );
    const figures = both.flatMap(({ trialShare, excessRegret }) => [
      percent(trialShare),
      (100 * excessRegret).toFixed(2),
    ]);
    console.log([top, tasks, ...figures, (process.cpuUsage(started).user / 2e6).toFixed(1)].join("\t"));
  }
}
