import { isControl } from "../domain/agent.js";
import { originalRequest } from "../domain/request.js";
import { changeId, type Submission, type TaskPatch } from "../domain/review.js";
import type { Task } from "../domain/task.js";
import type { Snapshot } from "../git/snapshot.js";
import { memberOf, type Project } from "../project/project.js";
import { toolchains } from "../toolchains/registry.js";
import { roleFinder } from "../toolchains/roles.js";
import type { DiffFile } from "../ui/diff/files.js";
import { shownFiles } from "../ui/diff/shown-files.js";
import { storeBaseline } from "./blinding/baseline.js";
import { blinded, namesOf } from "./blinding/mask.js";
import { isReleaseNote } from "./blinding/paths.js";
import type { Card } from "./protocol.js";

const MOST_LINES = 30_000;
const MOST_FILES_WITH_CONTEXT = 100;
const LONGEST_CONTEXT = 500_000;

/** Turns stored patches into what a reviewer sees. Every author's patch takes this one path. */
export class Cards {
  private readonly tasks: Map<string, Task>;
  private readonly testPaths = new Map<string, Set<string>>();
  private readonly agentNames: string[];

  constructor(private readonly project: Project) {
    const { store } = project;
    const trials = new Map(store.trials.all().map((trial) => [trial.id, trial]));
    this.tasks = new Map(store.tasks.all().map((task) => [task.id, task]));
    for (const task of this.tasks.values()) this.testPaths.set(task.id, new Set(task.testFiles));
    for (const { trial, touchedTests } of store.gradings.all()) {
      for (const path of touchedTests) this.testPaths.get(trials.get(trial)?.key.task ?? "")?.add(path);
    }
    this.agentNames = namesOf(
      [...trials.values()].map(({ agent }) => agent).filter(({ harness }) => !isControl(harness)),
      [...trials.values()].flatMap(({ usage }) => usage.models),
    );
  }

  /** Adds the human's fix for each task that has an agent's patch to set it beside. */
  async storeBaselines(submissions: Submission[]): Promise<void> {
    for (const task of this.tasks.values()) {
      const rivals = submissions.filter((one) => one.task === task.id && one.stratum !== "empty");
      if (rivals.length === 0 || this.project.gone.has(task.id) || this.project.store.baselines.get(task.id))
        continue;
      await storeBaseline(task, rivals, (path) => this.isTest(task, path), {
        ...this.project,
        repository: memberOf(this.project, task.id).repository,
      });
    }
  }

  async of(change: TaskPatch): Promise<Card> {
    const { store, gone } = this.project;
    const task = this.tasks.get(change.task);
    if (!task) throw new Error(`The store has no task ${change.task}.`);
    const { repository, inFolder } = memberOf(this.project, task.id);
    const shown = shownFiles(store.patches.get(change.patch).toString(), MOST_LINES);
    // Without its commits, a patch is still shown, with the context that it carries itself.
    const snapshot = gone.has(task.id) ? undefined : await repository.snapshot(task.base);
    const files: DiffFile[] = [];
    for (const file of shown) {
      const base =
        snapshot && files.length < MOST_FILES_WITH_CONTEXT ? await baseLines(file, snapshot) : undefined;
      files.push({ ...file, isTest: this.isTest(task, file.path), base });
    }
    const fix =
      snapshot &&
      (await repository.diff(
        task.base,
        task.commit,
        [...task.fixFiles, ...task.testFiles].filter((path) => !isReleaseNote(path)),
      ));
    const vocabulary = [
      originalRequest(task).text,
      fix?.toString(),
      ...files.flatMap(({ base }) => base ?? []),
    ].join("\n");
    const author =
      snapshot &&
      (await repository.git(["log", "-1", "--no-show-signature", "--format=%an%n%ae", task.commit]));
    const people = author
      ?.toString()
      .split("\n")
      .filter((name) => name.length > 2);
    return {
      id: changeId(change),
      ...(inFolder && { repository: inFolder.name }),
      request: originalRequest(task).text,
      ...blinded(files, this.agentNames, vocabulary, people),
    };
  }

  /** Depends on the task and the path alone, so the flag says nothing of whose patch it is on. */
  private isTest(task: Task, path: string): boolean {
    // By its role too, since no grader has seen the patches for a task without hidden tests.
    const role = roleFinder(toolchains, task.recipe.testPaths)(path)?.role;
    const isNamedSo = role === "test" || role === "test-config";
    return this.testPaths.get(task.id)?.has(path) || (isNamedSo && !task.fixFiles.includes(path));
  }
}

async function baseLines(file: DiffFile, snapshot: Snapshot): Promise<string[] | undefined> {
  const isEdited = (file.status === "changed" || file.status === "renamed") && file.hunks.length > 0;
  const text = isEdited ? await snapshot.read(file.from ?? file.path) : undefined;
  return text && text.length <= LONGEST_CONTEXT ? text.replace(/\r?\n$/, "").split(/\r?\n/) : undefined;
}
