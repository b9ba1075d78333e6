import type { AgentStanding, UpdateRecord } from "../../domain/update.js";

/** One update, with all that keeps its figures from being read against those of the one before. */
export interface HistoryPoint extends Omit<UpdateRecord, "tasks" | "agents"> {
  tasks: number;
  /** Both are 0 for the first. */
  tasksAdded: number;
  tasksRemoved: number;
  /** `change` says what is new about an agent, and is null where it is as it was. */
  agents: (Omit<AgentStanding, "replaces"> & { change: AgentChange | null })[];
}

export interface AgentChange {
  what: "added" | "version" | "model" | "settings";
  from: string | null;
  to: string | null;
}

/** Oldest first. */
export function historyOf(records: UpdateRecord[]): HistoryPoint[] {
  return records.map((record, place) => pointOf(record, records[place - 1] ?? record));
}

export function pointOf(record: UpdateRecord, before: UpdateRecord): HistoryPoint {
  const had = new Set(before.tasks);
  const kept = record.tasks.filter((id) => had.has(id)).length;
  return {
    ...record,
    tasks: record.tasks.length,
    tasksAdded: record.tasks.length - kept,
    tasksRemoved: had.size - kept,
    agents: record.agents.map(({ replaces: _, ...agent }) => ({ ...agent, change: changeOf(agent, before) })),
  };
}

function changeOf(agent: AgentStanding, { agents }: UpdateRecord): AgentChange | null {
  if (agents.some(({ fingerprint }) => fingerprint === agent.fingerprint)) return null;
  const earlier = agents.find(({ name }) => name === agent.name);
  if (!earlier) return { what: "added", from: null, to: null };
  const what = (["model", "version"] as const).find((part) => earlier[part] !== agent[part]);
  return what ? { what, from: earlier[what], to: agent[what] } : { what: "settings", from: null, to: null };
}
