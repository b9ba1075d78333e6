import { InputError } from "../domain/errors.js";
import type { Task } from "../domain/task.js";
import { connectionTo, openForge } from "../forges/connect.js";
import { targetOf } from "../forges/target.js";
import { readTickets } from "../formats/tickets.js";
import { oldestTaskDate } from "../project/open-member.js";
import type { Member } from "../project/project.js";
import { UNSHALLOW } from "./history/revisions.js";
import type { Executor, JudgeOptions, Validators } from "./judge.js";
import { mineHistory } from "./mine-history.js";
import type { MinerOptions } from "./miner.js";
import { openTicketTasks } from "./open-tickets.js";
import { renewTasks } from "./renew.js";
import { improveRequests } from "./request/improve.js";
import type { Sources } from "./request/sources.js";
import type { Bounds, SearchOptions } from "./search.js";
import { miningSettings } from "./settings.js";
import { holdsTests, type RoleOf, rolesUnder } from "./split.js";
import { type MineResult, summarise } from "./summary.js";
import { measureSupply } from "./supply.js";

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

export type MineTerms = MineOptions & Pick<MinerOptions, "counts"> & Pick<Bounds, "after">;

export async function mineWith(
  project: Member,
  options: MineTerms,
  validators: Validators,
): Promise<MineResult> {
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
  const current = (task: Task): Task => store.tasks.get(task.id) ?? task;
  await renewTasks(isNamed ? mined.tasks.map(current) : store.tasks.all(), judging, validators.parallel());
  const tasks = [
    ...mined.tasks.map(current),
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
