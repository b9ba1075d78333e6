// Mines one Python repository and runs a free agent on it, with mergerate, homefield and repobench in turn.
// Usage: npx tsx bench/peers.ts REPOSITORY HOMEFIELD REPOBENCH SINCE TEST [ROUNDS]
// HOMEFIELD and REPOBENCH are their programs. They install nothing, so the first `python` on the PATH must have what
// the command TEST needs. They run the repository's tests outside any sandbox.
import { mkdir, mkdtemp, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { execa } from "execa";
import { stringify } from "yaml";
import { packagePath } from "../src/files/package-root.js";
import { removeTree } from "../src/files/remove.js";
import { median, sum } from "../src/stats/summary.js";
import { cleanEnvironment } from "../test/support/cli.js";

const [source = "", homefield = "", repobench = "", since = "", test = "", rounds = "2"] =
  process.argv.slice(2);
if (!test) throw new Error("Give a repository, both peers' programs, a date and the peers' test command.");

/** It fixes nothing and takes no time, so what a trial takes is the tool's work and one grading. */
const AGENT = "echo note >> README.md";
const ATTEMPTS = "2";
const DAY_MS = 86_400_000;

interface Tool {
  name: string;
  program: string[];
  files: Record<string, object>;
  mine: string[][];
  run: string[];
  /** From what its mining printed. */
  tasksIn(output: string): number;
}

const tools: Tool[] = [
  {
    name: "mergerate",
    program: [process.execPath, packagePath("dist", "cli.cjs")],
    files: { "mergerate.yaml": { agents: { free: { command: AGENT } } } },
    mine: [["mine", "--since", since, "--json"]],
    run: ["run", "--agent", "free", "--attempts", ATTEMPTS, "--yes", "--json"],
    tasksIn: (output) => JSON.parse(output).tasks.length,
  },
  {
    name: "homefield",
    program: [resolve(homefield)],
    files: {},
    mine: [["mine", "--since", since, "--test-cmd", test, "--verbose"]],
    run: ["run", "--agent", `free=cmd:${AGENT}`, "--attempts", ATTEMPTS],
    tasksIn: (output) => Number(/Mined (\d+)/.exec(output)?.[1]),
  },
  {
    name: "repobench",
    program: [resolve(repobench)],
    files: {
      "repobench.yml": {
        repository: { lookback_days: Math.ceil((Date.now() - Date.parse(since)) / DAY_MS) },
        project: { language: "python", test_command: test, regression_command: test },
        // Its default passes over fixes under 20 lines, which the others take.
        task_mining: { min_implementation_loc: 1 },
        targets: { free: { harness: "command", command: ["sh", "-c", AGENT] } },
      },
    },
    mine: [["analyze"], ["benchmark", "build"]],
    run: ["run", "free", "--rollouts", ATTEMPTS, "--yes", "--trust-custom-command"],
    tasksIn: (output) => output.match(/#\d+.*\bVALID\b/g)?.length ?? 0,
  },
];

interface Timing {
  wall: number;
  cpu: number;
  output: string;
}

const folder = await mkdtemp(join(tmpdir(), "mergerate-peers-"));

/** With no remote, no peer has a GitHub repository to ask about. */
async function freshClone({ name, files }: Tool): Promise<void> {
  const tree = join(folder, name, "tree");
  await removeTree(tree);
  await mkdir(join(folder, name, "home"), { recursive: true });
  await execa("git", ["clone", "--quiet", resolve(source), tree]);
  await execa("git", ["remote", "remove", "origin"], { cwd: tree });
  for (const [file, settings] of Object.entries(files))
    await writeFile(join(tree, file), stringify(settings));
}

/** The shell's `times` counts the CPU of every process that was waited for, those in sandboxes included. */
async function timed({ name, program }: Tool, commands: string[][]): Promise<Timing> {
  const total: Timing = { wall: 0, cpu: 0, output: "" };
  for (const args of commands) {
    const { stdout, stderr, durationMs } = await execa(
      "bash",
      ["-c", '"$@" && times >&2', "bash", ...program, ...args],
      {
        cwd: join(folder, name, "tree"),
        env: cleanEnvironment(join(folder, name, "home"), { PYTHONPATH: "src:.", COLUMNS: "200" }),
        extendEnv: false,
      },
    );
    const spans = [...(stderr.split("\n").at(-1) ?? "").matchAll(/(\d+)m([\d.]+)s/g)];
    total.wall += durationMs / 1000;
    total.cpu += sum(spans.map(([, minutes, seconds]) => Number(minutes) * 60 + Number(seconds)));
    total.output += stdout;
  }
  return total;
}

const measured = tools.map((tool) => ({ tool, mining: [] as Timing[], running: [] as Timing[] }));
try {
  for (let round = 0; round < Number(rounds); round++) {
    for (const { tool, mining } of measured) {
      await freshClone(tool);
      mining.push(await timed(tool, tool.mine));
    }
    for (const { tool, running } of measured) running.push(await timed(tool, [tool.run]));
  }
} finally {
  await removeTree(folder);
}

function seconds(timings: Timing[], shares = 1): string {
  const [wall, cpu] = (["wall", "cpu"] as const).map(
    (kind) => (median(timings.map((one) => one[kind])) ?? Number.NaN) / shares,
  );
  return `${wall?.toFixed(2)} s, CPU ${cpu?.toFixed(2)} s`;
}

console.table(
  measured.map(({ tool, mining, running }) => {
    const tasks = tool.tasksIn(mining[0]?.output ?? "");
    return {
      tool: tool.name,
      tasks,
      "mining, empty cache": seconds(mining.slice(0, 1)),
      ...(mining.length > 1 && { "mining, later rounds": seconds(mining.slice(1)) }),
      "each trial": seconds(running, tasks * Number(ATTEMPTS)),
    };
  }),
);
