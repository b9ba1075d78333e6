import type { Corrected } from "../../analysis/comparison/family.js";
import { best } from "../../analysis/order.js";
import type { Contrast, RelativeChange } from "../../analysis/variants/contrast.js";
import type { TaskGroup } from "../../analysis/variants/selection.js";
import type { Drop, VariantFindings } from "../../analysis/variants/variants.js";
import { counted, percent, points } from "../../domain/figures.js";
import { gapRange, listed, pValue, rateRange, sentences, signedPoints } from "../../domain/phrases.js";
import { ORIGINAL } from "../../domain/request.js";
import type { AnyFindings } from "../findings.js";
import type { Section, Sheet } from "../outline.js";
import { alignedColumns } from "../terminal.js";

const MOST_SHIFTS = 3;

export function variantsSection({ variants: findings }: Partial<AnyFindings>): Section[] {
  if (!findings) return [];
  const panels = findings.variants
    .map(({ name }) => ({
      title: name,
      rows: findings.drops
        .filter(({ variant, type }) => variant === name && type === "all")
        .map(({ agent, drop, interval, established }) => ({
          name: agent,
          value: drop,
          ...interval,
          label: `${signedPoints(drop)}, ${established ? "" : "not "}established`,
          muted: !established,
        })),
    }))
    .filter(({ rows }) => rows.length > 0);
  return [
    {
      id: "variants",
      title: "Request variants",
      text: headline(findings),
      ...(panels.length > 0 && {
        hint: "Points of pass rate lost against the original request. Right of the line is a loss.",
        chart: { kind: "intervals", unit: "gap", panels },
      }),
      tables: [dropsTable(findings.drops), ablationsTable(findings)],
      notes: [...rankSentences(findings), ...remedySentences(findings), ...selectionSentences(findings)],
    },
  ];
}

function headline(findings: VariantFindings): string[] {
  const { drops, variants } = findings;
  const overall = drops.filter(({ type }) => type === "all");
  const shown = overall.filter(({ established }) => established);
  const largest = best(shown.length > 0 ? shown : overall, ({ drop }) => Math.abs(drop));
  const silent = variants.filter(({ name }) => !overall.some(({ variant }) => variant === name));
  const alike = silent.filter(
    ({ sameAsOriginal, selection }) => sameAsOriginal > 0 && sameAsOriginal === selection.kept.tasks,
  );
  const unpaired = silent.filter((variant) => !alike.includes(variant));
  const names = (some: typeof variants): string => listed(some.map(({ name }) => name));
  const change = largest && `${movement(largest)} with ${largest.variant}`;
  const narrower = shown.length === 0 && narrowerFinding(findings);
  return sentences(
    shown.length > 0 && `The wording matters: ${change}.`,
    narrower && `No agent's change from ${ORIGINAL} over all tasks is established, but this is: ${narrower}.`,
    shown.length === 0 &&
      !narrower &&
      largest &&
      `No change with the wording is established${largest.drop === 0 ? "" : `, though ${change}`}. The intervals show how large one could be.`,
    alike.length > 0 && `The original reads the same as ${names(alike)} on every task.`,
    unpaired.length > 0 &&
      `No agent has been scored on both ${ORIGINAL} and ${names(unpaired)}, so no drop can be measured there.`,
  );
}

function movement({ agent, drop }: Pick<Drop, "agent" | "drop">): string {
  return `${agent} ${drop >= 0 ? "loses" : "gains"} ${points(Math.abs(drop))}`;
}

/** Something established of one type of task, one field or one pair of agents. */
function narrowerFinding({ drops, ablations, shifts }: VariantFindings): string | undefined {
  const drop = drops.find(({ established }) => established);
  if (drop) return `on ${drop.type}s, ${movement(drop)} with ${drop.variant}`;
  const ablation = ablations.find(({ established }) => established);
  if (ablation) return `${movement(ablation)} from ${ablation.baseline} to ${ablation.variant}`;
  const shift = shifts.find(({ established }) => established);
  return shift && `${shift.variant} shifts the gap from ${shift.a} to ${shift.b}`;
}

function contrastCells({
  tasks,
  before,
  after,
  drop,
  interval,
  established,
}: Contrast & Corrected): string[] {
  return [
    String(tasks),
    percent(before, 0),
    percent(after, 0),
    `${signedPoints(drop)}${established ? "*" : " "}`,
    gapRange(interval),
  ];
}

function dropsTable(drops: Drop[]): Sheet {
  const relative = (figure: RelativeChange | null): string =>
    figure ? `${signedPoints(figure.change)}%` : "-";
  const measures = (["cost", "steps"] as const).filter((measure) => drops.some((drop) => drop[measure]));
  const rows = drops
    .filter(({ type }) => type === "all")
    .flatMap((whole) => {
      const parts = drops.filter(
        ({ variant, agent, type }) => variant === whole.variant && agent === whole.agent && type !== "all",
      );
      return [whole, ...(parts.length > 1 ? parts : [])];
    })
    .map((drop) => [
      ...(drop.type === "all" ? [drop.variant, drop.agent] : ["", `  ${drop.type}s`]),
      ...contrastCells(drop),
      ...measures.map((measure) => relative(drop[measure])),
    ]);
  return {
    columns: alignedColumns(
      ["variant", "agent", "tasks", ORIGINAL, "variant", "drop", "95% interval", ...measures],
      2,
    ),
    rows,
    legend: [
      "The drop is in points, on the tasks that the agent tried both ways.",
      "* is established after Holm's correction.",
    ].join(" "),
  };
}

function ablationsTable({ ablations }: VariantFindings): Sheet {
  const baselines = [...new Set(ablations.map(({ baseline }) => baseline))];
  return {
    columns: alignedColumns(
      ["ablation", "agent", "tasks", "before", "after", "drop", "95% interval", "corrected"],
      2,
    ),
    rows: ablations.map((ablation) => [
      ablation.what,
      ablation.agent,
      ...contrastCells(ablation),
      pValue(ablation.correctedP),
    ]),
    legend: [
      `An ablation changes one thing about ${listed(baselines)}.`,
      "D is desired behaviour, R reproduction, E environment, M motivation and A additional context.",
    ].join(" "),
  };
}

function rankSentences({ variants, shifts }: VariantFindings): string[] {
  return variants.flatMap(({ name, ranks }) => {
    const moved = ranks.filter(({ before, after }) => before !== after);
    const telling = shifts
      .filter(
        ({ variant, established, gapBefore, gapAfter }) =>
          variant === name && (established || Math.sign(gapBefore) !== Math.sign(gapAfter)),
      )
      .sort((a, b) => a.p - b.p)
      .slice(0, MOST_SHIFTS);
    return [
      ...sentences(
        ranks.length > 0 && moved.length === 0 && `With ${name} the order by score stays the same.`,
        moved.length > 0 &&
          `With ${name}, by score, ${listed(moved.map(({ agent, before, after }) => `${agent} goes from ${before} to ${after}`))}.`,
      ),
      ...telling.map(
        ({ a, b, shift, interval, established }) =>
          `The gap from ${a} to ${b} shifts by ${signedPoints(shift)} points (${gapRange(interval)}), which is ${established ? "" : "not "}established.`,
      ),
    ];
  });
}

function remedySentences({ remedies }: VariantFindings): string[] {
  return remedies.map(({ variant, agent, plain, before, after, drop, interval, established, cost }) => {
    const gain = `${signedPoints(-drop)} points, ${gapRange({ low: -interval.high, high: -interval.low })}; ${established ? "" : "not "}established`;
    const price =
      cost && cost.change !== 0
        ? `, at ${percent(Math.abs(cost.change), 0)} ${cost.change > 0 ? "more" : "less"} cost`
        : "";
    return `With ${variant}, ${agent} solves ${percent(after, 0)} against ${percent(before, 0)} for ${plain} (${gain})${price}.`;
  });
}

function selectionSentences({ variants }: VariantFindings): string[] {
  const described = ({ solveRate, interval, medianSize }: TaskGroup): string =>
    sentences(
      interval ? `${percent(solveRate, 0)} solved (${rateRange(interval)})` : "not run",
      medianSize !== null && `a median fix of ${counted(medianSize, "line")}`,
    ).join(" and ");
  return variants
    .filter(({ selection }) => selection.excluded.tasks > 0 && selection.kept.tasks > 0)
    .map(
      ({ name, selection: { kept, excluded } }) =>
        `${name} covers ${counted(kept.tasks, "task")}, with ${described(kept)} as first worded, and leaves out ${excluded.tasks}, with ${described(excluded)}.`,
    );
}
