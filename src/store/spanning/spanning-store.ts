import { basename } from "node:path";
import { groupBy } from "../../domain/group-by.js";
import type { Mix } from "../../domain/mix.js";
import type { Supply, Task } from "../../domain/task.js";
import { sum } from "../../stats/summary.js";
import { Logs } from "../logs.js";
import { Patches } from "../patches.js";
import { Store } from "../store.js";
import { Table } from "../table.js";
import { type Standing, TaskView } from "../task-view.js";
import { Homes } from "./homes.js";
import { type Placement, SpanningTable } from "./spanning-table.js";

/**
 * The stores of several repositories, read and written as one. A record of a task or a trial stays in its
 * repository's store. Any other, such as a race or a bundle, goes to the folder's own. It closes none of them.
 */
export class SpanningStore extends Store {
  private homes: Homes;
  /** Each once, in the order in which every command locks them. */
  private readonly stores: Store[];

  constructor(
    private readonly own: Store,
    private readonly members: Store[],
  ) {
    super(own.folder, own.database);
    this.homes = new Homes(members);
    this.stores = [...new Set([own, ...members])].sort((a, b) => (a.folder < b.folder ? -1 : 1));

    const span = <Row>(
      tableOf: (store: Store) => Table<Row>,
      placement: Placement<NoInfer<Row>>,
    ): Table<Row> => new SpanningTable(own, this.stores, tableOf, placement);
    const ofTask = (id: string): Store[] => this.homes.ofTask(id);
    const ofTrial = (id: string): Store[] => this.homes.ofTrial(id);
    const byId = { homesOf: ({ id }: { id: string }) => ofTask(id), homesOfId: ofTask };
    const byTask = { homesOf: ({ task }: { task: string }) => ofTask(task) };
    const anywhere = [own, ...members];
    const tasks = span<Task>((store) => store.tasks, byId);
    const spanned: Partial<Store> = {
      tasks: new TaskView(tasks, (task) => this.standingOf(task)),
      families: span((store) => store.families, byId),
      identities: span((store) => store.identities, { ...byTask, homesOfId: ofTask }),
      fairness: span((store) => store.fairness, { ...byTask, homesOfId: ofTask }),
      baselines: span((store) => store.baselines, { ...byTask, homesOfId: ofTask }),
      fixes: span((store) => store.fixes, { ...byTask, homesOfId: ofTask }),
      opinions: span((store) => store.opinions, byTask),
      reviews: span((store) => store.reviews, byTask),
      withdrawals: span((store) => store.withdrawals, byTask),
      handouts: span((store) => store.handouts, { homesOf: ({ key }) => ofTask(key.task) }),
      trials: span((store) => store.trials, {
        homesOf: (trial) => this.homes.place(trial),
        homesOfId: ofTrial,
      }),
      gradings: span((store) => store.gradings, {
        homesOf: ({ trial }) => ofTrial(trial),
        homesOfId: (id) => ofTrial(id.slice(0, id.indexOf("/"))),
      }),
      launches: span((store) => store.launches, {
        homesOf: ({ task = "" }) => [...ofTask(task), ...anywhere],
      }),
      styles: span((store) => store.styles, { homesOf: () => anywhere }),
      variants: span((store) => store.variants, { homesOf: () => anywhere }),
      bundles: span((store) => store.bundles, { homesOf: () => anywhere }),
      mixes: new PooledTable(own.mixes, () => pooledMixes(members)),
      supply: new PooledTable(own.supply, () => pooledSupply(members)),
      patches: new SpanningPatches(own, members),
      logs: new SpanningLogs(own, (name) => ofTrial(basename(name, ".log"))[0]),
    };
    Object.assign(this, spanned);
  }

  override of(task: string): Store {
    return this.homes.ofTask(task)[0] ?? this.own;
  }

  /** After mining, which writes to each repository's store by itself. */
  findNewTasks(): void {
    this.homes = new Homes(this.members);
  }

  /** A failure undoes the writes to all. Only a kill between two commits can keep one store's and not another's. */
  override transaction<Result>(write: () => Result): Result {
    return this.stores.reduceRight((inner, store) => () => store.transaction(inner), write)();
  }

  override lock(): Disposable {
    const held: Disposable[] = [];
    const release = (): void => {
      for (const lock of held) lock[Symbol.dispose]();
    };
    try {
      for (const store of this.stores) held.push(store.lock());
    } catch (error) {
      release();
      throw error;
    }
    return { [Symbol.dispose]: release };
  }

  override [Symbol.dispose](): void {}

  private standingOf({ id, sameAs }: Task): Standing | undefined {
    const same = this.homes.sameAs.get(sameAs ?? id);
    return same === undefined ? undefined : { dropped: true, sameAs: same };
  }
}

/** Rows that are each made from those of every repository, and written there. */
class PooledTable<Row> extends Table<Row> {
  constructor(
    { database, name, schema, idOf }: Table<Row>,
    override readonly all: () => Row[],
  ) {
    super(database, name, schema, idOf);
  }

  override get(id: string): Row | undefined {
    return this.all().find((row) => this.idOf(row) === id);
  }
}

/** Each repository deals a mix to its own tasks, so that a task has the same request alone and in a folder. */
function pooledMixes(stores: Store[]): Mix[] {
  const all = stores.flatMap((store) => store.mixes.all());
  return [...groupBy(all, ({ name }) => name).values()].flatMap((alike) => {
    const assigned = Object.fromEntries(alike.toReversed().flatMap((mix) => Object.entries(mix.assigned)));
    return alike.slice(0, 1).map((mix) => ({ ...mix, assigned }));
  });
}

/** Unknown until every history has been counted. */
function pooledSupply(stores: Store[]): Supply[] {
  const each = stores.flatMap((store) => store.supply.all());
  if (each.length < stores.length) return [];
  const mostOfEach = each.map(({ mostTasks }) => mostTasks);
  const candidates = sum(each.map((supply) => supply.candidates));
  const untried = sum(each.map((supply) => supply.untried));
  return [{ candidates, untried, mostTasks: sum(mostOfEach), mostOfEach }];
}

class SpanningPatches extends Patches {
  private readonly homes = new Map<string, Patches>();

  constructor(
    own: Store,
    private readonly members: Store[],
  ) {
    super(own.database);
  }

  override put(): string {
    throw new Error("A patch goes into the store of its task: use store.of(task).");
  }

  override ids(): string[] {
    for (const { patches } of this.members) for (const id of patches.ids()) this.homes.set(id, patches);
    return [...this.homes.keys()];
  }

  override get(id: string): Buffer {
    if (!this.homes.has(id)) this.ids();
    return this.homes.get(id)?.get(id) ?? super.get(id);
  }
}

class SpanningLogs extends Logs {
  constructor(
    own: Store,
    private readonly homeOf: (name: string) => Store | undefined,
  ) {
    super(own.logs.path(""));
  }

  override path(name: string): string {
    return this.homeOf(name)?.logs.path(name) ?? super.path(name);
  }
}
