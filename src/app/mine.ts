import { availableParallelism, totalmem } from "node:os";
import { cacheFolder } from "../config/folders.js";
import { InputError } from "../domain/errors.js";
import { requireHistory } from "../mining/history/revisions.js";
import type { Executor } from "../mining/judge.js";
import { type MineOptions, type MineTerms, mineWith } from "../mining/mine-member.js";
import { pooledMining } from "../mining/pooled.js";
import type { MineResult } from "../mining/summary.js";
import { validateCommit } from "../mining/validation/validate.js";
import type { CommonOptions } from "../project/context.js";
import { inEachMember } from "../project/each-member.js";
import { type Machine, openMachine } from "../project/machine.js";
import { openProject } from "../project/open.js";
import { isFolder, type Member, nameOf, type Project } from "../project/project.js";
import { whileDiskLasts } from "../trials/capacity.js";

const BYTES_PER_VALIDATION = 2 * 1024 ** 3;
const MOST_AT_ONCE = 8;

/** Turns the repository's history into tasks. What an earlier call decided is reused. */
export async function mine(options: CommonOptions & MineOptions = {}): Promise<MineResult> {
  using project = await openProject(options);
  return await mineProject(project, options).finally(() => project.signal?.throwIfAborted());
}

/** `mine` on an open project, with the same options for each repository or with its own. It takes each store's lock in turn. */
export async function mineProject(
  project: Project,
  search: MineTerms | ((member: Member) => Promise<MineTerms>) = {},
): Promise<MineResult> {
  const optionsOf = async (member: Member): Promise<MineTerms> =>
    typeof search === "function" ? search(member) : search;
  if (!isFolder(project)) return await mineMember(project, await optionsOf(project));
  const outcomes = await inEachMember(project, "cannot be mined", async (member) => {
    const options = await optionsOf(member);
    if (options.reviewOnly && options.tickets !== undefined)
      throw new InputError(
        "An open ticket does not say which repository it is for.",
        "Mine each repository's tickets with -C.",
      );
    project.emit({ type: "stage", message: `Mining ${nameOf(member)}` });
    return await mineMember(member, options);
  });
  project.store.findNewTasks();
  return pooledMining(project, outcomes);
}

export async function mineMember(project: Member, options: MineTerms): Promise<MineResult> {
  using _lock = project.store.lock();
  await requireHistory(project.repository);
  if (options.redis !== undefined) {
    await using workers = await (await import("../running/cluster.js")).remoteValidators(
      project,
      options.redis,
      options.parallel,
    );
    return await mineWith(project, options, workers);
  }
  await using machine = await openMachine(project);
  // One more than the cores, since an install mostly waits for the network.
  const room = Math.min(
    availableParallelism() + 1,
    MOST_AT_ONCE,
    Math.ceil(totalmem() / BYTES_PER_VALIDATION),
  );
  return await mineWith(project, options, {
    execute: validateOn(machine, project),
    parallel: () => (machine.sandbox.privateLoopback ? (options.parallel ?? room) : 1),
  });
}

export function validateOn(machine: Machine, { env }: Member): Executor {
  return (spec) =>
    machine.cache.during(() => whileDiskLasts(cacheFolder(env), () => validateCommit(spec, machine)));
}
