import type { Sizing } from "../../analysis/sizing/sizing.js";
import { assumptionsOf, PURCHASE_NAMES, sizingSentences } from "../../analysis/wording/sizing.js";
import { counted, percent, points, usd } from "../../domain/figures.js";
import { sentences } from "../../domain/phrases.js";
import { blocks, conclusionText, legendText, remarkText, type Terminal, table } from "../terminal.js";

export function planText(plan: Sizing & { tasksAssumed: boolean }, terminal: Terminal): string {
  const figures = ["agents", "tasks", "attempts", "cost", "finds", `chance at ${points(plan.gap, 0)}`];
  const purchases = table(
    [{ title: "buy" }, ...figures.map((title) => ({ title, align: "right" as const }))],
    plan.purchases.map(({ kind, agents, tasks, attempts, cost, detectableGap, power }) => [
      PURCHASE_NAMES[kind],
      String(agents.length),
      String(tasks),
      String(attempts),
      usd(cost),
      detectableGap === null ? "nothing" : points(detectableGap, 0),
      percent(power, 0),
    ]),
    terminal,
  );
  const legend = "finds: the smallest gap in pass rate that would be established four times in five.";
  const assumptions = sentences(
    plan.tasksAssumed && `No task is mined yet, so this assumes ${counted(plan.tasks, "task")}.`,
    ...assumptionsOf(plan),
  );
  return blocks(
    conclusionText(sizingSentences(plan), terminal),
    `${purchases}\n${legendText([legend], terminal)}`,
    remarkText("Basis", assumptions, terminal),
  );
}
