import type { AblationFindings, PartEffect, PartFindings, Use } from "../analysis/ablation.js";
import { describePart } from "../domain/agent-setup.js";
import { counted, percent, usd } from "../domain/figures.js";
import { gapRange, listed, pValue, sentences, signedPoints } from "../domain/phrases.js";
import type { RunResult } from "../trials/summary.js";
import { sheet } from "./outline.js";
import { sheetText } from "./render/text.js";
import { runSentences } from "./run.js";
import { blocks, conclusionText, legendText, type Terminal } from "./terminal.js";

export interface Ablation extends AblationFindings, RunResult {
  agent: string;
}

const LEGEND =
  "A gap is the pass rate with the part less that without it, in points, on the same tasks. Ranges are 95%. Verdicts allow for the number of parts. Two parts that do the same job can each look useless.";

export function ablationText(ablation: Ablation, terminal: Terminal): string {
  const { parts, uses } = ablation;
  const drawn = (titles: string[], rows: string[][], words: number): string =>
    sheetText(sheet(titles, rows, words), terminal);
  return blocks(
    conclusionText([headline(ablation), ...parts.flatMap((part) => pointsOn(part, uses))], terminal),
    drawn(
      ["Part", "Verdict", "Tasks", "With", "Without", "Gap", "Range", "Cost with", "Cost without"],
      parts.map(partRow),
      2,
    ),
    legendText([LEGEND], terminal),
    drawn(["Skill or tool", "Trials that used it", "Calls"], uses.map(useRow), 1),
    runSentences(ablation, terminal),
  );
}

function headline({ agent, parts }: Ablation): string {
  const named = (verdict: PartFindings["verdict"]): string =>
    listed(parts.filter((part) => part.verdict === verdict).map(({ part }) => describePart(part)));
  const [helping, hurting] = [named("helps"), named("hurts")];
  if (!helping && !hurting) return `No part of ${agent}'s set-up is shown to change its pass rate.`;
  return sentences(helping !== "" && `Keep ${helping}.`, hurting !== "" && `Take away ${hurting}.`).join(" ");
}

/** A part with nothing established is left to the table. */
function pointsOn({ part, verdict, passRate, cost }: PartFindings, uses: Use[]): string[] {
  const name = describePart(part);
  const trials = counted(uses.find((use) => use.name === part)?.trials ?? 0, "trial");
  const said = sentences(
    !passRate && `No task was scored both with and without ${name}.`,
    passRate?.established &&
      `With ${name} the agent solves ${percent(passRate.with, 0)}, and without it ${percent(passRate.without, 0)} (${pValue(passRate.p)}).`,
    verdict === "unused" && `The agent never used ${name} in ${trials}, so on tasks like these it can go.`,
    cost?.established && `A trial costs ${costGap(cost)} with ${name}.`,
  );
  return said.length > 0 ? [said.join(" ")] : [];
}

function costGap({ difference, p }: PartEffect): string {
  return `${usd(Math.abs(difference))} ${difference > 0 ? "more" : "less"} (${pValue(p)})`;
}

function partRow({ part, verdict, tasks, passRate, cost }: PartFindings): string[] {
  return [
    part,
    verdict,
    String(tasks),
    percent(passRate?.with ?? null, 0),
    percent(passRate?.without ?? null, 0),
    passRate ? signedPoints(passRate.difference) : "",
    passRate?.interval ? gapRange(passRate.interval) : "",
    usd(cost?.with ?? null),
    usd(cost?.without ?? null),
  ];
}

function useRow({ name, usedIn, trials, calls }: Use): string[] {
  return [name, `${usedIn} of ${trials}`, String(calls)];
}
