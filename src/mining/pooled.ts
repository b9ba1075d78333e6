import { groupBy } from "../domain/group-by.js";
import type { Outcomes } from "../project/each-member.js";
import { type Folder, type Member, nameOf } from "../project/project.js";
import { sum } from "../stats/summary.js";
import { HISTORY } from "../store/store.js";
import { type MinedRepository, type MineResult, summaryOf } from "./summary.js";

/** What mining found in each of a folder's repositories, as one result. A change that two share is one task. */
export function pooledMining({ store, absent }: Folder, { done, failed }: Outcomes<MineResult>): MineResult {
  const place = (member: Member): { name: string; path: string } => ({
    name: nameOf(member),
    path: member.repository.root,
  });
  const parts = done.map(({ member, result }) => {
    const repository = nameOf(member);
    const tasks = result.tasks.flatMap(({ id }) => {
      const task = store.of(id) === member.store ? store.tasks.get(id) : undefined;
      return task && !task.dropped ? { ...summaryOf(task, store), repository } : [];
    });
    return {
      ...place(member),
      ...result,
      tasks,
      rejected: result.rejected.map((one) => ({ ...one, repository })),
    };
  });
  const rejected = parts.flatMap((part) => part.rejected);
  const reasons = [...groupBy(rejected, ({ reason }) => reason)].map(
    ([reason, { length }]) => [reason, length] as const,
  );
  const unmined = [...failed.map(({ member, problem }) => ({ ...place(member), problem })), ...absent];
  return {
    tasks: parts.flatMap((part) => part.tasks),
    rejected,
    reasons: Object.fromEntries(reasons.sort((a, b) => b[1] - a[1])),
    validated: sum(parts.map((part) => part.validated)),
    stoppedBy: parts.find(({ stoppedBy }) => stoppedBy === "limit")?.stoppedBy,
    supply: parts.every(({ supply }) => supply) ? store.supply.get(HISTORY) : undefined,
    diagnosis: undefined,
    mix: undefined,
    repositories: [
      ...parts.map(
        (part): MinedRepository => ({
          ...part,
          tasks: part.tasks.length,
          rejected: part.rejected.length,
          problem: null,
        }),
      ),
      ...unmined.map(({ name, path, problem }) => ({ name, path, tasks: 0, rejected: 0, problem })),
    ],
  };
}
