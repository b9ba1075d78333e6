import type { AgentChange, HistoryPoint } from "../../analysis/updates/history.js";
import { counted, percent } from "../../domain/figures.js";
import { sentences } from "../../domain/phrases.js";
import type { AnyFindings } from "../findings.js";
import { rateWhisker, type Section, sheet } from "../outline.js";

const MOST_UPDATES = 12;
const MOST_AGENTS = 4;
const CAUTION =
  "Each rate is on the tasks of its day. Where the tasks changed, a lower rate may only mean harder tasks, so set an agent against the others in the same update.";

export function historySection({ history = [] }: AnyFindings): Section[] {
  if (history.length < 2) return [];
  const newestFirst = history.toReversed();
  const names = [...new Set(newestFirst.flatMap(({ agents }) => agents.map(({ name }) => name)))];
  const agents = names.slice(0, MOST_AGENTS);
  const days = history.map(({ at }) => at.slice(0, 10));
  const dateOf = ({ at }: HistoryPoint): string =>
    new Set(days).size === days.length ? at.slice(0, 10) : at.slice(0, 19).replace("T", " ");
  const rows = newestFirst.map((point) => [
    dateOf(point),
    point.pick ?? "none",
    marksOf(point).join("; "),
    String(point.tasks),
    ...agents.map((agent) => {
      const score = point.agents.find(({ name }) => name === agent)?.score ?? null;
      return score === null ? "" : percent(score, 0);
    }),
  ]);
  const panels = agents.map((agent) => ({
    title: agent,
    rows: history.slice(-MOST_UPDATES).flatMap((point) => {
      const own = point.agents.find(({ name }) => name === agent);
      const marks = sentences(own?.change ? "◆" : false, point.tasksAdded + point.tasksRemoved > 0 && "±");
      return own ? rateWhisker([dateOf(point), ...marks].join(" "), own.score, own.interval) : [];
    }),
  }));
  return [
    {
      id: "history",
      title: "From update to update",
      hint: "◆ marks a new version, model or setting of that agent, and ± a change in the tasks.",
      chart: { kind: "intervals", unit: "rate", panels },
      tables: [
        {
          ...sheet(["update", "pick", "what changed", "tasks", ...agents], rows, 3),
          legend: CAUTION,
          mostRows: MOST_UPDATES,
        },
      ],
    },
  ];
}

function marksOf({ tasksAdded, tasksRemoved, agents, regressed }: HistoryPoint): string[] {
  return sentences(
    tasksAdded > 0 && `${counted(tasksAdded, "task")} added`,
    tasksRemoved > 0 && `${counted(tasksRemoved, "task")} removed`,
    ...agents.map(({ name, change }) => change !== null && `${name}: ${changeInWords(change)}`),
    ...regressed.map((name) => `${name} got worse`),
  );
}

export function changeInWords({ what, from, to }: AgentChange): string {
  if (what === "added") return "new";
  return what === "settings" ? "other settings" : `${what} ${from ?? "none"} → ${to ?? "none"}`;
}
