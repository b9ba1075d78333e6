import { availableParallelism, totalmem } from "node:os";
import { cacheFolder } from "../config/folders.js";
import { InputError } from "../domain/errors.js";
import { connectionTo, openForge } from "../forges/connect.js";
import { targetOf } from "../forges/target.js";
import { readTickets } from "../formats/tickets.js";
import { requireHistory, UNSHALLOW } from "../mining/history/revisions.js";
import type { Executor, JudgeOptions, Validators } from "../mining/judge.js";
import { mineHistory } from "../mining/mine-history.js";
import type { MinerOptions } from "../mining/miner.js";
import { openTicketTasks } from "../mining/open-tickets.js";
import { pooledMining } from "../mining/pooled.js";
import { improveRequests } from "../mining/request/improve.js";
import type { Sources } from "../mining/request/sources.js";
import type { Bounds, SearchOptions } from "../mining/search.js";
import { miningSettings } from "../mining/settings.js";
import { holdsTests, type RoleOf, rolesUnder } from "../mining/split.js";
import { type MineResult, summarise } from "../mining/summary.js";
import { measureSupply } from "../mining/supply.js";
import { validateCommit } from "../mining/validation/validate.js";
import type { CommonOptions } from "../project/context.js";
import { inEachMember } from "../project/each-member.js";
import { type Machine, openMachine } from "../project/machine.js";
import { openProject } from "../project/open.js";
import { oldestTaskDate } from "../project/open-member.js";
import { isFolder, type Member, nameOf, type Project } from "../project/project.js";
import { whileDiskLasts } from "../trials/capacity.js";

export interface MineOptions extends SearchOptions {
  /** How many valid tasks to find, those already stored included. Without `revisions` or `since`, 50. */
  limit?: number | undefined;
  /** A Jira or Linear export. A ticket that a commit or its branch names becomes the request. */
  tickets?: string | undefined;
  /** Fetch the issue that a commit closed, as it stood before the fix, for the request. */
  issues?: boolean | undefined;
  /** Mine changes that have no tests, and open tickets, as tasks that people grade. */
  reviewOnly?: boolean | undefined;
  /** Validate rejected commits again. */
  retry?: boolean | undefined;
  /** How many commits to validate at once. */
  parallel?: number | undefined;
  /** The address of a Redis, to have its workers validate the commits. */
  redis?: string | undefined;
}

/** Usually enough to show a gap of 20 points. */
const DEFAULT_LIMIT = 50;
const BYTES_PER_VALIDATION = 2 * 1024 ** 3;
const MOST_AT_ONCE = 8;

/** Turns the repository's history into tasks. What an earlier call decided is reused. */
export async function mine(options: CommonOptions & MineOptions = {}): Promise<MineResult> {
  using project = await openProject(options);
  return await mineProject(project, options).finally(() => project.signal?.throwIfAborted());
}

type Search = MineOptions & Pick<MinerOptions, "counts"> & Pick<Bounds, "after">;

/** `mine` on an open project, with the same options for each repository or with its own. It takes each store's lock in turn. */
export async function mineProject(
  project: Project,
  search: Search | ((member: Member) => Promise<Search>) = {},
): Promise<MineResult> {
  const optionsOf = async (member: Member): Promise<Search> =>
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

export async function mineMember(project: Member, options: Search): Promise<MineResult> {
  using _lock = project.store.lock();
  await requireHistory(project.repository);
  if (options.redis !== undefined) {
    await using workers = await (await import("./cluster.js")).remoteValidators(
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

async function mineWith(project: Member, options: Search, validators: Validators): Promise<MineResult> {
  const { repository, store, emit, signal } = project;
  const settings = await miningSettings(project.config, repository);
  const sources = await sourcesOf(project, options);
  const gradedBy = options.reviewOnly ? "review" : "tests";
  const isNamed = (options.revisions ?? []).length > 0;
  const limit = options.limit ?? (isNamed || options.since !== undefined ? Infinity : DEFAULT_LIMIT);
  let validated = 0;
  const execute: Executor = async (spec) => {
    signal?.throwIfAborted();
    validated++;
    // Ctrl-C also ends git and grep on the host, so a verdict reached after it cannot be trusted.
    return await validators.execute(spec).finally(() => signal?.throwIfAborted());
  };
  const judging: JudgeOptions = {
    store,
    repository,
    gone: project.gone,
    settings,
    sources,
    gradedBy,
    retry: options.retry === true,
    execute,
    emit,
  };

  const tickets = options.reviewOnly && !isNamed ? [...(sources.tickets?.values() ?? [])] : [];
  const open = tickets.filter(({ key, isOpen }) => isOpen && !store.tasks.get(key)?.dropped);
  // Open tickets are sure of half the places, and take more where the history leaves them.
  const places = limit - Math.min(open.length, Math.ceil(limit / 2));
  const mined = await mineHistory(
    { ...options, notBefore: oldestTaskDate(project.config), limit: places, parallel: validators.parallel },
    judging,
  );
  await improveRequests(mined.tasks, sources, store);
  const tasks = [
    ...mined.tasks.map((task) => store.tasks.get(task.id) ?? task),
    ...(await openTicketTasks(open.slice(0, limit - mined.tasks.length), judging)),
  ];

  const supply = isNamed || options.reviewOnly ? undefined : await measureSupply(project);
  const result = summarise({ ...mined, tasks, supply }, validated, store);
  if (!isNamed && !result.stoppedBy) checkShallow(project, result);
  if (!isNamed && !options.reviewOnly && tasks.length + mined.rejections.length === 0)
    await requireTests(project, rolesUnder(settings));
  return result;
}

async function sourcesOf(project: Member, { tickets, issues }: MineOptions): Promise<Sources> {
  return {
    repository: project.repository,
    tickets: tickets === undefined ? undefined : await readTickets(tickets, project.directory),
    forge: issues ? await openForge(connectionTo(await targetOf(project), project)) : undefined,
  };
}

function checkShallow({ repository, emit }: Member, { tasks, rejected }: MineResult): void {
  if (!repository.isShallow) return;
  const message = `${JSON.stringify(repository.root)} is a shallow clone, so most of its history is missing.`;
  if (tasks.length + rejected.length === 0) throw new InputError(message, UNSHALLOW);
  emit({ type: "notice", level: "warning", message: `${message} ${UNSHALLOW}` });
}

async function requireTests({ repository }: Member, roleOf: RoleOf): Promise<void> {
  const paths = [...(await repository.snapshot("HEAD")).files.keys()];
  if (paths.some((path) => roleOf(path)?.role === "test" || holdsTests(path, roleOf))) return;
  throw new InputError(
    `No tests were found in ${JSON.stringify(repository.root)}, and tests are what grade a task.`,
    "If it has some, run `mergerate init`, or set `testPaths` and `test` in mergerate.yaml. If not, `mergerate mine --review-only` makes tasks that people grade.",
  );
}
