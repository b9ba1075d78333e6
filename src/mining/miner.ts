import type { Emit } from "../domain/events.js";
import { blamesEnvironment, type Rejection } from "../domain/rejection.js";
import type { Task } from "../domain/task.js";
import { type Candidate, partsOf } from "./history/candidates.js";

export type Finding = { task: Task } | { rejection: Rejection };

export interface MinerOptions {
  /** Gives a candidate's verdict, from the store or by validating it. */
  judge(candidate: Candidate): Promise<Finding>;
  /** How many tasks are wanted. */
  limit: number;
  /** Which tasks count towards the limit. The default is all. */
  counts?: ((task: Task) => boolean) | undefined;
  parallel(): number;
  /** Stop after this many candidates in a row are lost to the environment, as old history tends to be. */
  patience: number;
  emit: Emit;
}

export interface Mined {
  /** In the order of the candidates. */
  findings: Finding[];
  /** Why candidates were left untried, if any were. */
  stoppedBy: "limit" | "environment" | undefined;
}

/** Never starts more candidates than tasks are still wanted, so the result is the same however they interleave. */
export async function mineCandidates(
  candidates: AsyncIterable<Candidate>,
  options: MinerOptions,
): Promise<Mined> {
  const { limit, counts = () => true, parallel, patience, emit } = options;
  const results: Finding[][] = [];
  const running = new Set<Promise<void>>();
  const faults: unknown[] = [];
  const tasks = new Set<string>();
  let lostInARow = 0;

  const count = (): void =>
    emit({
      type: "progress",
      label: "Tasks found",
      done: tasks.size,
      ...(limit < Infinity && { total: limit }),
    });
  const judge = async (candidate: Candidate): Promise<Finding[]> => {
    const finding = await options.judge(candidate);
    if ("task" in finding) {
      if (counts(finding.task)) tasks.add(finding.task.id);
      lostInARow = 0;
    } else if (blamesEnvironment(finding.rejection.reason)) lostInARow++;
    const parts: Finding[] = [];
    for (const part of partsToTry(candidate, finding))
      if (tasks.size + running.size <= limit) parts.push(...(await judge(part)));
    return parts.length > 0 && "rejection" in finding ? parts : [finding, ...parts];
  };
  const start = (candidate: Candidate): void => {
    const place = results.push([]) - 1;
    const job = judge(candidate)
      .then(
        (findings) => {
          results[place] = findings;
          count();
        },
        (error: unknown) => void faults.push(error),
      )
      .finally(() => running.delete(job));
    running.add(job);
  };

  let stoppedBy: Mined["stoppedBy"];
  count();
  try {
    for await (const candidate of candidates) {
      while (running.size > 0 && (running.size >= parallel() || tasks.size + running.size >= limit))
        await Promise.race(running);
      if (lostInARow >= patience) stoppedBy = "environment";
      if (tasks.size >= limit) stoppedBy = "limit";
      if (stoppedBy || faults.length > 0) break;
      start(candidate);
    }
  } finally {
    await Promise.all(running);
  }
  if (faults.length > 0) throw faults[0];
  return { findings: results.flat(), stoppedBy };
}

/** A pull request is taken apart only where it is too large, or where a piece of it is a task already. */
function partsToTry(candidate: Candidate, finding: Finding): Candidate[] {
  if ("rejection" in finding)
    return candidate.commits.length > 1 || finding.rejection.reason === "too-large" ? partsOf(candidate) : [];
  const parts = partsOf(candidate);
  const others = parts.filter(
    ({ base, commit }) => base !== finding.task.base || commit !== finding.task.commit,
  );
  return others.length < parts.length ? others : [];
}
