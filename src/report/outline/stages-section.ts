import { duration } from "../../domain/figures.js";
import { rateRange } from "../../domain/phrases.js";
import type { LiveAuthor } from "../../live/findings.js";
import type { IntervalsData } from "../../ui/charts/chart-data.js";
import { liveName, liveRate } from "../live.js";
import { MERGE_RATE_MEANING, racedSentences, share, testsAsGuide } from "../merges/wording.js";
import type { Report } from "../report.js";
import { authorsOf } from "./merge-sections.js";
import { type Section, sheet } from "./outline.js";
import { rateWhisker, rateWithRange } from "./whisker.js";

type Panel = IntervalsData["panels"][number];

/** One question, asked in three ways that come ever closer to production. */
export function stagesSection({ review, systems, live, race }: Report): Section[] {
  if (review.reviews === 0 && !live) return [];
  const authors = authorsOf(review);
  const tested = authors.flatMap(({ name }) => systems.find((system) => system.name === name) ?? []);
  const reviewed = review.reviews === 0 ? [] : authors;
  const untested = race ? "A race gives no pass rates" : "No trial was graded by tests";
  const panels: Panel[] = [
    {
      title: "Tests",
      note: tested.length > 0 ? "Passed the hidden tests" : untested,
      rows: tested.map(({ name, score, interval }) => rateWhisker(name, score, interval)),
    },
    {
      title: "Blind review",
      note: reviewed.length > 0 ? "Would be merged with no edit" : "Not measured yet: run mergerate review",
      rows: reviewed.map(({ name, rate, interval, muted }) => ({
        ...rateWhisker(name, rate, interval),
        muted,
      })),
    },
  ];
  if (live)
    panels.push({
      title: "Live",
      note: "Were merged with no edit, on GitHub",
      rows: live.authors.map(liveWhisker),
    });
  const rows = reviewed.map(({ name, rate, interval, sampled, patches, passing }) => {
    const system = tested.find((one) => one.name === name);
    return [
      name,
      system ? rateWithRange(system.score, system.interval) : "",
      rateWithRange(rate, interval),
      `${sampled} of ${patches}`,
      passing.reviewed > 0 ? share(passing) : "",
    ];
  });
  return [
    {
      id: "merges",
      title: "Tests → review → live",
      text: [MERGE_RATE_MEANING],
      chart: { kind: "intervals", unit: "rate", panels },
      tables: [
        sheet(["Author", "Pass rate", "Merge rate", "Reviewed", "Passing meant clean"], rows),
        sheet(
          ["Pull requests by", "Merged clean", "Merged or closed", "Rounds", "To merge", "Reverted"],
          live?.authors.map(liveRow) ?? [],
        ),
      ],
      notes: [
        ...racedSentences(review),
        ...testsAsGuide(review),
        live
          ? `Live figures are from ${live.repository}, ${live.since.slice(0, 10)} to ${live.syncedAt.slice(0, 10)}, and know an agent by its product and not its model. A range means that who edited some is unknown. ${live.caveat}`
          : "`mergerate live` adds how agents' real pull requests fared.",
      ],
    },
  ];
}

function liveWhisker(author: LiveAuthor): Panel["rows"][number] {
  const { rate, rateAtMost, interval, kind } = author;
  const whisker = rateWhisker(liveName(author), rate === rateAtMost ? rate : null, interval);
  return { ...whisker, label: liveRate(author), muted: kind !== "agent" };
}

function liveRow(author: LiveAuthor): string[] {
  const { interval, decided, meanRounds, medianSecondsToMerge, reverted } = author;
  return [
    liveName(author),
    interval ? `${liveRate(author)} (${rateRange(interval)})` : "unknown",
    String(decided),
    meanRounds?.toFixed(1) ?? "",
    medianSecondsToMerge === null ? "" : duration(medianSecondsToMerge),
    String(reverted),
  ];
}
