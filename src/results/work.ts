import { groupBy } from "../domain/group-by.js";
import type { Task } from "../domain/task.js";
import type { Store } from "../store/store.js";

const DAY_MS = 86_400_000;
/** Later than this, an edit to the same lines is new work, and a number may be another repository's. */
const DAYS_APART = { line: 30, ticket: 365 };

/**
 * For each task that shares its piece of work with another, the id of one that stands for them all. Tasks are one
 * piece if they name the same ticket or pull request, or if one soon rewrites lines that another wrote.
 */
export function piecesOfWork(store: Store, tasks = store.tasks.all()): Map<string, string> {
  const traces = new Map(store.identities.all().map(({ task, traces }) => [task, traces]));
  const parents = new Map<string, string>();
  const rootOf = (id: string): string => {
    let root = id;
    while ((parents.get(root) ?? root) !== root) root = parents.get(root) ?? root;
    return root;
  };
  const lastWith = new Map<string, Task>();
  const follow = (task: Task, marks: string[], days: number): void => {
    for (const earlier of new Set(marks.flatMap((mark) => lastWith.get(mark) ?? []))) {
      if (Date.parse(task.date) - Date.parse(earlier.date) <= days * DAY_MS)
        parents.set(rootOf(task.id), rootOf(earlier.id));
    }
  };
  const kept = tasks.filter(({ dropped }) => !dropped);
  for (const task of kept.sort((a, b) => Date.parse(a.date) - Date.parse(b.date) || (a.id < b.id ? -1 : 1))) {
    const own = traces.get(task.id);
    const here = (mark: string): string => `${mark} ${store.of(task.id).folder}`;
    const [wrote, rewrote] = [(own?.wrote ?? []).map(here), (own?.rewrote ?? []).map(here)];
    const source = task.requestSource === "edited" ? [] : (task.requestSource ?? []);
    // Every repository has its own #12, while a tracker's key names the same work in all.
    const named = [own?.tickets ?? [], source]
      .flat()
      .map((name) => (/^[#!]?\d+$/.test(name) ? here(name) : name));
    // Commits of one second come in no known order, so lines are followed both ways.
    follow(task, named, DAYS_APART.ticket);
    follow(task, [...rewrote.map((line) => `+${line}`), ...wrote.map((line) => `-${line}`)], DAYS_APART.line);
    for (const mark of [...named, ...wrote.map((line) => `+${line}`), ...rewrote.map((line) => `-${line}`)])
      lastWith.set(mark, task);
  }
  const shared = [...groupBy(kept, ({ id }) => rootOf(id))].filter(([, members]) => members.length > 1);
  return new Map(shared.flatMap(([root, members]) => members.map(({ id }) => [id, root] as const)));
}
