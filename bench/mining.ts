// Mines a repository from cold, beside a plain loop that installs and tests the same commits one after another.
// Usage: npx tsx bench/mining.ts REPOSITORY [CANDIDATES]
import { mkdir, mkdtemp, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { execa } from "execa";
import { mine } from "../src/app/mine.js";
import { INSIDE, toolchainHome } from "../src/domain/inside.js";
import type { Step } from "../src/domain/recipe.js";
import { packagePath } from "../src/files/package-root.js";
import { removeTree } from "../src/files/remove.js";
import { Repository } from "../src/git/repository.js";
import type { Candidate } from "../src/mining/history/candidates.js";
import { openSearch } from "../src/mining/search.js";
import { MiningSettings } from "../src/mining/settings.js";
import { rolesUnder } from "../src/mining/split.js";
import { planFor } from "../src/mining/validation/plan.js";
import { networkSettings } from "../src/sandbox/variables.js";
import { secondsOf } from "./timing.js";

const REPEATS = 2;
const [source, wanted = "12"] = process.argv.slice(2);
if (!source) throw new Error("Give the path of a repository. Its tests will run outside the sandbox.");

const folder = await mkdtemp(join(tmpdir(), "mergerate-bench-"));
const settings = MiningSettings.parse({ repeats: REPEATS, env: {}, services: {} });
const network = networkSettings(process.env);
const environment = (home: string): Record<string, string> => ({
  PATH: process.env.PATH ?? "",
  HOME: home,
  ...network.proxies,
  ...network.certificates,
});

async function cloneFor(name: string): Promise<{ tree: string; home: string }> {
  const [tree, home] = [join(folder, name, "tree"), join(folder, name, "home")];
  await mkdir(home, { recursive: true });
  await execa("git", ["clone", "--quiet", resolve(source ?? ""), tree]);
  return { tree, home };
}

/** The loop borrows our detection, so both sides install alike and run the same tests. It keeps its downloads. */
async function plainly(
  { base, commit, commits, split }: Candidate,
  tree: string,
  home: string,
  repository: Repository,
): Promise<void> {
  const [before, after] = await Promise.all([repository.snapshot(base), repository.snapshot(commit)]);
  const paths = [...split.fixFiles, ...split.testFiles];
  const plan = await planFor(
    { before, after, date: commits[0].date, paths, testPaths: split.tests },
    settings,
  );
  if (!plan) return;
  const { dependencies, build, suites } = plan.recipe;
  const onHost = (text: string): string =>
    text
      .replaceAll(INSIDE.programs, packagePath("dist", "inside"))
      .replaceAll(INSIDE.downloads, join(home, "downloads"))
      .replaceAll(toolchainHome(""), `${join(home, "tools")}/`)
      .replaceAll(INSIDE.workspace, tree);
  const own = Object.entries(
    Object.assign({}, ...dependencies.map((set) => set.env)) as Record<string, string>,
  );
  const env = {
    ...environment(home),
    ...Object.fromEntries(own.map(([name, value]) => [name, onHost(value)])),
    PATH: [...dependencies.flatMap((set) => set.path).map(onHost), process.env.PATH].join(":"),
    MERGERATE_REPORTS: home,
  };
  const run = async (steps: Step[]): Promise<void> => {
    for (const { command, cwd } of steps)
      await execa("sh", ["-c", onHost(command)], {
        cwd: join(tree, cwd),
        env,
        extendEnv: false,
        stdio: "ignore",
        reject: false,
      });
  };
  const git = (...args: string[]): Promise<unknown> => execa("git", args, { cwd: tree });
  const tests = [...build, ...Array.from({ length: REPEATS }, () => [...suites, ...plan.otherSuites]).flat()];

  await git("checkout", "--quiet", "--force", commit);
  await git("clean", "-fdxq");
  await run(dependencies.flatMap((set) => set.install));
  await run(tests);
  await git("restore", "--source", base, "--", ...split.fixFiles);
  await run(tests);
}

try {
  const [ours, plain] = [await cloneFor("ours"), await cloneFor("plain")];
  const repository = await Repository.open(ours.tree);
  const candidates: Candidate[] = [];
  for await (const candidate of (await openSearch({}, "tests", rolesUnder(settings), repository))())
    if (candidates.push(candidate) === Number(wanted)) break;
  const loop = (some: Candidate[]): Promise<number> =>
    secondsOf(async () => {
      for (const candidate of some) await plainly(candidate, plain.tree, plain.home, repository);
    });
  const config = join(folder, "mergerate.yaml");
  await writeFile(config, `repeats: ${REPEATS}\n`);
  const revisions = candidates.map(({ base, commit }) => `${base}..${commit}`);
  const mining = (): ReturnType<typeof mine> =>
    mine({ directory: ours.tree, env: environment(ours.home), config, revisions });

  // Mining runs between the loop's two halves, so that a change in the machine's load falls on both.
  const half = Math.ceil(candidates.length / 2);
  const first = await loop(candidates.slice(0, half));
  const cold = await secondsOf(mining);
  const looped = first + (await loop(candidates.slice(half)));
  const again = await secondsOf(mining);
  console.log(`${candidates.length} candidates, ${(await mining()).tasks.length} tasks, ${REPEATS} repeats`);
  console.log(`plain loop  ${looped.toFixed(1)} s`);
  console.log(`mine, cold  ${cold.toFixed(1)} s  (${(looped / cold).toFixed(2)} times faster)`);
  console.log(`mine, again ${again.toFixed(1)} s`);
} finally {
  await removeTree(folder);
}
