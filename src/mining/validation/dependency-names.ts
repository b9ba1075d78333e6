import { extname } from "node:path/posix";
import { INSIDE } from "../../domain/inside.js";
import type { Task } from "../../domain/task.js";
import { type Lookup, lookupsFor } from "../../fairness/borrowed.js";
import { runOffline } from "../../workspace/offline.js";
import type { WorkspacePorts } from "../../workspace/ports.js";
import { describeExit } from "../../workspace/step-log.js";
import { withTree } from "../../workspace/workspace.js";

export interface NameSearch {
  lookups: Lookup[];
  folders: string[];
  /** Of the fix's files, with the dot. */
  extensions: string[];
}

const SEARCH_SECONDS = 900;

/** The task with those of its fix's new names that a dependency defines. Finding them is part of the work. */
export async function withDependencyNames(task: Task, ports: WorkspacePorts): Promise<Task> {
  const lookups = (await lookupsFor(task, ports.repository)).filter(({ parents }) => parents?.length !== 0);
  if (lookups.length === 0) return task;
  const environment = await ports.environments.ensure(task.recipe, ports);
  await using tree = await ports.scratch.folder("names");
  const folders = environment.mounts.map(({ target }) => target);
  const search: NameSearch = { lookups, folders, extensions: task.fixFiles.map(extname) };
  const { stdout, stderr, ...exit } = await runOffline(
    { ...environment, mounts: withTree(tree.path, environment) },
    {
      argv: ["node", `${INSIDE.programs}/find-names.mjs`],
      cwd: INSIDE.workspace,
      stdin: JSON.stringify(search),
      timeoutSeconds: SEARCH_SECONDS,
    },
    ports,
  );
  if (exit.code !== 0) throw new Error(`The search for names ended with ${describeExit(exit)}: ${stderr}`);
  const dependencyNames = stdout.split("\n").filter(Boolean);
  return dependencyNames.length > 0 ? { ...task, dependencyNames } : task;
}
