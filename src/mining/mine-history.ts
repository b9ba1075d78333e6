import type { Rejection } from "../domain/rejection.js";
import type { Supply, Task } from "../domain/task.js";
import { Judge, type JudgeOptions } from "./judge.js";
import { type Mined, type MinerOptions, mineCandidates } from "./miner.js";
import { inProportion, type Survey, survey } from "./mix.js";
import { type Bounds, openSearch, type SearchOptions } from "./search.js";
import { rolesIn } from "./split.js";

export interface MinedHistory extends Pick<Mined, "stoppedBy"> {
  tasks: Task[];
  rejections: Rejection[];
  /** Present where the limit left a choice, which then followed this mix. */
  history: Survey | undefined;
  supply?: Supply | undefined;
}

/** Fewer tasks than this cannot mirror a history, so they are simply the newest. */
const SMALLEST_MIX = 10;
const PATIENCE = 25;

export async function mineHistory(
  options: SearchOptions & Bounds & Pick<MinerOptions, "limit" | "counts" | "parallel">,
  judging: JudgeOptions,
): Promise<MinedHistory> {
  const { repository, settings, gradedBy, emit } = judging;
  const { limit, counts, parallel, revisions = [], since } = options;
  const head = await repository.snapshot("HEAD");
  // What ships today stands in for each commit's own tree, which only validation reads.
  const roleOf = await rolesIn({ before: head, after: head, paths: [...head.files.keys()] }, settings);
  const ends = repository.shallow;
  const candidates = await openSearch(options, gradedBy, roleOf, repository);
  const mayChoose = revisions.length === 0 && limit >= SMALLEST_MIX && limit < Infinity;
  if (mayChoose) emit({ type: "stage", message: "Reading the history" });
  const surveyed = mayChoose ? await survey(candidates(), head, repository) : undefined;
  const history = surveyed && surveyed.candidates > limit ? surveyed : undefined;
  const judge = new Judge(judging);
  const { findings, stoppedBy } = await mineCandidates(
    history ? inProportion(candidates(), history.mix, limit, head, repository) : candidates(),
    {
      judge: (candidate) => judge.judge(candidate),
      patience: revisions.length > 0 || since !== undefined ? Infinity : PATIENCE,
      limit,
      counts,
      parallel,
      emit,
    },
  );
  for (const commit of repository.shallow.filter((end) => !ends.includes(end))) {
    const message = `Git lacks the parent of ${commit.slice(0, 10)}, so the commits before it were not mined. \`git fsck\` lists what is missing.`;
    emit({ type: "notice", level: "warning", message });
  }
  const tasks = findings.flatMap((finding) => ("task" in finding ? [finding.task] : []));
  const rejections = findings.flatMap((finding) => ("rejection" in finding ? [finding.rejection] : []));
  return {
    tasks: [...new Map(tasks.map((task) => [task.id, task])).values()],
    rejections,
    stoppedBy,
    history,
  };
}
