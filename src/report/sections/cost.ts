import type { Figures } from "../../analysis/findings.js";
import { counted, duration, percent, usd } from "../../domain/figures.js";
import { listed, sentences } from "../../domain/phrases.js";
import type { Findings } from "../findings.js";
import { type Section, sheet } from "../outline.js";
import { rangesOf } from "./conclusion.js";

export function costSection(findings: Findings): Section[] {
  const ranked = findings.systems.filter(({ ranks }) => ranks);
  const priced = ranked.flatMap(({ name, score, interval, cost, seconds }) => {
    if (!cost || !interval || score === null) return [];
    const onFrontier = findings.decision.frontier.includes(name);
    return [{ name, score, ...interval, cost: cost.perTask, seconds, onFrontier }];
  });
  if (priced.length < 2) return [];
  const unpriced = ranked.length - priced.length;
  const rows = priced.map(({ name, score, cost, seconds, onFrontier }) => [
    name,
    percent(score),
    usd(cost),
    seconds ? duration(seconds.perTask) : "",
    onFrontier ? "yes" : "no",
  ]);
  return [
    {
      id: "cost",
      title: "Cost against score",
      hint: "Up and to the left is better. The dashed line joins those that no other beats on both.",
      notes: sentences(
        ...frontier(findings),
        unpriced > 0 && `Left out, since their cost is unknown: ${counted(unpriced, findings.noun)}.`,
      ),
      chart: { kind: "cost", points: priced.map(({ seconds: _, ...point }) => point) },
      tables: [sheet(["Name", "Pass rate", "Cost a task", "Time a task", "On the frontier"], rows)],
      folded: true,
    },
  ];
}

function frontier({
  decision: { frontier: names, worthRanges, basis, valuation },
  systems,
}: Figures): string[] {
  const priced = systems.filter((system) => system.cost !== null);
  if (priced.length < 2) return [];
  const steps = names.map((name) => {
    const system = priced.find((one) => one.name === name);
    return `${name} (${percent(system?.score ?? null)}, ${usd(system?.cost?.perTask ?? null)})`;
  });
  const inConclusion = basis === "value" && valuation === null;
  return sentences(
    priced.length > 2 &&
      steps.length > 0 &&
      `On the frontier, where none is both cheaper and better: ${listed(steps, 4)}.`,
    !inConclusion &&
      worthRanges.length > 1 &&
      `By the worth of a solved task, the best value at a known cost is ${rangesOf(worthRanges)}.`,
  );
}
