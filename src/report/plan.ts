import type { PricedAgent, Sizing, WayToSpend } from "../analysis/sizing/sizing.js";
import { counted, percent, points, usd } from "../domain/figures.js";
import { listed, roughly, sentences } from "../domain/phrases.js";
import { limitFor, type Supply } from "../domain/task.js";
import { halving } from "./sections/answer.js";
import { blocks, conclusionText, legendText, plainTable, remarkText, type Terminal } from "./terminal.js";

export function planText(
  plan: Sizing & { tasksAssumed: boolean },
  terminal: Terminal,
  askedForGap = false,
): string {
  const figures = [
    "agents",
    "tasks",
    "attempts",
    "cost",
    "risk left",
    "finds",
    `chance at ${points(plan.gap, 0)}`,
  ];
  const purchases = plainTable(
    ["buy", ...figures],
    plan.purchases.map(({ kind, agents, tasks, attempts, cost, expectedLoss, detectableGap, power }) => [
      PURCHASE_NAMES[kind],
      String(agents.length),
      String(tasks),
      String(attempts),
      usd(cost),
      points(expectedLoss),
      detectableGap === null ? "nothing" : points(detectableGap, 0),
      percent(power, 0),
    ]),
    terminal,
  );
  const legend =
    "risk left: how far the pick would fall short of the best, on average. finds: the smallest gap in pass rate that would be established four times in five.";
  const assumptions = sentences(
    plan.tasksAssumed && `No task is mined yet, so this assumes ${counted(plan.tasks, "task")}.`,
    plan.supply &&
      `The history has ${counted(plan.supply.candidates, "candidate")}, of which ${plan.supply.untried} ${plan.supply.untried === 1 ? "is" : "are"} still to be tried.${plan.supply.untried > 0 ? " Not every candidate becomes a task." : ""}`,
    ...assumptionsOf(plan),
  );
  return blocks(
    conclusionText(sizingSentences(plan, askedForGap), terminal),
    `${purchases}\n${legendText([legend], terminal)}`,
    remarkText("Basis", assumptions, terminal),
  );
}

const PURCHASE_NAMES: Record<WayToSpend["kind"], string> = {
  "as-is": "one attempt",
  "more-attempts": "more attempts",
  "more-tasks": "more tasks",
  "fewer-agents": "fewer agents",
};

const COST_BASES: Record<PricedAgent["costBasis"], string> = {
  measured: "measured here",
  estimated: "estimated from its model's prices",
  assumed: "assumed",
};

/** The risk that the money removes, the better buy, and whether that settles the question. */
export function sizingSentences(sizing: Sizing, askedForGap = false): string[] {
  const { purchases, gap, settles, needed, budget } = sizing;
  const [asIs] = purchases;
  const best = purchases.find(({ kind }) => kind === sizing.best);
  if (!asIs || !best) return [];
  const aim = `a gap of ${points(gap, 0)}`;
  const price = budget === null ? "at twice that price" : `for ${usd(budget)}`;
  const need =
    askedForGap &&
    needed &&
    `about ${counted(roughly(needed.tasks), "task")} and ${usd(roughly(needed.cost))}`;
  return sentences(
    reachOf(asIs, sizing),
    riskOf(asIs, sizing),
    best !== asIs &&
      `The better buy ${price} is ${adviceFor(best, sizing)}, which would leave a risk of ${points(best.expectedLoss)} and find ${reach(best)}.${sizing.worthwhile ? "" : " For choosing an agent, that is not worth its price."}`,
    settles
      ? `That finds ${aim} with a chance of ${percent(best.power, 0)}, which is enough.`
      : `The question cannot be settled ${price}: ${aim} would be found with a chance of ${percent(best.power, 0)}.${need ? ` Making that 80% takes ${need}.` : ""}`,
    ...supplyLimit(sizing.supply, settles ? 0 : (needed?.tasks ?? Infinity)),
    !settles && "Differences in cost and time often show on far fewer tasks.",
  );
}

/** A sentence for advice that needs more tasks than the history can give. */
export function supplyLimit(supply: Supply | null | undefined, needed: number): string[] {
  if (!supply || needed <= supply.mostTasks) return [];
  const { candidates, mostTasks } = supply;
  return [
    `This history is too short to settle the question: it has ${counted(candidates, "change")} with both code and tests, which make at most ${counted(mostTasks, "task")}. \`mergerate mine --review-only\` adds tasks that people grade.`,
  ];
}

/** What was measured, and what had to be assumed. */
function assumptionsOf({ agents, noise }: Sizing): string[] {
  const source = (tasks: number): string => (tasks > 0 ? `from ${counted(tasks, "task")} here` : "assumed");
  return [
    `A trial costs: ${agents.map(({ name, cost, costBasis }) => `${name} ${usd(cost)} (${COST_BASES[costBasis]})`).join("; ")}.`,
    `Two agents of like skill disagree on ${percent(noise.discordance, 0)} of tasks (${source(noise.tasks)}), and ${percent(noise.luck, 0)} of that is luck that repeats average out (${source(noise.repeatedTasks)}).`,
  ];
}

function reachOf(asIs: WayToSpend, { tasks, budget, agents }: Sizing): string {
  if (asIs.tasks === 0)
    return `${usd(budget)} does not pay for one task for ${counted(agents.length, "agent")}.`;
  const some = asIs.tasks < tasks ? `${asIs.tasks} of the ${counted(tasks, "task")}` : counted(tasks, "task");
  return `One attempt by ${counted(agents.length, "agent")} at ${some} costs about ${usd(asIs.cost)}, and would reliably find ${reach(asIs)}.`;
}

function riskOf(asIs: WayToSpend, { expectedLoss, recommendation }: Sizing): string | false {
  const risk = "how far the pick falls short of the best on average";
  if (!recommendation)
    return (
      asIs.tasks > 0 &&
      `That cuts the risk, which is ${risk}, from ${points(expectedLoss)} to ${points(asIs.expectedLoss)}.`
    );
  const { more } = recommendation;
  const offer = more
    ? `${halving(recommendation)}${more.worthwhile ? "" : ", and are not worth that"}`
    : "Too little is left for more tasks to be worth their price";
  return `Those trials are stored, and leave a risk of ${points(expectedLoss)}, which is ${risk}. ${offer}.`;
}

function reach({ detectableGap }: WayToSpend): string {
  return detectableGap === null ? "no gap of any size" : `a gap of ${points(detectableGap, 0)} or more`;
}

function adviceFor({ kind, tasks, attempts, agents }: WayToSpend, { supply }: Sizing): string {
  const how = {
    "as-is": "",
    "more-attempts": `\`mergerate run --attempts ${attempts}\``,
    "more-tasks": `\`mergerate mine --limit ${limitFor(tasks, supply?.mostOfEach)}\``,
    "fewer-agents": `${listed(agents)} alone`,
  };
  return `${PURCHASE_NAMES[kind]} (${how[kind]})`;
}
