import type { Figures, RankedSystem } from "../../analysis/findings.js";
import { counted, percent } from "../../domain/figures.js";
import { gapRange, pValue, roughly, sentences, signedPoints } from "../../domain/phrases.js";
import type { ChartData, Separation } from "../../ui/charts/chart-data.js";
import type { Findings } from "../findings.js";
import { type Section, sheet } from "../outline.js";

const MOST_PAIRS_LISTED = 10;
const MOST_IN_SQUARE = 30;

type Pair = Findings["pairs"][number];

function separationOf({ established, separable }: Pair): Separation {
  if (established) return "established";
  return separable ? "separable alone" : "not separable";
}

export function pairsSection(findings: Findings): Section[] {
  const { pairs, noun } = findings;
  const systems = findings.systems.filter(({ ranks }) => ranks);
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
      notes: order(findings),
      hint: few
        ? meaning.join(" ")
        : `Each square compares two of the first ${counted(Math.min(systems.length, MOST_IN_SQUARE), noun)}. ${meaning[0]}`,
      chart: few ? gapsChart(pairs) : squareChart(systems, pairs),
      tables: [
        {
          ...sheet(["First", "Second", "Gap", "95% interval", "Tasks won", "Test", "Finding"], rows, 2),
          legend: meaning.join(" "),
        },
      ],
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

function squareChart(systems: RankedSystem[], pairs: Pair[]): ChartData {
  const places = new Map(systems.map(({ name }, place) => [name, place]));
  const placed = pairs.map((pair) => ({ pair, a: places.get(pair.a) ?? 0, b: places.get(pair.b) ?? 0 }));
  const rivals = systems.map((): number[] => []);
  for (const { a, b } of placed.filter(({ pair }) => !pair.established)) {
    rivals[a]?.push(b);
    rivals[b]?.push(a);
  }
  return {
    kind: "pairs",
    names: systems.slice(0, MOST_IN_SQUARE).map(({ name }) => name),
    pairs: placed
      .filter(({ a, b }) => Math.max(a, b) < MOST_IN_SQUARE)
      .map(({ pair, a, b }) => ({
        a,
        b,
        separation: separationOf(pair),
        label: `${pair.a} − ${pair.b}: ${gapRange(pair.interval)} points, ${pValue(pair.p)}`,
      })),
    everyone: systems.map(({ name, score }, place) => ({
      name,
      score: percent(score),
      rivals: rivals[place] ?? [],
    })),
  };
}

function order({
  adjacent,
  pairs,
  medianMultiplier,
  medianMultiplier80,
  imbalance,
  noun,
}: Figures): string[] {
  if (pairs.length < 2) return [];
  const separable = (among: { separable: boolean }[]): string =>
    `${among.filter((pair) => pair.separable).length.toLocaleString("en-US")} of ${among.length.toLocaleString("en-US")}`;
  const established = pairs.filter((pair) => pair.established).length.toLocaleString("en-US");
  const times = (multiplier: number): string => `${roughly(multiplier).toLocaleString("en-US")} times`;
  const [first] = adjacent;
  // These describe a leaderboard. A team has one answer to how many more tasks, in the next step.
  const isAudit = noun === "system";
  return sentences(
    `Separable (a paired test gives p < 0.05): ${separable(adjacent)} neighbouring pairs, and ${separable(pairs)} pairs in all, or ${established} after allowing for that many tests.`,
    isAudit &&
      medianMultiplier !== null &&
      medianMultiplier > 1 &&
      `The median gap between neighbours needs ${times(medianMultiplier)} these tasks for an even chance of showing, and ${times(medianMultiplier80 ?? 0)} for 80%.`,
    isAudit &&
      first?.newTasks != null &&
      !first.separable &&
      `The top two need ${counted(first.newTasks, "new task")} if the discordant ones among them split ${Math.round(50 + 50 * imbalance)} to ${Math.round(50 - 50 * imbalance)}.`,
  );
}
