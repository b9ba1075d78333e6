// How long `--version` and `--help` take, beside an empty Node program. Usage: npx tsx bench/start-up.ts
import { execFileSync } from "node:child_process";
import { packagePath } from "../src/files/package-root.js";
import { median } from "../src/stats/summary.js";

const ROUNDS = 31;
const cli = packagePath("dist", "cli.cjs");
const contenders = [
  ["-e", ""],
  [cli, "--version"],
  [cli, "--help"],
].map((args) => ({ args, times: [] as number[] }));

for (let round = 0; round < ROUNDS; round++) {
  for (const { args, times } of contenders) {
    const began = performance.now();
    // Node reads NODE_EXTRA_CA_CERTS as it starts, which would pad both sides of the ratio.
    execFileSync(process.execPath, args, { env: {} });
    times.push(performance.now() - began);
  }
}
const empty = median(contenders[0]?.times ?? []) ?? 0;
for (const { args, times } of contenders) {
  const time = median(times) ?? 0;
  console.log(`${(args[1] || "empty").padEnd(10)} ${time.toFixed(0)} ms, ${(time / empty).toFixed(2)} times`);
}
