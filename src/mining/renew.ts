import pLimit from "p-limit";
import { counted } from "../domain/figures.js";
import { NEVER_FINAL, REASONS } from "../domain/rejection.js";
import type { Task } from "../domain/task.js";
import { assess } from "../fairness/assess.js";
import { withInterfaceNote } from "../fairness/note.js";
import { paidTasks } from "../store/paid-tasks.js";
import type { JudgeOptions } from "./judge.js";
import { MiningSettings, settingsDigest } from "./settings.js";
import { CommitSpec } from "./validation/verdict.js";

/** Mines again those of `tasks` that were mined under other settings, unless an agent has worked on them. */
export async function renewTasks(tasks: Task[], options: JudgeOptions, parallel: number): Promise<void> {
  const { store, emit } = options;
  const outdated = tasks.filter((task) => isOutdated(task, options));
  if (outdated.length === 0) return;
  const paid = paidTasks(store);
  const free = outdated.filter(({ id }) => !paid.has(id));
  if (free.length < outdated.length) {
    const message = "Tasks that agents have already tried keep the settings that they were mined with.";
    emit({ type: "notice", level: "info", message });
  }
  if (free.length === 0) return;
  emit({
    type: "stage",
    message: `Mining ${counted(free.length, "task")} again, since the settings changed`,
  });
  const inTurn = pLimit(Math.max(1, parallel));
  // Every validation must have ended before the store and the sandbox are closed.
  const ends = await Promise.allSettled(free.map((task) => inTurn(() => renew(task, options))));
  for (const end of ends) if (end.status === "rejected") throw end.reason;
}

function isOutdated({ id, commit, dropped, minedWith }: Task, options: JudgeOptions): boolean {
  const { settings, gone, retry } = options;
  // An imported task has another id, and stays as its maker had it.
  if (!minedWith || dropped || gone.has(id) || !commit.startsWith(id)) return false;
  if (minedWith.refused === settingsDigest(settings) && !retry) return false;
  // A baseline takes today's time limit by itself.
  const own = MiningSettings.parse({ ...minedWith, testSeconds: settings.testSeconds });
  return settingsDigest(own) !== settingsDigest(settings);
}

async function renew(old: Task, { store, repository, settings, execute, emit }: JudgeOptions): Promise<void> {
  const warn = (message: string): void => emit({ type: "notice", level: "warning", message });
  // It can be edited or dropped meanwhile.
  const stored = (): Task => store.tasks.get(old.id) ?? old;
  const verdict = await execute(CommitSpec.parse({ ...old, gradedBy: "tests", settings }));
  if (!("task" in verdict)) {
    if (!NEVER_FINAL.includes(verdict.reason))
      store.tasks.put({ ...stored(), minedWith: { ...old.minedWith, refused: settingsDigest(settings) } });
    return warn(
      `Task ${old.id} keeps the settings that it was mined with. Under today's it ${REASONS[verdict.reason]}: ${verdict.detail}`,
    );
  }
  const fairness = await assess(verdict.task, repository);
  const task = withInterfaceNote(verdict.task, fairness);
  store.transaction(() => {
    const { request, requestSource, commits, dropped, sameAs } = stored();
    store.tasks.put({ ...task, request, requestSource, commits, dropped, sameAs });
    store.fairness.put(fairness);
  });
  if (task.gradedBy !== old.gradedBy) warn(`Task ${old.id} is graded by ${task.gradedBy} from now on.`);
}
