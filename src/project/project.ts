import { join } from "node:path";
import { loadConfig } from "../config/load.js";
import type { Config } from "../config/schema.js";
import { STORE_FOLDER } from "../domain/store-folder.js";
import { refreshFairness } from "../fairness/refresh.js";
import { Repository } from "../git/repository.js";
import { Store } from "../store/store.js";
import { shareAmongWorktrees } from "../store/worktrees.js";
import { type CommonOptions, type Context, contextOf } from "./context.js";
import { countOnce } from "./count-once.js";
import { keepCommits } from "./keep-commits.js";
import { protectStore } from "./protect-store.js";

/** A repository with its configuration and its store. */
export interface Project extends Context, Disposable {
  repository: Repository;
  config: Config;
  store: Store;
  /** The ids of tasks whose commits git lost before the store could keep them. Only their results are left. */
  gone: ReadonlySet<string>;
}

/** Also brings the store up to date. Every step of that can be killed, and is done again by the next command. */
export async function openProject(options: CommonOptions): Promise<Project> {
  const context = contextOf(options);
  const repository = await Repository.open(context.directory);
  const config = await loadConfig({ root: repository.root, file: context.configFile, env: context.env });
  const store = Store.open(repository.store);
  let copy: Disposable | undefined;
  const close = (): void => {
    using _store = store;
    copy?.[Symbol.dispose]();
  };
  try {
    await protectStore(repository, context.emit);
    const folders = repository.checkouts.map((root) => join(root, STORE_FOLDER));
    copy = shareAmongWorktrees(store, folders, context.emit);
    const gone = await keepCommits(store.tasks.all(), store, repository);
    const project = { ...context, repository, config, store, gone, [Symbol.dispose]: close };
    await countOnce(project);
    await refreshFairness(store, repository, gone);
    return project;
  } catch (error) {
    close();
    throw error;
  }
}
