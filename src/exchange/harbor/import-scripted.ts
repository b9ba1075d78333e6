import { join, posix } from "node:path";
import { MergerateError } from "../../domain/errors.js";
import { INSIDE } from "../../domain/inside.js";
import type { Recipe } from "../../domain/recipe.js";
import type { Task } from "../../domain/task.js";
import { FILE_MODE } from "../../git/snapshot.js";
import { gradePatch } from "../../grading/grade.js";
import { linesChanged } from "../../mining/history/changes.js";
import { titleOf } from "../../mining/request/text.js";
import type { Mount } from "../../sandbox/sandbox.js";
import { CONFIGURED } from "../../toolchains/configured/configured.js";
import { quoted } from "../../toolchains/shell.js";
import { commitStaged } from "../../workspace/imported-commits.js";
import { openOffline } from "../../workspace/offline.js";
import type { WorkspacePorts } from "../../workspace/ports.js";
import { fileName, Staging } from "../../workspace/staging.js";
import { StepLog } from "../../workspace/step-log.js";
import { prepareWorkspace } from "../../workspace/workspace.js";
import type { Intake, UnfitTask } from "../importing/intake.js";
import { writeFiles } from "../portable/files.js";
import type { ScriptedTask } from "./read-task.js";
import { LOGS, relocated, relocatedFiles, TESTS } from "./relocate.js";

const COPY = "/mergerate/copy";
const REWARD = "reward";
const SCRIPT_SECONDS = 1800;
/** Such a task has no date, and a fixed one makes its commits the same at each import. */
const DATE = "2000-01-01T00:00:00.000Z";

/** Harbor prefers the JSON file. A partial reward is a failure. */
const REPORT_REWARD = `
const fs = require("fs");
const path = (name) => "${LOGS}/verifier/" + name;
const read = (name) => fs.readFileSync(path(name), "utf8");
const rewards = fs.existsSync(path("reward.json")) ? JSON.parse(read("reward.json")) : { reward: read("reward.txt") };
const values = "reward" in rewards ? [rewards.reward] : Object.values(rewards);
const isFull = values.length > 0 && values.every((value) => value >= 1);
console.log("1..1\\n" + (isFull ? "ok" : "not ok") + " 1 - ${REWARD}");`;

/**
 * Makes tasks of images and scripts. The image's working folder becomes the base commit, what the solution does to
 * it becomes the fix, and the reward is the one required test.
 */
export function importScripted(tasks: ScriptedTask[], intake: Intake): Promise<void> {
  return intake.validate(tasks, (task, machine) =>
    validate(task, machine).catch((error: unknown) => {
      if (error instanceof MergerateError)
        return { why: `${error.message} ${error.next}`.replace(/\.$/, "") };
      throw error;
    }),
  );
}

async function validate(scripted: ScriptedTask, ports: WorkspacePorts): Promise<Task | UnfitTask> {
  const { repository } = ports;
  const recipe = recipeOf(scripted);
  await using folder = await ports.scratch.folder("import");
  const emptyTree = (await repository.git(["hash-object", "-t", "tree", "--stdin"])).toString().trim();
  const staging = await Staging.create(join(folder.path, "staging"), repository, emptyTree);
  const log = new StepLog();

  const root = await commitStaged(staging, undefined, DATE, repository);
  // The image's own history may hold the answer.
  const copy = `tar -cf - --exclude=.git -C ${quoted(scripted.workdir)} . | tar -xmf - --no-overwrite-dir -C ${COPY}`;
  await staging.apply(await effectOf(copy, { base: root, recipe, at: COPY, mounts: [] }, log, ports));
  const base = await commitStaged(staging, root, DATE, repository);

  const solution = join(folder.path, "solution");
  await writeFiles(solution, await relocatedFiles(scripted.solution, scripted.workdir));
  const mounts: Mount[] = [{ source: solution, target: "/solution", mode: "read" }];
  const fix = await effectOf(
    "bash /solution/solve.sh",
    { base, recipe, at: INSIDE.workspace, mounts },
    log,
    ports,
  );
  if (fix.length === 0)
    return { why: `its solution, run offline, changes no file in ${scripted.workdir}`, log: log.text };
  await staging.apply(fix);
  const fixFiles = (await staging.differencesFrom(base)).map(({ path }) => path);

  const testFiles = await stageTests(scripted, staging);
  const commit = await commitStaged(staging, base, DATE, repository);
  const [fixLines = 0] = await linesChanged([{ base, commit, code: fixFiles }], repository);
  const request = relocated(scripted.request, scripted.workdir);
  const task: Task = {
    id: scripted.id,
    base,
    commit,
    date: DATE,
    title: titleOf(request),
    request,
    requestSource: scripted.id,
    gradedBy: "tests",
    fixFiles,
    testFiles,
    fixLines,
    recipe,
    failToPass: [REWARD],
    passToPass: [],
    flaky: [],
    validatedOn: (await ports.environments.ensure(recipe, ports)).conditions,
  };
  return (await faultOf(task, fix, log, ports)) ?? task;
}

/** Returns their paths. */
async function stageTests({ tests, workdir }: ScriptedTask, staging: Staging): Promise<string[]> {
  const paths: string[] = [];
  for (const [name, content] of Object.entries(await relocatedFiles(tests, workdir))) {
    const path = posix.join(TESTS, name);
    const entry = { mode: FILE_MODE.executable, blob: await staging.write(content) };
    await staging.place([{ ...fileName(path), entry }]);
    paths.push(path);
  }
  return paths;
}

/** A task must pass with its fix, and fail without it. */
async function faultOf(
  task: Task,
  fix: Buffer,
  log: StepLog,
  ports: WorkspacePorts,
): Promise<UnfitTask | undefined> {
  const solved = await gradePatch(task, fix, ports);
  if (solved.grade.outcome !== "resolved")
    return {
      why: "its solution earns no full reward here, offline and with only its working folder to write in",
      log: log.text + solved.log,
    };
  const untouched = await gradePatch(task, Buffer.alloc(0), ports);
  if (untouched.grade.outcome === "unresolved") return undefined;
  return { why: "it does not fail without its solution", log: untouched.log };
}

function recipeOf({ image, env, testSeconds }: ScriptedTask): Recipe {
  const command = [
    `rm -rf ${LOGS} && mkdir -p ${LOGS}/verifier`,
    `bash ${INSIDE.workspace}/${TESTS}/test.sh`,
    `node -e ${quoted(REPORT_REWARD)} > "$MERGERATE_REPORTS/reward.tap"`,
  ].join("\n");
  const suites = [{ runner: CONFIGURED, cwd: "", command }];
  return {
    dependencies: [],
    build: [],
    suites,
    testPaths: [`${TESTS}/**`],
    timeoutSeconds: testSeconds,
    env,
    image,
  };
}

interface Stage {
  base: string;
  recipe: Recipe;
  /** Where the tree appears. */
  at: string;
  mounts: Mount[];
}

/** What a command does to a tree, captured as an agent's work is. */
async function effectOf(
  command: string,
  { base, recipe, at, mounts }: Stage,
  log: StepLog,
  ports: WorkspacePorts,
): Promise<Buffer> {
  await using workspace = await prepareWorkspace({ base, commit: base, fixFiles: [], recipe }, ports);
  {
    const placed = [...workspace.mounts.map((mount) => ({ ...mount, target: at })), ...mounts];
    await using box = await openOffline({ image: recipe.image, tools: ["bash"], mounts: placed }, ports);
    log.begin({ command, cwd: "" });
    const exit = await box.run({
      argv: ["sh", "-c", command],
      cwd: at,
      env: workspace.env,
      timeoutSeconds: SCRIPT_SECONDS,
      signal: ports.signal,
      onOutput: (chunk) => log.add(chunk),
    });
    log.end(exit);
  }
  return (await workspace.capture()).patch;
}
