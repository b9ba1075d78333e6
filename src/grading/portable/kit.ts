import type { Task } from "../../domain/task.js";
import type { Requirements } from "../judge.js";

/** The files with which an exported task is graded where mergerate is not installed. */
export const KIT = {
  grader: "grade-task.mjs",
  /** The licences of the packages that are bundled into the grader. */
  notices: "grade-task.licenses.txt",
  task: "task.json",
  /** Lays the hidden tests over the base. The fix itself is never in a kit, where the code under test could read it. */
  tests: "tests.patch",
  /** The base's files as git objects. Without them, the workspace's own repository is trusted. */
  objects: "objects",
} as const;

/** What the grader leaves in the folder that it is given. */
export const VERDICT = { reward: "reward.txt", tests: "tests.tap" } as const;

export interface KitTask extends Requirements, Pick<Task, "testFiles"> {
  baseTree: string;
  objectFormat: string;
}

/** The variables and PATH of the build, the agent and the tests. */
export function settingsOf({ dependencies, env }: Task["recipe"]): {
  env: Record<string, string>;
  path: string[];
} {
  return {
    env: Object.assign({}, ...dependencies.flatMap((set) => [set.env, set.offlineEnv]), env),
    path: dependencies.flatMap((set) => set.path),
  };
}

/** Arguments for git that remove every untracked file, ignored ones too, except the installed dependencies. */
export function cleanArguments({ dependencies }: Task["recipe"]): string[] {
  const folders = dependencies.flatMap((set) => set.folders);
  return [
    "clean",
    "-ffdxq",
    ...folders.flatMap((folder) => ["-e", `/${folder.replace(/[\\*?[ ]/g, "\\$&")}`]),
  ];
}
