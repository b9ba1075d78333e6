import { cp, mkdir } from "node:fs/promises";
import { basename, join } from "node:path";
import { INSIDE } from "../../domain/inside.js";
import { ORIGINAL, type Request } from "../../domain/request.js";
import type { Task } from "../../domain/task.js";
import type { Scratch } from "../../files/scratch.js";
import { jsonLine } from "../../formats/files/json.js";
import type { Source } from "../../formats/files/source.js";
import { KIT } from "../../grading/portable/kit.js";
import { openScratch } from "../../project/machine.js";
import type { Member } from "../../project/project.js";
import { quoted } from "../../toolchains/shell.js";
import { APPLY_PATCH, referencePatch } from "../../workspace/reference.js";
import type { Counts, ExchangeFormat, ExportSelection } from "../format.js";
import { Intake } from "../importing/intake.js";
import { imageName, writeEnvironment } from "../portable/environment.js";
import { writeFiles } from "../portable/files.js";
import { instanceOf } from "../portable/instance.js";
import { kitOf, writeBaseObjects } from "../portable/kit-files.js";
import { type PortableTask, portableTasks } from "../portable/tasks.js";
import { instanceId, plainName, refuseSelection } from "../selection.js";
import { importInstances } from "../swebench/import-instances.js";
import { instanceRow, type SweBenchInstance } from "../swebench/instances.js";
import { importScripted } from "./import-scripted.js";
import { HARBOR, INSTANCE_FILE, taskToml } from "./layout.js";
import { readHarborTask, type ScriptedTask, taskFolders } from "./read-task.js";

/** The public ones, and never an address from the user's configuration. */
const MODEL_HOSTS = ["api.anthropic.com", "api.openai.com", "generativelanguage.googleapis.com"];
const INSTALL_SECONDS = 3600;
const SPARE_SECONDS = 300;

const SOLVE = `#!/bin/sh
set -e
fix="$(cd "$(dirname "$0")" && pwd)/fix.patch"
cd ${INSIDE.workspace}
# The build at the base may have rewritten files that the fix changes.
git reset --quiet --hard
${quoted(...APPLY_PATCH)} < "$fix"
`;

const BUILD_IMAGES = `#!/bin/sh
# Builds the images that \`mergerate export swebench\` names.
set -e
cd "$(dirname "$0")"
`;

export const harbor: ExchangeFormat = {
  name: "harbor",
  export: exportTasks,
  importer: { recognises: async (source) => taskFolders(source).length > 0, read: importTasks },
};

async function exportTasks(project: Member, path: string, selection: ExportSelection): Promise<Counts> {
  refuseSelection("harbor", selection, "agents");
  const tasks = await portableTasks(project, selection);
  await using scratch = await openScratch(project.env);
  await mkdir(path);
  const builds: string[] = [];
  for (const [done, { task, requests }] of tasks.entries()) {
    project.signal?.throwIfAborted();
    project.emit({ type: "progress", label: "tasks written", done, total: tasks.length });
    const folder = await writeVariants(path, { task, requests }, project, scratch);
    const context = join(folder, HARBOR.environment);
    builds.push(`\${ENGINE:-docker} build -t ${quoted(imageName(task, project.repository), context)}\n`);
  }
  await writeFiles(path, { "build-images.sh": BUILD_IMAGES + builds.join("") });
  return { task: tasks.flatMap(({ requests }) => requests).length };
}

/** Writes a folder for each of the task's requests, and returns the name of the first. */
async function writeVariants(
  path: string,
  { task, requests }: PortableTask,
  project: Member,
  scratch: Scratch,
): Promise<string> {
  await using shared = await scratch.folder("task");
  await writeSharedParts(shared.path, task, project, scratch);
  const instance = await instanceOf(task, project.repository);
  for (const request of requests) {
    const id = instanceId(task.id, request.variant);
    const folder = join(path, id);
    for (const part of [HARBOR.environment, HARBOR.solution, HARBOR.tests])
      await cp(join(shared.path, part), join(folder, part), { recursive: true });
    await writeFiles(folder, {
      [HARBOR.instruction]: `${request.text}\n`,
      [HARBOR.settings]: settingsOf(task, request, project),
    });
    if (!instance) continue;
    const row = instanceRow({ ...instance, id, request: request.text }, task);
    await writeFiles(join(folder, HARBOR.solution), { [INSTANCE_FILE]: jsonLine(row) });
  }
  return instanceId(task.id, requests[0]?.variant ?? ORIGINAL);
}

/** What every variant of a task has in common. */
async function writeSharedParts(
  folder: string,
  task: Task,
  project: Member,
  scratch: Scratch,
): Promise<void> {
  const { repository } = project;
  await writeEnvironment(join(folder, HARBOR.environment), task, project);
  await writeFiles(join(folder, HARBOR.solution), {
    "fix.patch": await referencePatch(task, repository),
    "solve.sh": SOLVE,
  });
  await writeFiles(join(folder, HARBOR.tests), {
    ...(await kitOf(task, repository, scratch)),
    "test.sh": `#!/bin/sh\nexec node "$(dirname "$0")/${KIT.grader}" ${HARBOR.verdict}\n`,
  });
  await writeBaseObjects(join(folder, HARBOR.tests, KIT.objects), task, repository, scratch);
}

function settingsOf(task: Task, { variant }: Request, { repository, config }: Member): string {
  const { build, suites, timeoutSeconds } = task.recipe;
  return taskToml({
    organisation: plainName(basename(repository.root)),
    name: plainName(instanceId(task.id, variant)),
    metadata: {
      source: "mergerate",
      task: task.id,
      request: variant,
      base_commit: task.base,
      date: task.date,
      category: task.type,
    },
    workdir: INSIDE.workspace,
    hosts: MODEL_HOSTS,
    seconds: {
      agent: config.caps.seconds,
      // The grader must outlast a hung test, and its second run, to score it.
      tests: 2 * (build.length + suites.length) * timeoutSeconds + SPARE_SECONDS,
      install: INSTALL_SECONDS,
    },
  });
}

async function importTasks(project: Member, source: Source): Promise<Counts> {
  const intake = new Intake(project);
  const instances: SweBenchInstance[] = [];
  const scripted: ScriptedTask[] = [];
  for (const folder of taskFolders(source)) {
    const task = await readHarborTask(folder);
    if ("instance" in task) instances.push(task.instance);
    else if ("scripted" in task) scripted.push(task.scripted);
    else intake.refuse(task.id, task.unfit);
  }
  await importInstances(instances, intake);
  await importScripted(scripted, intake);
  return intake.finish();
}
