import { join } from "node:path";
import { loadConfig } from "../config/load.js";
import type { Config } from "../config/schema.js";
import { STORE_FOLDER } from "../domain/store-folder.js";
import { refreshFairness } from "../fairness/refresh.js";
import { Repository } from "../git/repository.js";
import { Store } from "../store/store.js";
import { type CommonOptions, type Context, contextOf } from "./context.js";

/** A repository with its configuration and its store. */
export interface Project extends Context, Disposable {
  repository: Repository;
  config: Config;
  store: Store;
}

export async function openProject(options: CommonOptions): Promise<Project> {
  const context = contextOf(options);
  const repository = await Repository.open(context.directory);
  const config = await loadConfig({ root: repository.root, file: context.configFile, env: context.env });
  const store = Store.open(join(repository.root, STORE_FOLDER));
  try {
    await refreshFairness(store, repository);
  } catch (error) {
    store[Symbol.dispose]();
    throw error;
  }
  return { ...context, repository, config, store, [Symbol.dispose]: () => store[Symbol.dispose]() };
}
