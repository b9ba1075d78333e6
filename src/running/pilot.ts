import { isControl } from "../domain/agent.js";
import { MergerateError } from "../domain/errors.js";
import { counted, usd } from "../domain/figures.js";
import { EMPTY_PATCH, type Trial } from "../domain/trial.js";
import { sizingSentences } from "../report/plan.js";
import { currentTrials } from "../results/store-results.js";
import { sum } from "../stats/summary.js";
import type { RunSession } from "./session.js";
import { sizeFor } from "./sizing.js";

interface Terms {
  tasks: number;
  budget: number | undefined;
}

/** Between the pilot and the rest: stops a broken set-up, and says what the budget buys at the cost now known. */
export function inspectPilot({ project, agents }: RunSession, pilot: string[], terms: Terms): void {
  const trials = currentTrials(project.store)
    .map(({ trial }) => trial)
    .filter(({ key }) => pilot.includes(key.task) && key.attempt === 1);
  const compared = agents.filter(({ harness }) => !isControl(harness));
  const tried = compared.map(({ name, fingerprint }) => ({
    name,
    own: trials.filter(({ agent }) => agent.fingerprint === fingerprint),
  }));
  const broken = tried.find(({ own }) => own.length > 0 && own.every(cameToNothing));
  if (broken) {
    throw new MergerateError(
      `The pilot found a broken set-up: ${JSON.stringify(broken.name)} gave no patch on ${counted(pilot.length, "task")}. ${broken.own[0]?.detail ?? ""}`.trim(),
      `Nothing more was spent. \`mergerate tasks show ${pilot[0]} --transcripts\` shows what it did. Mend the cause and run this again, or go on regardless with \`mergerate run\`.`,
    );
  }

  const costs = tried.flatMap(({ own }) => own.map(({ usage }) => usage.cost));
  const cost = costs.includes(null) ? null : sum(costs.map(Number));
  const price = cost === null ? "" : `, for ${usd(cost)}`;
  const names = compared.map(({ name }) => name);
  const sized = names.length > 1 ? sizingSentences(sizeFor(project, names, terms)) : [];
  const message = [
    `The pilot on ${counted(pilot.length, "task")} ran through${price}.`,
    ...restOf(pilot.length, cost, terms),
    ...sized,
  ].join(" ");
  project.emit({ type: "notice", level: "info", message });
}

/** The budget itself does the cutting, and so goes by every task's cost and not by the pilot's alone. */
function restOf(piloted: number, cost: number | null, { tasks, budget }: Terms): string[] {
  if (!cost) return [];
  const [left, perTask] = [tasks - piloted, cost / piloted];
  const affordable = Math.max(0, Math.floor(((budget ?? Infinity) - cost) / perTask));
  return [
    affordable >= left
      ? `At that price the other ${counted(left, "task")} will cost about ${usd(left * perTask)}.`
      : `At that price the budget pays for about ${affordable} of the other ${counted(left, "task")}, and the run stops there.`,
  ];
}

function cameToNothing({ patch, ending }: Trial): boolean {
  return patch === null || (ending === "crashed" && patch === EMPTY_PATCH);
}
