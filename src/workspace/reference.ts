import { INSIDE } from "../domain/inside.js";
import type { Task } from "../domain/task.js";
import type { Repository } from "../git/repository.js";
import type { Said } from "../sandbox/output.js";
import type { Exit } from "../sandbox/sandbox.js";
import { runOffline } from "./offline.js";
import type { WorkspacePorts } from "./ports.js";
import { prepareWorkspace, type Workspace, type WorkspaceTask } from "./workspace.js";

/** Applies the patch on standard input to the current folder. */
export const APPLY_PATCH = ["git", "-c", "safe.directory=*", "apply", "--whitespace=nowarn", "-"];

const APPLY_SECONDS = 300;

type Fix = Pick<Task, "base" | "commit" | "fixFiles">;

/** The human's fix without its tests. */
export function referencePatch(task: Fix, repository: Repository): Promise<Buffer> {
  return repository.diff(task.base, task.commit, task.fixFiles);
}

/** Makes the human's fix in a workspace, as an agent would. */
export async function applyReference(
  task: Fix,
  workspace: Workspace,
  ports: WorkspacePorts,
): Promise<Exit & Said> {
  const stdin = await referencePatch(task, ports.repository);
  // An open ticket has no fix yet, and git refuses an empty patch.
  if (stdin.length === 0) return { code: 0, seconds: 0, stdout: "", stderr: "" };
  const command = { argv: APPLY_PATCH, cwd: INSIDE.workspace, stdin, timeoutSeconds: APPLY_SECONDS };
  return runOffline({ ...workspace, tools: [] }, command, ports);
}

/** The human's fix as it would be captured from an agent that made it. What cannot be captured is missing. */
export async function capturedReference(task: WorkspaceTask, ports: WorkspacePorts): Promise<Buffer> {
  await using workspace = await prepareWorkspace(task, ports, { bare: true });
  await applyReference(task, workspace, ports);
  return (await workspace.capture()).patch;
}
