// Mines the same commits from cold with this build and another, and then grades the human's fixes as a first run.
// Usage: npx tsx bench/against.ts OTHER/dist/cli.cjs REPOSITORY REV...
import { mkdir, mkdtemp } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { execa } from "execa";
import { packagePath } from "../src/files/package-root.js";
import { removeTree } from "../src/files/remove.js";
import { cleanEnvironment } from "../test/support/cli.js";

const [other = "", source = "", ...revisions] = process.argv.slice(2);
if (revisions.length === 0) throw new Error("Give another build, a repository and some commits.");

interface Measured {
  tasks: number;
  mining: number;
  total: number;
}

const folder = await mkdtemp(join(tmpdir(), "mergerate-bench-"));

async function measure(name: string, cli: string): Promise<Measured> {
  const [tree, home] = [join(folder, name, "tree"), join(folder, name, "home")];
  await mkdir(home, { recursive: true });
  await execa("git", ["clone", "--quiet", resolve(source), tree]);
  const mergerate = execa({ cwd: tree, env: cleanEnvironment(home), extendEnv: false });
  const mined = await mergerate(process.execPath, [cli, "mine", "--json", ...revisions]);
  const ran = await mergerate(process.execPath, [cli, "run", "--agent", "reference", "--yes"]);
  const mining = mined.durationMs / 1000;
  return { tasks: JSON.parse(mined.stdout).tasks.length, mining, total: mining + ran.durationMs / 1000 };
}

try {
  const ours = await measure("this", packagePath("dist", "cli.cjs"));
  const theirs = await measure("other", resolve(other));
  const compared = (part: "mining" | "total"): string =>
    `${ours[part].toFixed(0)} s against ${theirs[part].toFixed(0)} s (${(ours[part] / theirs[part]).toFixed(2)} of its time)`;
  console.log(`tasks                  ${ours.tasks} against ${theirs.tasks}`);
  console.log(`mining                 ${compared("mining")}`);
  console.log(`mining and a first run ${compared("total")}`);
} finally {
  await removeTree(folder);
}
