import { join } from "node:path";
import type { Config } from "../config/schema.js";
import { STORE_FOLDER } from "../domain/store-folder.js";
import { refreshFairness } from "../fairness/refresh.js";
import type { Repository } from "../git/repository.js";
import { Store } from "../store/store.js";
import { shareAmongWorktrees } from "../store/worktrees.js";
import type { Context } from "./context.js";
import { countOnce } from "./count-once.js";
import { keepCommits } from "./keep-commits.js";
import { keepFixes } from "./keep-fixes.js";
import type { Member } from "./project.js";
import { protectStore } from "./protect-store.js";

const DAY_MS = 86_400_000;

/** Also brings the store up to date. Every step of that can be killed, and is done again by the next command. */
export async function openMember(context: Context, repository: Repository, config: Config): Promise<Member> {
  const store = Store.open(repository.store);
  let copy: Disposable | undefined;
  const close = (): void => {
    using _store = store;
    copy?.[Symbol.dispose]();
  };
  try {
    const spare = await protectStore(repository);
    const kept = [join(repository.root, STORE_FOLDER), ...(spare ? [spare] : [])];
    const others = repository.checkouts.map((root) => join(root, STORE_FOLDER));
    copy = shareAmongWorktrees(store, kept, others, context.emit);
    const gone = await keepCommits(store.tasks.all(), store, repository);
    const member = { ...context, repository, config, store, gone, [Symbol.dispose]: close };
    await countOnce(member);
    await refreshFairness(store, repository, gone);
    await keepFixes(
      store.tasks.all().filter(({ id }) => !gone.has(id)),
      store,
      repository,
    );
    const oldest = oldestTaskDate(config);
    if (oldest) store.ageOut(oldest);
    return member;
  } catch (error) {
    close();
    throw error;
  }
}

/** Changes that landed before it are aged out. */
export function oldestTaskDate({ maxTaskAgeDays }: Config): Date | undefined {
  return maxTaskAgeDays === undefined
    ? undefined
    : new Date(Math.max(0, Date.now() - maxTaskAgeDays * DAY_MS));
}
