import { lstatSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { digest } from "../../domain/digest.js";
import { InputError } from "../../domain/errors.js";
import { gradingFinder } from "../../domain/grading.js";
import { HANDOUT_FILES, type Handout } from "../../domain/handout.js";
import type { Task } from "../../domain/task.js";
import { trialId } from "../../domain/trial.js";
import { concernsOf } from "../../measures/concerns.js";
import { type Machine, openMachine } from "../../project/machine.js";
import { type Member, memberOf, membersOf, type Project } from "../../project/project.js";
import type { FinishedTrial, RunResult } from "../../trials/summary.js";
import { stageTree } from "../../workspace/capture.js";
import { Staging } from "../../workspace/staging.js";
import { gradeImported, type ImportedTrial, importedTrial } from "../importing/patches.js";
import { installingOf } from "./installing.js";

/** What editors and agents keep in a folder that they are opened in. */
const EDITORS_FILES = [".idea", ".vscode", ".cursor", ".windsurf", ".kiro", ".claude/settings.local.json"];

interface Found {
  handout: Handout;
  task: Task;
  tree: string;
}

/** Stores the work in each workspace as a trial, and grades it. What was collected before stays as it was. */
export async function collectFrom(project: Project, folder: string, wasTried: boolean): Promise<RunResult> {
  const found = workspacesIn(folder, project);
  const trials: FinishedTrial[] = [];
  for (const member of membersOf(project)) {
    const own = found.filter(({ task }) => memberOf(project, task.id) === member);
    if (own.length > 0) trials.push(...(await collectIn(member, own, wasTried)));
  }
  return { trials, planned: found.length, spent: 0, spentInAll: 0, assumed: 0, stopped: null };
}

async function collectIn(project: Member, found: Found[], wasTried: boolean): Promise<FinishedTrial[]> {
  const patches: ImportedTrial[] = [];
  {
    await using machine = await openMachine(project);
    for (const workspace of found) {
      const patch = await patchOf(workspace, wasTried, project, machine);
      if (patch) patches.push(patch);
    }
  }
  await gradeImported(patches, project);
  return patches.map((patch) => finishedTrial(patch, project));
}

/** `folder` is the one that `handout` was given, one task's folder in it, or that task's workspace. */
function workspacesIn(folder: string, { store }: Project): Found[] {
  const place = basename(folder) === HANDOUT_FILES.workspace ? dirname(folder) : folder;
  const found = store.handouts.all().flatMap((handout): Found[] => {
    const tree = join(
      basename(place) === handout.id ? place : join(folder, handout.id),
      HANDOUT_FILES.workspace,
    );
    const task = store.tasks.get(handout.key.task);
    return task && lstatSync(tree, { throwIfNoEntry: false })?.isDirectory() ? [{ handout, task, tree }] : [];
  });
  if (found.length > 0) return found;
  throw new InputError(
    `${JSON.stringify(folder)} holds no workspace that was handed out from this repository.`,
    "Run `mergerate collect` in the repository, and name the folder that `mergerate handout --out` was given.",
  );
}

/** Undefined for a workspace that has not been tried yet. */
async function patchOf(
  found: Found,
  wasTried: boolean,
  project: Project,
  machine: Machine,
): Promise<ImportedTrial | undefined> {
  const { store, emit, config } = project;
  const { handout, task, tree } = found;
  const { patch, notes } = await capture(found, machine);
  const earlier = store.trials.get(trialId(handout.key));
  if (earlier?.patch) {
    const message = `${tree} has changed since it was collected, and the first patch stands. \`mergerate handout --attempt ${handout.key.attempt + 1}\` gives another try.`;
    if (earlier.patch !== digest(patch)) emit({ type: "notice", level: "warning", message });
    return { task, trial: earlier, patch: store.patches.get(earlier.patch) };
  }
  if (patch.length === 0 && !wasTried) {
    const message = `${tree} is untouched, so it counts as not yet tried. If the agent did try, and changed nothing, add --tried.`;
    emit({ type: "notice", level: "info", message });
    return undefined;
  }
  const made = importedTrial(
    { ...handout, caps: config.caps },
    { finishedAt: new Date().toISOString(), cost: null, position: 0 },
  );
  const trial = { ...made, patch: digest(patch), notes: [...made.notes, ...notes] };
  store.transaction(() => {
    store.patches.put(patch);
    store.trials.put(trial);
  });
  return { task, trial, patch };
}

async function capture(
  { handout, task, tree }: Found,
  machine: Machine,
): Promise<{ patch: Buffer; notes: string[] }> {
  const { repository, scratch } = machine;
  await using folder = await scratch.folder("collect");
  const staging = await Staging.create(folder.path, repository, task.base);
  const base = await repository.snapshot(task.base);
  const tracked = [...base.files.keys()];
  // Installing and opening a workspace is not yet work.
  const leftovers = [...EDITORS_FILES, ...installingOf(task.recipe, base).leftovers].filter(
    (path) => !tracked.some((file) => file === path || file.startsWith(`${path}/`)),
  );
  const passedOver = [...leftovers, ...(handout.cleaned ?? [])];
  const notes = await stageTree({ tree, staging, image: task.recipe.image, passedOver }, machine);
  return { patch: await staging.patchFrom(task.base), notes };
}

function finishedTrial({ task, trial }: ImportedTrial, { store }: Project): FinishedTrial {
  const grading = gradingFinder(task, store.gradings)(trial.id);
  return {
    id: trial.id,
    task: task.id,
    agent: trial.agent.name,
    request: trial.variant,
    attempt: trial.key.attempt,
    outcome: grading?.outcome ?? null,
    reason: grading?.reason ?? null,
    excused: grading?.excused ?? [],
    ran: null,
    concerns: concernsOf({ trial, task, grading, store }),
    cost: null,
    seconds: 0,
  };
}
