import type { Findings } from "../../analysis/findings.js";
import { counted } from "../../domain/figures.js";
import { gapRange, pValue, sentences, signedPoints } from "../../domain/phrases.js";
import type { ChartData, Separation } from "../../ui/charts/chart-data.js";
import { type Section, sheet } from "./outline.js";
import { remark } from "./test-sections.js";

const MOST_PAIRS_LISTED = 10;
const MOST_IN_SQUARE = 30;

type Pair = Findings["pairs"][number];

function separationOf({ established, separable }: Pair): Separation {
  if (established) return "established";
  return separable ? "separable alone" : "not separable";
}

export function pairsSection(findings: Findings): Section[] {
  const { pairs, systems, noun } = findings;
  if (pairs.length === 0) return [];
  const few = pairs.length <= MOST_PAIRS_LISTED;
  const leader = findings.decision.leader;
  const listed = few ? pairs : pairs.filter(({ a, b }) => a === leader || b === leader);
  const rows = listed.map((pair) => [
    pair.a,
    pair.b,
    pair.gap === null ? "unknown" : signedPoints(pair.gap),
    gapRange(pair.interval),
    `${pair.onlyA} to ${pair.onlyB}`,
    pValue(pair.p),
    separationOf(pair),
  ]);
  const meaning = sentences(
    pairs.length > 1 &&
      "“Separable alone” would pass as the only test made; “established” holds after allowing for all of them.",
    "Gaps are in points, on the tasks scored for both.",
  );
  return [
    {
      id: "pairs",
      title: "What the data separates",
      text: [meaning.join(" ")],
      notes: remark(findings, "order"),
      hint: few
        ? undefined
        : `Each square compares two of the first ${counted(Math.min(systems.length, MOST_IN_SQUARE), noun)}.`,
      chart: few ? gapsChart(pairs) : squareChart(findings),
      tables: [sheet(["First", "Second", "Gap", "95% interval", "Tasks won", "Test", "Finding"], rows, 2)],
      folded: true,
    },
  ];
}

function gapsChart(pairs: Pair[]): ChartData {
  const rows = pairs.map((pair) => ({
    name: `${pair.a} − ${pair.b}`,
    value: pair.gap,
    ...pair.interval,
    label: sentences(pair.gap !== null && signedPoints(pair.gap), separationOf(pair)).join(", "),
    muted: !pair.established,
  }));
  return { kind: "intervals", unit: "gap", panels: [{ rows }] };
}

function squareChart({ systems, pairs }: Findings): ChartData {
  const names = systems.slice(0, MOST_IN_SQUARE).map(({ name }) => name);
  const shown = pairs.filter(({ a, b }) => names.includes(a) && names.includes(b));
  return {
    kind: "pairs",
    names,
    pairs: shown.map((pair) => ({
      a: names.indexOf(pair.a),
      b: names.indexOf(pair.b),
      separation: separationOf(pair),
      label: `${pair.a} − ${pair.b}: ${gapRange(pair.interval)} points, ${pValue(pair.p)}`,
    })),
  };
}
