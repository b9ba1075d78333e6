// How long `--version` and `--help` take, beside an empty Node program. Usage: npx tsx bench/start-up.ts

import { execFileSync } from "node:child_process";
import { packagePath } from "../src/files/package-root.js";
import { medianSeconds } from "./timing.js";

const ROUNDS = 31;
const cli = packagePath("dist", "cli.cjs");
const commands = [
  ["-e", ""],
  [cli, "--version"],
  [cli, "--help"],
];

// Node reads NODE_EXTRA_CA_CERTS as it starts, which would pad both sides of the ratio.
const times = await medianSeconds(
  ROUNDS,
  commands.map((args) => () => execFileSync(process.execPath, args, { env: {} })),
);
const [empty = 0] = times;
for (const [at, seconds] of times.entries()) {
  const name = commands[at]?.[1] || "empty";
  console.log(`${name.padEnd(10)} ${(seconds * 1000).toFixed(0)} ms, ${(seconds / empty).toFixed(2)} times`);
}
