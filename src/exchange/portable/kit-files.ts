import { mkdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { INSIDE } from "../../domain/inside.js";
import type { Task } from "../../domain/task.js";
import { packagePath } from "../../files/package-root.js";
import type { Scratch } from "../../files/scratch.js";
import type { Repository } from "../../git/repository.js";
import { layHiddenTests } from "../../grading/hidden-tests.js";
import { KIT, type KitTask } from "../../grading/portable/kit.js";
import { createGitFolder, ownGit } from "../../workspace/git-folder.js";
import { Staging } from "../../workspace/staging.js";

const PROGRAM = new RegExp(`(?<=${INSIDE.programs}/)[\\w-]+\\.[cm]js`, "g");

/** The grader with the hidden tests, and the reporters that the recipe calls. */
export async function kitOf(
  task: Task,
  repository: Repository,
  scratch: Scratch,
): Promise<Record<string, Buffer>> {
  await using folder = await scratch.folder("kit");
  const staging = await Staging.create(folder.path, repository, task.base);
  const baseTree = await staging.writeTree();
  await layHiddenTests(staging, task);

  const { testFiles, failToPass, passToPass, generated, flaky } = task;
  // The manifests are the fix commit's, and grading installs nothing.
  const dependencies = task.recipe.dependencies.map((set) => ({
    ...set,
    files: {},
    install: [],
    inventory: undefined,
  }));
  const recipe = { ...task.recipe, dependencies };
  const description: KitTask = {
    recipe,
    testFiles,
    failToPass,
    passToPass,
    generated,
    flaky,
    baseTree,
    objectFormat: repository.objectFormat,
  };
  const text = JSON.stringify(description, null, 2);
  const files: Record<string, Buffer> = {
    [KIT.task]: Buffer.from(text),
    [KIT.tests]: await staging.patchFrom(task.base),
  };
  const services = Object.keys(recipe.services ?? {}).length > 0 ? ["services.mjs"] : [];
  const programs = [KIT.grader, "capture.mjs", ...services, ...(text.match(PROGRAM) ?? [])];
  for (const name of new Set([...programs, KIT.notices]))
    files[name] = await readFile(packagePath("dist", "inside", name));
  return files;
}

/** For a grader that follows an agent into its container, where the repository may have been rewritten or removed. */
export async function writeBaseObjects(
  objects: string,
  { base }: Task,
  repository: Repository,
  scratch: Scratch,
): Promise<void> {
  await using folder = await scratch.folder("objects");
  await createGitFolder(folder.path, repository, "");
  await mkdir(join(objects, "pack"), { recursive: true });
  await ownGit(
    folder.path,
    repository,
    ["pack-objects", "--revs", "--quiet", join(objects, "pack", "pack")],
    { input: `${base}^{tree}\n` },
  );
}
