import { join } from "node:path";
import { agentFilesAt } from "../../agents/setup/files.js";
import { agentFilesWithoutTokens } from "../../agents/setup/settings-file.js";
import type { Task } from "../../domain/task.js";
import { secretsIn } from "../../models/redact.js";
import { openScratch } from "../../project/machine.js";
import type { Member } from "../../project/project.js";
import { startHistoryAnew } from "../../workspace/history.js";
import type { Overlay } from "../../workspace/overlay.js";
import { cleanedVersions } from "../../workspace/withhold.js";
import { writeTree } from "../../workspace/workspace.js";

/** Writes a task's base with no token in its agent files, since it may go to a hosted agent. Returns those changed. */
export async function writeWorkspace(task: Task, tree: string, project: Member): Promise<string[]> {
  const { repository, env, emit } = project;
  const secretive = agentFilesWithoutTokens(secretsIn(env));
  const { files, links } = await agentFilesAt(task.base, repository);
  const overlay: Overlay = {};
  for (const [path, { mode, content }] of files) {
    const clean = secretive.withoutSecrets(path, content.toString());
    const isLinked = links.some((link) => `${path}/`.startsWith(`${link}/`));
    if (clean !== content.toString() && !isLinked) overlay[path] = { mode, content: Buffer.from(clean) };
  }
  await using scratch = await openScratch(env);
  await using folder = await scratch.folder("handout");
  const staging = await writeTree(task, tree, folder.path, { overlay, bare: false }, project);

  // A history with a file replaced in it, as a sandbox gets, could not be pushed or cloned.
  const history = join(tree, ".git");
  if ((await cleanedVersions(history, secretive, repository)).size > 0) {
    await startHistoryAnew(history, { staging: staging.folder, tree: await staging.writeTree() }, repository);
    const message = `Agent files hold tokens, or once did. The workspace of ${task.id} has neither those nor the history.`;
    emit({ type: "notice", level: "info", message });
  }
  return Object.keys(overlay);
}
