// Grades right and wrong patches on real tasks, and sets each grade against the project's own test command.
// Usage: npx tsx bench/grader.ts [--against OTHER/dist/cli.cjs] [--saturate N] [--tasks N] REPOSITORY=COMMAND...
// Each repository has been mined, and COMMAND is its test command without linters, such as `ufo='vitest run'`.
// With --saturate, this build grades every patch again beside N busy processes. The repositories are only read.
import { spawn } from "node:child_process";
import { cp, mkdtemp, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { execa } from "execa";
import { listTasks, showTask } from "../src/app/tasks.js";
import { INSIDE } from "../src/domain/inside.js";
import type { Task } from "../src/domain/task.js";
import { packagePath } from "../src/files/package-root.js";
import { removeTree } from "../src/files/remove.js";
import { type Machine, openMachine } from "../src/project/machine.js";
import { openAlone } from "../src/project/open.js";
import { openOffline } from "../src/workspace/offline.js";
import { APPLY_PATCH, referencePatch } from "../src/workspace/reference.js";
import { runStep, runSteps } from "../src/workspace/run-step.js";
import { StepLog } from "../src/workspace/step-log.js";
import { prepareWorkspace } from "../src/workspace/workspace.js";
import { patchesFor } from "./grader-patches.js";

interface Case {
  task: Task;
  kind: string;
  patch: string;
  isRight: boolean;
  failure: string | undefined;
  /** The outcome under each grader. */
  grades: Record<string, string>;
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { against: { type: "string" }, saturate: { type: "string" }, tasks: { type: "string" } },
});
const SHOWN_OUTPUT = 800;
const OURS = packagePath("dist", "cli.cjs");
const folder = await mkdtemp(join(tmpdir(), "mergerate-bench-"));

/** The end of the command's output, if it fails. No runner of ours and no report has a part in this. */
async function failureOf(
  task: Task,
  patch: string,
  command: string,
  machine: Machine,
): Promise<string | undefined> {
  await using workspace = await prepareWorkspace(task, machine, { bare: true });
  await using box = await openOffline(workspace, machine);
  const { env, path, services } = workspace;
  const settings = { env, path, timeoutSeconds: task.recipe.timeoutSeconds, signal: undefined };
  const tests = task.testFiles.filter((file) => !task.fixFiles.includes(file));
  const hidden = tests.length > 0 ? [await machine.repository.diff(task.base, task.commit, tests)] : [];
  for (const stdin of [Buffer.from(patch), ...hidden])
    await box.run({ ...settings, argv: APPLY_PATCH, cwd: INSIDE.workspace, stdin });
  const log = new StepLog();
  // A Python project is installed by this. What fails here fails again in the command, if the command needs it.
  await runSteps(box, task.recipe.build, settings, log);
  const { code } = await runStep(box, { command, cwd: "." }, { ...settings, services }, log);
  return code === 0 ? undefined : log.text.slice(-SHOWN_OUTPUT);
}

async function casesOf(directory: string, command: string): Promise<Case[]> {
  const tree = join(folder, "patches");
  await removeTree(tree);
  await execa("git", ["clone", "--quiet", directory, tree]);
  const listed = (await listTasks({ directory })).tasks.filter(({ gradedBy }) => gradedBy === "tests");
  using project = await openAlone({ directory });
  await using machine = await openMachine(project);
  const cases: Case[] = [];
  for (const { id } of listed.slice(0, Number(values.tasks ?? Infinity))) {
    const { task } = await showTask({ directory, task: id });
    const fix = (await referencePatch(task, project.repository)).toString();
    const withFix = await failureOf(task, fix, command, machine);
    if (withFix !== undefined) {
      console.log(`${id} is left out: the command fails with the human's fix\n${withFix}`);
      continue;
    }
    for (const [kind, patch] of patchesFor(task, tree)) {
      const failure = await failureOf(task, patch, command, machine);
      cases.push({ task, kind, patch, isRight: failure === undefined, failure, grades: {} });
    }
  }
  return cases;
}

async function grade(cases: Case[], grader: string, cli: string, directory: string): Promise<void> {
  const mergerate = async (...args: string[]): Promise<string> =>
    (await execa(process.execPath, [cli, "-C", directory, "--json", "--yes", ...args], { reject: false }))
      .stdout;
  const file = join(folder, "predictions.json");
  const rows = cases.map(({ task, kind, patch }) => ({
    instance_id: task.id,
    model_name_or_path: `${kind}-${grader}`,
    model_patch: patch,
  }));
  await writeFile(file, JSON.stringify(rows));
  if (cli !== OURS) await mergerate("mine", ...new Set(cases.map(({ task }) => task.commit)));
  await mergerate("import", file);
  for (const id of new Set(cases.map(({ task }) => task.id))) {
    const shown: { trials?: { agent: string; outcome: string }[] } = JSON.parse(
      (await mergerate("tasks", "show", id)) || "{}",
    );
    for (const one of cases.filter(({ task }) => task.id === id))
      one.grades[grader] =
        shown.trials?.find(({ agent }) => agent === `${one.kind}-${grader}`)?.outcome ?? "no task";
  }
}

async function measure(source: string, command: string): Promise<Case[]> {
  const copy = async (name: string): Promise<string> => {
    const path = join(folder, `${basename(source)}-${name}`);
    await cp(source, path, { recursive: true });
    return path;
  };
  const ours = await copy("ours");
  const cases = await casesOf(ours, command);
  await grade(cases, "this", OURS, ours);
  if (values.against) {
    const theirs = join(folder, `${basename(source)}-theirs`);
    await execa("git", ["clone", "--quiet", source, theirs]);
    await grade(cases, "other", resolve(values.against), theirs);
  }
  if (values.saturate) {
    const busy = Array.from({ length: Number(values.saturate) }, () =>
      spawn(process.execPath, ["-e", "for(;;);"]),
    );
    // A fresh copy, so that the baseline is taken under load too.
    await grade(cases, "saturated", OURS, await copy("saturated")).finally(() =>
      busy.map((one) => one.kill()),
    );
  }
  return cases;
}

function tell(name: string, cases: Case[]): void {
  const right = cases.filter(({ isRight }) => isRight);
  const wrong = cases.filter(({ isRight }) => !isRight);
  const tasks = new Set(cases.map(({ task }) => task.id)).size;
  console.log(`${name}: ${tasks} tasks, ${right.length} right patches, ${wrong.length} wrong`);
  for (const grader of Object.keys(cases[0]?.grades ?? {})) {
    const count = (some: Case[], outcome: string): number =>
      some.filter(({ grades }) => grades[grader] === outcome).length;
    const ungraded = cases.length - count(cases, "resolved") - count(cases, "unresolved");
    console.log(
      `  ${grader}: ${count(wrong, "resolved")} wrong resolved, ${count(right, "unresolved")} right failed, ${ungraded} ungraded`,
    );
  }
}

try {
  const all: Case[] = [];
  for (const argument of positionals) {
    const [source = "", command = ""] = argument.split(/=(.*)/s);
    const cases = await measure(resolve(source), command);
    tell(basename(source), cases);
    for (const { task, kind, isRight, failure = "", grades } of cases)
      if (Object.values(grades).some((outcome) => outcome !== (isRight ? "resolved" : "unresolved")))
        console.log(
          `  ${task.id} ${kind} is ${isRight ? "right" : "wrong"}: ${JSON.stringify(grades)}\n${failure}`,
        );
    all.push(...cases);
  }
  tell("In all", all);
} finally {
  await removeTree(folder);
}
