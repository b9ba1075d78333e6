import { type Changes, changesSince } from "../../analysis/updates/changes.js";
import { historyOf, pointOf } from "../../analysis/updates/history.js";
import { digest } from "../../domain/digest.js";
import type { UpdateRecord } from "../../domain/update.js";
import type { Update } from "../../report/update.js";
import type { Standing } from "./standing.js";

type Course = Omit<Update, "changes" | "newTasks" | "newTrials" | "spent" | "stopped" | "notices"> & {
  /** The record to keep. There is none where every figure is as it was. */
  moved: UpdateRecord | undefined;
};

const NO_CHANGES: Changes = { matchups: [], slips: [], regressed: [] };

/** Sets today's answer against those of the earlier updates. */
export function courseOf(records: UpdateRecord[], { record, report, byFingerprint }: Standing): Course {
  const last = records.at(-1);
  const found = last ? changesSince(last, record.agents, byFingerprint) : NO_CHANGES;
  const now = withVerdicts(record, found);
  const moved = last && digest(figuresIn(last)) === digest(figuresIn(now)) ? undefined : now;
  const previousPick = records.findLast(({ pick }) => pick !== null)?.pick ?? null;
  const { at, pick } = now;
  return {
    at,
    since: last?.at ?? null,
    pick,
    previousPick,
    pickChanged:
      pick !== null &&
      previousPick !== null &&
      pick !== previousPick &&
      !isSameAgent(previousPick, now, last),
    ...found,
    now: pointOf(now, last ?? now),
    before: last ? pointOf(last, records.at(-2) ?? last) : null,
    report: { ...report, history: historyOf(moved ? [...records, moved] : records) },
    moved,
  };
}

/** A release that has been told from the one before is not tested against it again. */
function withVerdicts(record: UpdateRecord, { matchups, regressed }: Changes): UpdateRecord {
  const told = matchups.filter(({ verdict }) => verdict !== "not separable").map(({ agent }) => agent);
  const agents = record.agents.map((one) =>
    told.includes(one.name) ? { ...one, replaces: undefined } : one,
  );
  return { ...record, agents, regressed };
}

function figuresIn({ pick, risk, agents, tasks }: UpdateRecord): unknown {
  const each = agents.map(({ name, fingerprint, score, cost, tasks }) => [
    name,
    fingerprint,
    score,
    cost,
    tasks,
  ]);
  return [pick, risk?.chanceNearBest.toFixed(2), each.sort(), tasks];
}

/** An agent that was only renamed is no new pick. */
function isSameAgent(
  previousPick: string | null,
  now: UpdateRecord,
  last: UpdateRecord | undefined,
): boolean {
  const earlier = last?.agents.find(({ name }) => name === previousPick);
  return now.agents.some(
    ({ name, fingerprint }) => name === now.pick && fingerprint === earlier?.fingerprint,
  );
}
