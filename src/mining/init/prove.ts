import type { Emit } from "../../domain/events.js";
import { blamesEnvironment, type Rejection } from "../../domain/rejection.js";
import type { Task } from "../../domain/task.js";
import type { Repository } from "../../git/repository.js";
import { errorLine } from "../diagnosis/causes.js";
import type { Candidate } from "../history/candidates.js";
import { type Executor, unreadable } from "../judge.js";
import { requestFrom, titleOf } from "../request/text.js";
import { openSearch } from "../search.js";
import type { MiningSettings } from "../settings.js";
import { rolesUnder } from "../split.js";

/** What came of trying settings on recent commits. Nothing of it is stored. */
export interface Proof {
  /** A commit whose tests failed without its fix and passed with it. */
  task: Task | undefined;
  /** The commits that were tried before it. */
  failures: (Rejection & { log: string })[];
  /** The commit that says most: the task's, or else the first that the environment lost. */
  candidate: Candidate | undefined;
}

export interface ProofPorts {
  repository: Repository;
  execute: Executor;
  emit: Emit;
}

/** Some commits are no tasks whatever the settings, so several are tried. The same fault twice is the settings'. */
const MOST_TRIED = 8;
const MOST_LOST = 2;

export async function prove(
  settings: MiningSettings,
  { repository, execute, emit }: ProofPorts,
): Promise<Proof> {
  const failures: Proof["failures"] = [];
  const [tried, lost]: [Candidate[], Candidate[]] = [[], []];
  for await (const candidate of (await openSearch({}, "tests", rolesUnder(settings), repository))()) {
    const { base, commit, commits } = candidate;
    if (await unreadable(candidate, repository)) continue;
    const title = titleOf(requestFrom([commits[0].message]) || commits[0].message);
    const change = { id: commit.slice(0, 10), base, commit, title, request: title, date: commits[0].date };
    emit({ type: "commit-started", commit, title });
    const verdict = await execute({ ...change, gradedBy: "tests", settings });
    if ("task" in verdict) {
      emit({ type: "commit-accepted", commit, title, failToPass: verdict.task.failToPass.length });
      return { task: verdict.task, failures, candidate };
    }
    emit({ type: "commit-rejected", commit, title, reason: verdict.reason });
    failures.push({
      ...verdict,
      base,
      commit,
      title,
      error: errorLine(verdict.reason, verdict.log),
      settings: "",
    });
    if (blamesEnvironment(verdict.reason) && lost.push(candidate) === MOST_LOST) break;
    if (tried.push(candidate) === MOST_TRIED) break;
  }
  return { task: undefined, failures, candidate: lost[0] ?? tried[0] };
}

/** The failure to mend first. */
export function mainFailure({ failures, candidate }: Proof): Proof["failures"][number] | undefined {
  return failures.find(({ commit }) => commit === candidate?.commit);
}
