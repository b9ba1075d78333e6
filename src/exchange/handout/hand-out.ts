import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { realpath, rename, writeFile } from "node:fs/promises";
import { basename, dirname, join, relative, sep } from "node:path";
import { isControl } from "../../domain/agent.js";
import { digest } from "../../domain/digest.js";
import { InputError } from "../../domain/errors.js";
import { HANDOUT_FILES, type Handout } from "../../domain/handout.js";
import type { Request } from "../../domain/request.js";
import type { Task } from "../../domain/task.js";
import { trialId, trialKey } from "../../domain/trial.js";
import { makeFolder } from "../../files/make-folder.js";
import { removeTree } from "../../files/remove.js";
import type { Repository } from "../../git/repository.js";
import { type Member, memberOf, membersOf, type Project } from "../../project/project.js";
import type { ChosenTask } from "../../trials/planned.js";
import { installingOf } from "./installing.js";
import { writeWorkspace } from "./write-workspace.js";

export interface HandedOutTask {
  id: string;
  /** The folder for the agent to work in. */
  workspace: string;
  /** The file that holds the request. */
  request: string;
  /** Commands that install its dependencies, to be run in the workspace. */
  install: string[];
  /** The servers that its tests need. */
  services: string[];
}

export interface HandedOut {
  agent: string;
  folder: string;
  /** Empty once every task has been collected. */
  tasks: HandedOutTask[];
  /** Those that wait until these have been collected. */
  waiting: number;
}

export interface HandoutTerms {
  agent: string;
  folder: string;
  attempt: number;
}

interface Job extends Omit<Handout, "id"> {
  task: Task;
  request: Request;
}

const HARNESS = "handout";

/** Writes the oldest tasks that the agent has not tried. A workspace that is out already is left as it is. */
export async function handOut(
  project: Project,
  chosen: ChosenTask[],
  terms: HandoutTerms,
): Promise<HandedOut> {
  const { store } = project;
  const { folder, attempt } = terms;
  const agent = agentNamed(terms.agent.trim());
  for (const { repository } of membersOf(project)) await refuseNearRepository(folder, repository);
  const untried = chosen
    .flatMap(({ task, requests }) =>
      requests.map((request): Job => {
        return {
          task,
          request,
          agent,
          variant: request.variant,
          key: trialKey({ task, request, agent, attempt }),
        };
      }),
    )
    .filter(({ key }) => !store.trials.get(trialId(key)));
  const jobs = await oldest(untried, project);
  const present = store.handouts.all().filter(({ id }) => existsSync(join(folder, id)));
  const tasks: HandedOutTask[] = [];
  for (const job of jobs) {
    const member = memberOf(project, job.task.id);
    const own = present.find(({ key }) => trialId(key) === trialId(job.key));
    await refuseAnswersNearby(
      job.task,
      present.filter((other) => other !== own),
      folder,
      project,
    );
    const place = join(folder, own?.id ?? (await write(job, folder, member)));
    tasks.push({
      id: job.task.id,
      workspace: join(place, HANDOUT_FILES.workspace),
      request: join(place, HANDOUT_FILES.request),
      install: installingOf(job.task.recipe, await member.repository.snapshot(job.task.base)).commands,
      services: Object.keys(job.task.recipe.services ?? {}),
    });
  }
  return { agent: agent.name, folder, tasks, waiting: untried.length - jobs.length };
}

function agentNamed(name: string): Handout["agent"] {
  if (name !== "" && !isControl(name))
    return { name, harness: HARNESS, fingerprint: digest([HARNESS, name]) };
  throw new InputError(
    `${JSON.stringify(name)} cannot be the name of your agent.`,
    "Give --agent the name that reports should show, such as cursor.",
  );
}

/** A later task's base holds earlier tasks' fixes, so only tasks that start from the same commit go out together. */
async function oldest(jobs: Job[], project: Project): Promise<Job[]> {
  const byDate = jobs.toSorted((a, b) => Date.parse(a.task.date) - Date.parse(b.task.date));
  // Dates can be equal, or out of order after a rebase.
  for (const { task } of byDate) {
    const history = await historyOf(task, project);
    if (jobs.some((other) => holdsFix(history, other.task))) continue;
    return byDate.filter((job) => job.task.base === task.base);
  }
  return byDate.slice(0, 1);
}

async function historyOf({ id, base }: Task, project: Project): Promise<Set<string>> {
  const { repository } = memberOf(project, id);
  return new Set((await repository.git(["rev-list", base])).toString().split("\n"));
}

/** An open ticket has no fix. */
function holdsFix(history: Set<string>, { base, commit }: Task): boolean {
  return base !== commit && history.has(commit);
}

async function refuseNearRepository(folder: string, repository: Repository): Promise<void> {
  const real = await realPathOf(folder);
  const holds = (outer: string, inner: string): boolean => relative(outer, inner).split(sep)[0] !== "..";
  for (const path of [repository.root, repository.common, ...repository.checkouts]) {
    const checkout = await realPathOf(path);
    if (!holds(checkout, real) && !holds(real, checkout)) continue;
    throw new InputError(
      `${JSON.stringify(folder)} ${holds(checkout, real) ? "is inside" : "holds"} the repository, where an agent would find the answers.`,
      "Give --out a new folder outside the repository.",
    );
  }
}

/** Of a path whose last parts may not exist yet. */
async function realPathOf(path: string): Promise<string> {
  return existsSync(path) ? realpath(path) : join(await realPathOf(dirname(path)), basename(path));
}

async function refuseAnswersNearby(
  task: Task,
  neighbours: Handout[],
  folder: string,
  project: Project,
): Promise<void> {
  const { store } = project;
  const others = neighbours.flatMap(({ id, key }) => {
    const other = store.tasks.get(key.task);
    const place = JSON.stringify(join(folder, id));
    return other ? { other, place, isCollected: store.trials.get(trialId(key)) !== undefined } : [];
  });
  const history = await historyOf(task, project);
  for (const { other, place, isCollected } of others) {
    // A base that lies in this task's own history came before its fix.
    const isEarlier = history.has(other.base);
    if (other.id === task.id || (!isEarlier && holdsFix(await historyOf(other, project), task)))
      throw new InputError(
        `${place} may hold an answer to task ${task.id}, and the agent could read it.`,
        "Collect that workspace and delete it, or give --out another folder. Each agent and attempt needs its own.",
      );
    if (!isCollected && holdsFix(history, other))
      throw new InputError(
        `The workspace of task ${task.id} would hold the answer to ${place}, which has not been collected.`,
        "Collect that workspace first, or delete it.",
      );
  }
}

/** Returns the name of the new folder, which appears whole or not at all. */
async function write({ task, request, ...job }: Job, folder: string, project: Member): Promise<string> {
  const id = `task-${randomBytes(4).toString("hex")}`;
  const unfinished = join(folder, `.${id}`);
  await makeFolder(unfinished);
  try {
    const cleaned = await writeWorkspace(task, join(unfinished, HANDOUT_FILES.workspace), project);
    await writeFile(join(unfinished, HANDOUT_FILES.request), `${request.text}\n`);
    project.store.handouts.put({ ...job, id, cleaned });
    await rename(unfinished, join(folder, id));
  } finally {
    await removeTree(unfinished);
  }
  return id;
}
