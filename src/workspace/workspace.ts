import { copyFile, mkdir } from "node:fs/promises";
import { join } from "node:path";
import { INSIDE } from "../domain/inside.js";
import type { Recipe } from "../domain/recipe.js";
import type { Box, Mount } from "../sandbox/sandbox.js";
import { stageTree, type TreeToCapture } from "./capture.js";
import type { Environment } from "./environments.js";
import { type HistoryOf, writeBaseAlone, writeHistory } from "./history.js";
import { openOffline } from "./offline.js";
import { layOver, type Overlay } from "./overlay.js";
import type { WorkspacePorts } from "./ports.js";
import { runSteps, type StepSettings } from "./run-step.js";
import { runSetup } from "./setup.js";
import { Staging } from "./staging.js";
import { StepLog } from "./step-log.js";
import { type Secretive, withholdSecrets } from "./withhold.js";

export type WorkspaceTask = HistoryOf & { recipe: Recipe };

export interface WorkspaceOptions {
  /** Files laid over the repository's, such as an instructions file. They never enter the patch. */
  overlay?: Overlay;
  /** Files whose secrets are kept out of the history too. */
  secretive?: Secretive | undefined;
  /** Files and folders that a harness makes for its own use. They never enter the patch either. */
  debris?: string[] | undefined;
  /** Skips the build and all history before the base, for a control that has no use for them. */
  bare?: boolean;
}

export interface Capture {
  /** Applies to the base commit. Empty when nothing changed. */
  patch: Buffer;
  notes: string[];
}

/** A throw-away tree at a task's base, with its environment. `mounts` holds both, for an agent's box. */
export interface Workspace extends Environment, AsyncDisposable {
  /** Runs the recipe's set-up at the base. Call it in the agent's own box, where the services keep their data. */
  setUp(box: Box): Promise<void>;
  /** Call it once, after the agent's box has been closed. */
  capture(): Promise<Capture>;
}

export async function prepareWorkspace(
  task: WorkspaceTask,
  ports: WorkspacePorts,
  options: WorkspaceOptions = {},
): Promise<Workspace> {
  const environment = await ports.environments.ensure(task.recipe, ports);
  const folder = await ports.scratch.folder("agent");
  try {
    const { overlay = {}, debris = [], bare = false } = options;
    const tree = join(folder.path, "tree");
    const staging = await writeTree(task, tree, join(folder.path, "staging"), { overlay, bare }, ports);
    if (options.secretive) await withholdSecrets(join(tree, ".git"), options.secretive, ports.repository);
    const mounts = withTree(tree, environment);
    const passedOver = [
      ...task.recipe.dependencies.flatMap((set) => set.folders),
      ...Object.keys(overlay),
      ...debris,
    ];
    const subject: TreeToCapture = { tree, staging, image: environment.image, passedOver };

    const builds = !bare && task.recipe.build.length > 0;
    if (builds) {
      await buildAtBase(task.recipe, { ...environment, mounts }, ports);
      await stageTree(subject, ports);
    }
    let baseline = builds || Object.keys(overlay).length > 0 ? await staging.writeTree() : task.base;

    let generated = new Set<string>();

    const setUp = async (box: Box): Promise<void> => {
      if (!task.recipe.setup) return;
      await runSetup(box, task.recipe, settingsOf(task.recipe, environment, ports), new StepLog());
      await stageTree(subject, ports);
      const added = (await staging.differencesFrom(baseline)).filter(({ other }) => !other);
      // Grading makes these again, so they stay out of the patch though the agent runs set-up anew.
      generated = new Set(added.map(({ path }) => path).filter((path) => !task.fixFiles.includes(path)));
      baseline = await staging.writeTree();
    };
    const capture = async (): Promise<Capture> => {
      const notes = await stageTree(subject, ports);
      if (baseline !== task.base) await keepChangesSince(baseline, task.base, generated, staging);
      return { patch: await staging.patchFrom(task.base), notes };
    };
    return { ...environment, mounts, setUp, capture, [Symbol.asyncDispose]: folder[Symbol.asyncDispose] };
  } catch (error) {
    await folder[Symbol.asyncDispose]();
    throw error;
  }
}

export function withTree(tree: string, environment: Pick<Environment, "mounts">): Mount[] {
  return [{ source: tree, target: INSIDE.workspace, mode: "write" }, ...environment.mounts];
}

export async function writeTree(
  task: WorkspaceTask,
  tree: string,
  stagingFolder: string,
  { overlay, bare }: Required<Pick<WorkspaceOptions, "overlay" | "bare">>,
  { repository }: Pick<WorkspacePorts, "repository">,
): Promise<Staging> {
  await mkdir(tree);
  const staging = await Staging.create(stagingFolder, repository, task.base);
  // Both must have ended before a failure of one lets the folder be removed.
  const jobs = [
    staging.checkOut(tree),
    (bare ? writeBaseAlone : writeHistory)(join(tree, ".git"), task, repository),
  ];
  await Promise.allSettled(jobs);
  await Promise.all(jobs);
  await copyFile(join(staging.folder, "index"), join(tree, ".git", "index"));
  await layOver(tree, overlay, staging, repository);
  return staging;
}

/** A failure here is no error: the base may not build until it has the fix, and the agent can see why. */
async function buildAtBase(recipe: Recipe, environment: Environment, ports: WorkspacePorts): Promise<void> {
  await using box = await openOffline(environment, ports);
  await runSteps(box, recipe.build, settingsOf(recipe, environment, ports), new StepLog());
}

function settingsOf(
  { timeoutSeconds }: Recipe,
  { env, path }: Environment,
  { signal }: WorkspacePorts,
): StepSettings {
  return { env, path, timeoutSeconds, signal };
}

/** Leaves the index at the base plus what changed after set-up, so that set-up's debris is not the agent's. */
async function keepChangesSince(
  baseline: string,
  base: string,
  generated: Set<string>,
  staging: Staging,
): Promise<void> {
  const changes = (await staging.differencesFrom(baseline)).filter(({ path }) => !generated.has(path));
  await staging.reset(base);
  await staging.place(changes.map((change) => ({ ...change, entry: change.staged })));
}
