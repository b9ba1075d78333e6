import { posix } from "node:path";
import { groupBy } from "../../domain/group-by.js";
import type { Identity, Task } from "../../domain/task.js";
import type { Trial } from "../../domain/trial.js";
import type { Store } from "../store.js";

interface Held {
  store: Store;
  task: Task;
  trials: number;
}

/** Which of several stores each task and trial belongs to, and which tasks are another repository's change. */
export class Homes {
  /** By task, the task in another repository that is the same change. */
  readonly sameAs = new Map<string, string>();
  private readonly tasks = new Map<string, Store[]>();
  private readonly trials = new Map<string, Store>();

  constructor(stores: Store[]) {
    const trials = new Map(stores.map((store) => [store, store.trials.all()]));
    const held = stores.flatMap((store) => {
      const own = groupBy(trials.get(store) ?? [], ({ key }) => key.task);
      return store.tasks.all().map((task) => ({ store, task, trials: own.get(task.id)?.length ?? 0 }));
    });
    const standing: Held[] = [];
    // Forks share ids. Under one id with another commit, as for a ticket, the trials were made on other code.
    for (const [id, alike] of groupBy(held.sort(byClaim), ({ task }) => task.id)) {
      const copies = alike.filter(({ task }) => task.commit === alike[0]?.task.commit);
      standing.push(...copies.slice(0, 1));
      this.tasks.set(
        id,
        copies.map(({ store }) => store),
      );
    }
    this.placeTrials(trials);
    this.joinSameChanges(standing, stores);
  }

  /** The first is its own. The others are forks, whose trials of it count too. */
  ofTask(id: string): Store[] {
    return this.tasks.get(id) ?? [];
  }

  ofTrial(id: string): Store[] {
    const home = this.trials.get(id);
    return home ? [home] : [];
  }

  /** A trial that is new goes to its task's store. */
  place({ id, key }: Trial): Store[] {
    const [home] = [...this.ofTrial(id), ...this.ofTask(key.task)];
    if (home) this.trials.set(id, home);
    return this.ofTrial(id);
  }

  /** Where forks bought the same trial, one with a patch stands before an error. */
  private placeTrials(trials: Map<Store, Trial[]>): void {
    const ranks = new Map<string, number>();
    for (const [store, own] of trials) {
      for (const { id, key, patch } of own) {
        const place = this.ofTask(key.task).indexOf(store);
        const rank = place + (patch === null ? trials.size : 0);
        if (place < 0 || rank >= (ranks.get(id) ?? Infinity)) continue;
        ranks.set(id, rank);
        this.trials.set(id, store);
      }
    }
  }

  private joinSameChanges(standing: Held[], stores: Store[]): void {
    const identities = new Map(
      stores.map((store) => [store, new Map(store.identities.all().map((one) => [one.task, one]))]),
    );
    const firsts = new Map<string, Held>();
    for (const held of standing) {
      const { store, task } = held;
      const identity = identities.get(store)?.get(task.id);
      if (!identity || task.sameAs !== undefined || task.agedOut) continue;
      const signs = signsOf(task, identity);
      const same = signs.map((sign) => firsts.get(sign)).find((first) => first && first.store !== store);
      if (same) this.sameAs.set(task.id, same.task.id);
      else for (const sign of signs) if (!firsts.has(sign)) firsts.set(sign, held);
    }
  }
}

/** A task that a person dropped stays dropped in every repository. Otherwise the one with the most trials stands. */
function byClaim(one: Held, other: Held): number {
  const claim = ({ task }: Held): number =>
    task.sameAs || task.agedOut ? -1 : Number(task.dropped ?? false);
  return claim(other) - claim(one) || other.trials - one.trials;
}

/** Two changes that share one of these are the same: its lines, wherever they lie, or a commit that changes the same file. */
function signsOf({ gradedBy, fixFiles }: Task, { marks, lines, commits }: Identity): string[] {
  const picked = commits.flatMap((commit) => fixFiles.map((path) => `${commit} ${posix.basename(path)}`));
  return [...marks, ...(lines ? [lines] : []), ...picked].map((sign) => `${gradedBy} ${sign}`);
}
