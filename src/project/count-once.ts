import type { Emit } from "../domain/events.js";
import { counted } from "../domain/figures.js";
import { groupBy } from "../domain/group-by.js";
import type { Task } from "../domain/task.js";
import type { Repository } from "../git/repository.js";
import type { Store } from "../store/store.js";
import { type Identified, identityOf, isAdapted, isCopy, sharesCommit } from "./same-change.js";

interface Ports {
  store: Store;
  repository: Repository;
  gone: ReadonlySet<string>;
  emit: Emit;
}

/**
 * Looks at every task that is new to the store, and joins those that are one change. The one that stays can still
 * run, and has the most trials. The others keep their records.
 */
export async function countOnce(ports: Ports): Promise<void> {
  const { store, emit } = ports;
  const known = new Map(store.identities.all().map((identity) => [identity.task, identity]));
  const all = store.tasks.all().filter(({ base, commit }) => base !== commit);
  const fresh = new Set(all.filter(({ id }) => !known.has(id)).map(({ id }) => id));
  if (fresh.size === 0) return;

  const tasks: Identified<Task>[] = [];
  for (const task of all)
    tasks.push({ ...task, identity: known.get(task.id) ?? (await identify(task, ports)) });
  const trials = groupBy(store.trials.all(), ({ key }) => key.task);
  const rank = ({ id }: Task): number => (ports.gone.has(id) ? -1 : (trials.get(id)?.length ?? 0));
  const staying: Identified<Task>[] = [];
  const joined = new Map<string, string>();
  for (const task of tasks.filter(({ dropped }) => !dropped).sort((a, b) => rank(b) - rank(a))) {
    const rivals = staying.filter((other) => fresh.has(task.id) || fresh.has(other.id));
    const same = await findSame(task, rivals, ports);
    if (same) joined.set(task.id, same.id);
    else staying.push(task);
  }

  const isStored = store.transaction(() => {
    // Another command has got there first, and may have let the other twin stay.
    if ([...fresh].some((id) => store.identities.get(id))) return false;
    for (const { id, identity } of tasks) if (fresh.has(id)) store.identities.put({ ...identity, task: id });
    for (const task of store.tasks.all()) {
      const sameAs = joined.get(task.sameAs ?? task.id);
      if (sameAs) store.tasks.put({ ...task, dropped: true, sameAs });
    }
    return true;
  });
  if (!isStored) return countOnce(ports);
  if (joined.size === 0) return;
  const message = `${counted(joined.size, "task")} turned out to repeat another's change, as after a rebase. Each change now counts once, with all its trials; \`mergerate tasks\` shows which.`;
  emit({ type: "notice", level: "info", message });
}

/** The first of `others` that is the same change as the task. */
export async function findSame(
  task: Identified<Task>,
  others: Identified<Task>[],
  { repository, gone }: Pick<Ports, "repository" | "gone">,
): Promise<Identified<Task> | undefined> {
  for (const other of others) {
    // Whoever imports two tasks has given them ids of their own, and they may share a test script.
    if (other.gradedBy !== task.gradedBy || !(isMined(task) || isMined(other))) continue;
    if (sharesCommit(task, other) || (await isCopy(task, other, repository))) return other;
    if (await isAdapted(task, other, gone, repository)) return other;
  }
  return undefined;
}

function isMined({ id, commit }: Task): boolean {
  return commit.startsWith(id.replace(/-review$/, ""));
}

async function identify(task: Task, { repository, gone }: Ports): Promise<Identified["identity"]> {
  const commits = task.commits ?? [task.commit];
  if (gone.has(task.id)) return { marks: [task.commit], commits };
  const identity = await identityOf(task, repository);
  return { ...identity, commits: [...new Set([...identity.commits, ...commits])] };
}
