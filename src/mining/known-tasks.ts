import pLimit from "p-limit";
import { rejectionId } from "../domain/rejection.js";
import type { Task } from "../domain/task.js";
import { assess } from "../fairness/assess.js";
import { withInterfaceNote } from "../fairness/note.js";
import { findSame } from "../project/count-once.js";
import { keepCommits } from "../project/keep-commits.js";
import { keepFixes } from "../project/keep-fixes.js";
import type { Member } from "../project/project.js";
import { type Identified, isCopy, sharesCommit } from "../project/same-change.js";
import type { Candidate } from "./history/candidates.js";

type Ports = Pick<Member, "store" | "repository" | "gone"> & Pick<Task, "gradedBy">;

/** The store's tasks by the changes that they stand for. One whose commits are gone stands for none. */
export class KnownTasks {
  private readonly tasks = new Map<string, Identified<Task>>();
  private readonly inTurn = pLimit(1);

  constructor(private readonly ports: Ports) {
    const identities = new Map(ports.store.identities.all().map((identity) => [identity.task, identity]));
    for (const task of ports.store.tasks.all()) {
      const identity = identities.get(task.id);
      // A search for tested changes also makes tasks for reviewers, of those that their tests cannot judge.
      const isSought =
        task.gradedBy === ports.gradedBy || (ports.gradedBy === "tests" && !task.id.endsWith("-review"));
      if (identity && isSought) this.tasks.set(task.id, { ...task, identity });
    }
  }

  /** By the hashes alone, which costs nothing. */
  minedFrom({ commits }: Candidate): Task | undefined {
    for (const task of this.tasks.values()) {
      const own = [...(task.commits ?? []), ...task.identity.marks];
      const standing = commits.some(({ commit }) => own.includes(commit)) && this.standingFor(task);
      if (standing) return standing;
    }
    return undefined;
  }

  /** A dropped merge does not keep out the pieces inside it. */
  async holding(change: Identified): Promise<Task | undefined> {
    for (const task of this.tasks.values()) {
      const standing = this.standingFor(task);
      if (!standing) continue;
      if (!standing.dropped && sharesCommit(change, task)) return standing;
      if (await isCopy(change, task, this.ports.repository)) return this.learn(task, change);
    }
    return undefined;
  }

  /** Stores a task that has been validated. Where its change is a task already, that one stays and is returned. */
  add(validated: Task, change: Identified, candidate: Candidate): Promise<Task> {
    return this.inTurn(async () => {
      const { store, repository, gone } = this.ports;
      const { identity } = change;
      const commits = candidate.commits.map(({ commit }) => commit);
      const inUse = [...this.tasks.values()].filter(({ dropped }) => !dropped);
      const rivals = [...inUse.filter(({ id }) => !gone.has(id)), ...inUse.filter(({ id }) => gone.has(id))];
      const same = await findSame({ ...validated, identity }, rivals, this.ports);
      if (same && !gone.has(same.id)) {
        store.rejections.delete(rejectionId(candidate));
        return this.learn(same, change);
      }

      const [fairness] = await Promise.all([
        assess(validated, repository),
        keepCommits([validated], store, repository),
        keepFixes([validated], store, repository),
      ]);
      const task: Task = {
        ...withInterfaceNote(validated, fairness),
        ...(commits.length > 1 && { commits }),
      };
      store.transaction(() => {
        for (const old of same ? store.tasks.all() : []) {
          if ((old.sameAs ?? old.id) === same?.id)
            store.tasks.put({ ...old, dropped: true, sameAs: task.id });
        }
        store.tasks.put(task);
        store.identities.put({ ...identity, task: task.id });
        store.fairness.put(fairness);
        store.rejections.delete(rejectionId(candidate));
      });
      if (same) this.tasks.set(same.id, { ...same, dropped: true, sameAs: task.id });
      this.tasks.set(task.id, { ...task, identity });
      return task;
    });
  }

  /** Notes that the task stands for this change too, so that it is not looked at again. */
  private learn(task: Identified<Task>, { identity }: Identified): Task {
    task.identity.marks = [...new Set([...task.identity.marks, ...identity.marks])];
    task.identity.commits = [...new Set([...task.identity.commits, ...identity.commits])];
    this.ports.store.identities.put({ ...task.identity, task: task.id });
    return this.standingFor(task) ?? task;
  }

  private standingFor({ id, sameAs = id }: Task): Task | undefined {
    const found = this.ports.gone.has(sameAs) ? undefined : this.tasks.get(sameAs);
    if (!found) return undefined;
    const { identity: _identity, ...task } = found;
    return task;
  }
}
