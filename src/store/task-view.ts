import type { Task } from "../domain/task.js";
import { Table } from "./table.js";

/** What a task is taken for, where that is not what is stored. */
export type Standing = Pick<Task, "dropped" | "sameAs" | "agedOut">;

/** Tasks, some of which are set aside for this command alone. Nothing of that is ever written. */
export class TaskView extends Table<Task> {
  constructor(
    private readonly stored: Table<Task>,
    private readonly standingOf: (task: Task) => Standing | undefined,
  ) {
    super(stored.database, stored.name, stored.schema, stored.idOf);
  }

  override get(id: string): Task | undefined {
    const task = this.stored.get(id);
    return task && { ...task, ...this.standingOf(task) };
  }

  override all(): Task[] {
    return this.stored.all().map((task) => ({ ...task, ...this.standingOf(task) }));
  }

  override put(task: Task): void {
    const held = this.stored.get(task.id);
    const { dropped, sameAs, agedOut } = held && this.standingOf(held) ? held : task;
    this.stored.put({ ...task, dropped, sameAs, agedOut });
  }

  override delete(id: string): void {
    this.stored.delete(id);
  }
}
