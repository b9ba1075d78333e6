import type { Changes, Matchup, Slip } from "../analysis/updates/changes.js";
import type { HistoryPoint } from "../analysis/updates/history.js";
import { counted, percent, points, usd } from "../domain/figures.js";
import { chance, listed, sentences } from "../domain/phrases.js";
import type { Notice } from "../formats/notice.js";
import type { Stop } from "../trials/scheduler.js";
import type { Report } from "./findings.js";
import { type Outline, sheet } from "./outline.js";
import { changeInWords } from "./sections/history.js";

export interface Update extends Changes {
  at: string;
  /** When the answer last moved. Null for the first update. */
  since: string | null;
  pick: string | null;
  previousPick: string | null;
  pickChanged: boolean;
  /** What is new about the pick and the agents, a sentence each. More tasks alone are not listed. */
  changes: string[];
  /** Mined, and bought, by this update. */
  newTasks: number;
  newTrials: number;
  /** US dollars, at known prices. */
  spent: number;
  stopped: Stop | null;
  /** The pick, its risk, and each agent's rate, cost and version. */
  now: HistoryPoint;
  before: HistoryPoint | null;
  /** What kept this update from being whole. */
  notices: Notice[];
  /** On the agents that are kept current, without their earlier releases. */
  report: Report;
}

type Facts = Omit<Update, "changes">;

export function changeSentences(update: Facts): string[] {
  const { pick, previousPick, pickChanged, now, before, matchups, slips } = update;
  const isHere = (name: string, fingerprint: string): boolean =>
    now.agents.some((agent) => agent.name === name || agent.fingerprint === fingerprint);
  return sentences(
    pickChanged && `The pick changed from ${previousPick} to ${pick}.`,
    ...now.agents.map(({ name, change }) => {
      const matchup = matchups.find(({ agent }) => agent === name);
      const news =
        change?.what === "added" ? `${name} is new.` : change && `${name} changed: ${changeInWords(change)}.`;
      return sentences(news, matchup && matchupInWords(matchup)).join(" ") || null;
    }),
    ...slips.map(slipInWords),
    ...(before?.agents ?? []).map(
      ({ name, fingerprint }) => !isHere(name, fingerprint) && `${name} is no longer compared.`,
    ),
  );
}

function matchupInWords({ agent, against, kind, tasks, scores, costs, verdict }: Matchup): string {
  const other = kind === "release" ? "before" : `for ${against}`;
  const price =
    costs.agent && costs.against ? `, at ${usd(costs.agent)} a task against ${usd(costs.against)}` : "";
  const ending = {
    better: "That is better, beyond chance.",
    worse: kind === "release" ? "That is a regression, beyond chance." : "That is worse, beyond chance.",
    "not separable": "These tasks cannot tell the two apart.",
  }[verdict];
  return `On the same ${counted(tasks, "task")} ${agent} solves ${percent(scores.agent, 0)}, against ${percent(scores.against, 0)} ${other}${price}. ${ending}`;
}

function slipInWords({ agent, newTasks, own, others }: Slip): string {
  const course = ({ before, now }: Slip["own"]): string => `from ${percent(before, 0)} to ${percent(now, 0)}`;
  return `${agent} fell ${course(own)} on the ${counted(newTasks, "new task")}, while the others went ${course(others)}. That is beyond chance, though its version is the same: its provider may have changed something, or this work suits it less.`;
}

/** What changed, for any medium. The report itself has an outline of its own. */
export function updateOutline(update: Update): Outline {
  const { since, changes, newTasks, newTrials, spent, now, before, notices } = update;
  const moved = (earlier: string | undefined, present: string): string =>
    earlier === undefined || earlier === present ? present : `${earlier} → ${present}`;
  const rows = now.agents.map((agent) => {
    const was = before?.agents.find(({ name }) => name === agent.name);
    return [
      agent.name,
      moved(was && (was.version ?? ""), agent.version ?? ""),
      moved(was && String(was.tasks), String(agent.tasks)),
      moved(was && percent(was.score, 0), percent(agent.score, 0)),
      agent.cost === null ? "" : moved(was && usd(was.cost), usd(agent.cost)),
    ];
  });
  const work =
    newTasks + newTrials === 0
      ? "No task was new, and nothing was spent."
      : `This update mined ${counted(newTasks, "task")}, and bought ${counted(newTrials, "trial")} for ${usd(spent)}.`;
  const haveTasksChanged = now.tasksAdded + now.tasksRemoved > 0;
  return {
    title: "",
    subtitle: since === null ? "First update" : `Since ${since.slice(0, 10)}`,
    headline: {
      title: titleOf(update),
      figures: [],
      badges: [],
      text: sentences(
        ...changes.slice(update.pickChanged ? 1 : 0),
        riskInWords(update),
        work,
        now.tasksRemoved > 0 &&
          `${counted(now.tasksRemoved, "task no longer counts", "tasks no longer count")}.`,
      ),
    },
    notices,
    sections: [
      {
        id: "standing",
        title: "Where they stand",
        tables: [
          {
            ...sheet(["agent", "version", "tasks", "pass rate", "cost a task"], rows, 2),
            ...(haveTasksChanged && {
              legend: "The tasks changed too, so a rate can move while its agent does not.",
            }),
          },
        ],
      },
    ],
  };
}

function titleOf({ since, pick, previousPick, pickChanged, regressed }: Update): string {
  if (pick === null) return "There is no pick yet";
  if (pickChanged) return `The pick changed from ${previousPick} to ${pick}`;
  const worse = regressed.length > 0 ? `, and ${listed(regressed)} got worse` : "";
  return `The pick is ${since === null || previousPick === null ? "" : "still "}${pick}${worse}`;
}

function riskInWords({ now, before, pickChanged }: Update): string | false {
  if (!now.risk) return false;
  const earlier = !pickChanged && before?.risk && chance(before.risk.chanceNearBest);
  const was = earlier && earlier !== chance(now.risk.chanceNearBest) ? ` (it was ${earlier})` : "";
  return `The chance that ${now.pick} is within 5 points of the best is ${chance(now.risk.chanceNearBest)}${was}, and the loss to expect is ${points(now.risk.expectedLoss)}.`;
}
