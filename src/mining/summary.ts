import type { Flag } from "../domain/fairness.js";
import { groupBy } from "../domain/group-by.js";
import {
  blamesEnvironment,
  isUntested,
  maySettingsMend,
  type Reason,
  type Rejection,
  rejectionId,
} from "../domain/rejection.js";
import type { Task } from "../domain/task.js";
import { taskFlags } from "../fairness/flags.js";
import { type Logs, rejectionLog } from "../store/logs.js";
import type { Store } from "../store/store.js";
import { type Diagnosis, diagnose } from "./diagnosis/diagnosis.js";
import type { MinedHistory } from "./mine-history.js";
import { type Mix, mixOf, traitsOf } from "./mix.js";

const INIT = "`mergerate init` shows what was detected, and can have a model find the settings.";

/** A task without its recipe and its long list of tests that must keep passing. */
export interface TaskSummary
  extends Omit<Task, "recipe" | "passToPass" | "generated" | "validatedOn" | "minedWith"> {
  /** Its name, in a folder that lists several. */
  repository?: string | undefined;
  passToPassCount: number;
  /** What makes it unfair, each with its mend. */
  flags: Flag[];
}

export interface RejectedCommit extends Omit<Rejection, "settings"> {
  /** Its name, in a folder that lists several. */
  repository?: string | undefined;
  /** The file that holds the output of its install or tests. */
  log: string | undefined;
}

export interface MineResult {
  tasks: TaskSummary[];
  rejected: RejectedCommit[];
  /** How many commits each reason rejected, commonest first. */
  reasons: Partial<Record<Reason, number>>;
  /** How many verdicts were new. The rest came from the store. */
  validated: number;
  stoppedBy: MinedHistory["stoppedBy"];
  /** How many tasks the whole history can give. It is not counted for named commits. */
  supply: MinedHistory["supply"];
  diagnosis: (Omit<Diagnosis, "example"> & { example: RejectedCommit }) | undefined;
  /** Under a limit, the tasks' mix beside that of all the history's candidates. */
  mix: { candidates: number; history: Mix; tasks: Mix } | undefined;
  /** In a folder that lists repositories, each one's part. Diagnoses and mixes are then there alone. */
  repositories?: MinedRepository[];
}

export interface MinedRepository extends Partial<Omit<MineResult, "tasks" | "rejected" | "repositories">> {
  name: string;
  path: string;
  tasks: number;
  rejected: number;
  /** Why it could not be mined. */
  problem: string | null;
}

/** Whether there is no task, and every commit that could have given one was lost to the environment. */
export function lostEverything({ tasks, rejected }: MineResult): boolean {
  const tested = rejected.filter(({ reason }) => !isUntested(reason));
  return tasks.length === 0 && tested.length > 0 && tested.every(({ reason }) => blamesEnvironment(reason));
}

export function summaryOf(task: Task, store: Store): TaskSummary {
  const {
    recipe: _recipe,
    validatedOn: _validatedOn,
    minedWith: _minedWith,
    generated: _generated,
    passToPass,
    ...rest
  } = task;
  return { ...rest, passToPassCount: passToPass.length, flags: taskFlags(task, store) };
}

export function rejectedCommit({ settings: _settings, ...rejection }: Rejection, logs: Logs): RejectedCommit {
  const name = rejectionLog(rejectionId(rejection));
  return { ...rejection, log: logs.has(name) ? logs.path(name) : undefined };
}

export function summarise(
  { tasks, rejections, stoppedBy, history, supply }: MinedHistory,
  validated: number,
  store: Store,
): MineResult {
  const { logs } = store;
  const counts = [...groupBy(rejections, ({ reason }) => reason)].map(
    ([reason, alike]) => [reason, alike.length] as const,
  );
  const diagnosis = diagnose(
    tasks.length,
    rejections,
    (one) => logs.read(rejectionLog(rejectionId(one))) ?? "",
  );
  return {
    tasks: tasks.map((task) => summaryOf(task, store)),
    rejected: rejections.map((rejection) => rejectedCommit(rejection, logs)),
    reasons: Object.fromEntries(counts.sort((a, b) => b[1] - a[1])),
    validated,
    stoppedBy,
    supply,
    diagnosis: diagnosis && {
      ...diagnosis,
      advice: maySettingsMend(diagnosis.reason) ? `${diagnosis.advice} ${INIT}` : diagnosis.advice,
      example: rejectedCommit(diagnosis.example, logs),
    },
    mix: history && {
      candidates: history.candidates,
      history: history.mix,
      tasks: mixOf(tasks.map(traitsOf)),
    },
  };
}
