// What a box costs: open it with an overlay of 24,000 files, run `true`, close it. Usage: BACK_END[=IMAGE]...

import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Config } from "../src/config/schema.js";
import { removeTree } from "../src/files/remove.js";
import { Scratch } from "../src/files/scratch.js";
import { chooseSandbox } from "../src/sandbox/choose.js";
import { copyTree } from "../src/sandbox/layers.js";
import type { Sandbox } from "../src/sandbox/sandbox.js";
import { medianSeconds } from "./timing.js";

const [FOLDERS, FILES_EACH, ROUNDS] = [1200, 20, 3];

const top = mkdtempSync(join(tmpdir(), "mergerate-bench-"));
const scratch = await Scratch.open(top);
const { path: source } = await scratch.folder("dependencies");
for (let folder = 0; folder < FOLDERS; folder++) {
  mkdirSync(join(source, `${folder}`));
  for (let file = 0; file < FILES_EACH; file++)
    writeFileSync(join(source, `${folder}`, `${file}.js`), "x".repeat(2000));
}

async function plainCopy(): Promise<void> {
  await using copy = await scratch.folder("copy");
  await copyTree(source, copy.path);
}

async function oneBox(sandbox: Sandbox, { limits }: Config): Promise<void> {
  const mounts = [{ source, target: "/workspace", mode: "overlay" as const }];
  await using box = await sandbox.open({ tools: [], mounts, network: { mode: "none" }, limits });
  await box.run({ argv: ["true"], cwd: "/workspace", timeoutSeconds: 60 });
}

const names = process.argv.length > 2 ? process.argv.slice(2) : ["auto"];
const contenders = [plainCopy];
for (const name of names) {
  const [backEnd, image] = name.split("=");
  const config = Config.parse({ sandbox: backEnd, image });
  const sandbox = await chooseSandbox({ config, env: process.env, scratch, hidden: [], languages: [] });
  contenders.push(() => oneBox(sandbox, config));
}
const times = await medianSeconds(ROUNDS, contenders);
const [copy = 0] = times;
for (const [at, seconds] of times.entries()) {
  const name = ["copy and delete", ...names][at];
  console.log(`${name}: ${(seconds * 1000).toFixed(0)} ms, ${(seconds / copy).toFixed(3)} of the copy`);
}
await scratch[Symbol.asyncDispose]();
await removeTree(top);
