import { InputError } from "../domain/errors.js";
import { rejectionId } from "../domain/rejection.js";
import type { Supply } from "../domain/task.js";
import { oldestTaskDate } from "../project/open-member.js";
import type { Member } from "../project/project.js";
import { requireHistory } from "./history/revisions.js";
import { openSearch } from "./search.js";
import { miningSettings } from "./settings.js";
import { rolesUnder } from "./split.js";

/**
 * Counts the candidates of the whole history, and keeps the count for reports, which do not read the history.
 * Undefined in a clone that has only a part of it.
 */
export async function measureSupply({ repository, store, config }: Member): Promise<Supply | undefined> {
  if (repository.isShallow) return undefined;
  try {
    await requireHistory(repository);
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
  const tasks = store.tasks.all();
  const inUse = new Set(tasks.flatMap(({ id, dropped }) => (dropped ? [] : id)));
  const mined = new Set(
    store.identities
      .all()
      .flatMap(({ task, marks, commits }) => (inUse.has(task) ? [...marks, ...commits] : marks)),
  );
  const rejected = new Set(store.rejections.all().map(rejectionId));
  const supply = { candidates: 0, untried: 0 };
  const roleOf = rolesUnder(await miningSettings(config, repository));
  for await (const candidate of (
    await openSearch({ notBefore: oldestTaskDate(config) }, "tests", roleOf, repository)
  )()) {
    supply.candidates++;
    if (!mined.has(candidate.commit) && !rejected.has(rejectionId(candidate))) supply.untried++;
  }
  const tested = tasks.filter(({ id, gradedBy }) => inUse.has(id) && gradedBy === "tests").length;
  const measured = { ...supply, mostTasks: tested + supply.untried };
  store.supply.put(measured);
  return measured;
}
