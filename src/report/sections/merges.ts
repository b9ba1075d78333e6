import type { CleanCount, MergeRate } from "../../analysis/merge/merge-rate.js";
import type { ReviewFindings } from "../../analysis/merge/review-findings.js";
import { counted, duration, percent } from "../../domain/figures.js";
import { listed, rateRange, sentences } from "../../domain/phrases.js";
import { FORGES } from "../../domain/pull-request.js";
import type { LiveAuthor } from "../../live/findings.js";
import { sum } from "../../stats/summary.js";
import type { IntervalsData } from "../../ui/charts/chart-data.js";
import type { AnyFindings } from "../findings.js";
import { liveConclusion, liveName, liveRate } from "../live.js";
import { rateWhisker, rateWithRange, type Section, sheet } from "../outline.js";

const HUMAN = "the human's fix";

type Panel = IntervalsData["panels"][number];
type Author = MergeRate & { name: string; muted: boolean; stopped?: boolean };

export function authorsOf({ agents, human }: ReviewFindings): Author[] {
  const all = agents.map((agent) => ({ ...agent, muted: false }));
  return human ? [...all, { ...human, name: HUMAN, muted: true }] : all;
}

/** One question, asked in three ways that come ever closer to production. */
export function mergesSection({ review, systems = [], live, race }: Partial<AnyFindings>): Section[] {
  if (!review || (review.reviews === 0 && !live)) return [];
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
      note: `Were merged with no edit, on ${FORGES[live.forge].title}`,
      rows: live.authors.map(liveWhisker),
    });
  const rows = reviewed.map(({ name, rate, interval, sampled, patches, passing, stopped }) => {
    const system = tested.find((one) => one.name === name);
    return [
      name,
      system ? rateWithRange(system.score, system.interval) : "",
      stopped && sampled > 0 ? rateRange(interval) : rateWithRange(rate, interval),
      `${sampled} of ${patches}`,
      passing.reviewed > 0 ? share(passing) : "",
    ];
  });
  return [
    {
      id: "merges",
      title: "Tests → review → live",
      text: [
        "The merge rate is the share of first attempts that a reviewer, not told who wrote them, would merge with no edit.",
      ],
      chart: { kind: "intervals", unit: "rate", panels },
      tables: [
        {
          ...sheet(["Author", "Pass rate", "Merge rate", "Reviewed", "Passing meant clean"], rows),
          legend: sentences(
            "A range is a 95% interval: where the rate could lie on more tasks like these.",
            tested.length > 0 &&
              "Pass rates and merge rates get theirs by different methods, so the same count can have two ranges.",
            reviewedSentence(review),
          ).join(" "),
        },
        sheet(
          [
            live?.forge === "gitlab" ? "Merge requests by" : "Pull requests by",
            "Merged clean",
            "Merged or closed",
            "Rounds",
            "To merge",
            "Reverted",
          ],
          live?.authors.map(liveRow) ?? [],
        ),
      ],
      notes: [
        ...racedSentences(review),
        ...testsAsGuide(review),
        live
          ? `${liveConclusion(live)} Live figures are from ${live.repository}, ${live.since.slice(0, 10)} to ${live.syncedAt.slice(0, 10)}, and know an agent by its product and not its model. A range means that who edited some is unknown. ${live.caveat}`
          : "`mergerate live` adds how agents' real pull requests fared.",
      ],
    },
  ];
}

/** Why the table's patches do not add up to the report's count of reviews. */
function reviewedSentence(review: ReviewFindings): string | false {
  const patches = sum(authorsOf(review).map(({ sampled }) => sampled));
  const reason =
    patches > review.reviews
      ? "identical patches are read once and count for each author, and an empty one is rejected unread"
      : "it leaves out second opinions, and verdicts that are no part of the random sample";
  return (
    patches !== review.reviews &&
    `"Reviewed" counts ${counted(patches, "patch", "patches")} from ${counted(review.reviews, "review")}, because ${reason}.`
  );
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

/** How to read the merge rates of agents that raced. */
function racedSentences({ agents }: ReviewFindings): string[] {
  const raced = agents.filter((agent) => agent.raced).map(({ name }) => name);
  const stopped = agents.filter((agent) => agent.stopped).map(({ name }) => name);
  return sentences(
    raced.length > 0 &&
      `A race gave ${listed(raced)} their tasks, so the intervals are widened to hold wherever it stopped.`,
    stopped.length > 0 &&
      `No rate is given for ${listed(stopped)}: a race tends to stop an agent after bad luck, so it would be too low. \`mergerate run\` fills in the rest.`,
  );
}

/** How often passing tests meant clean. */
function testsAsGuide({ passing, failing }: ReviewFindings): string[] {
  return sentences(
    passing.reviewed > 0 && `Of the reviewed patches that passed their tests, ${share(passing)} were clean.`,
    failing.reviewed > 0 && `Of the ones that failed their tests, ${share(failing)} were clean.`,
  );
}

function share({ clean, reviewed }: CleanCount): string {
  return `${clean} of ${reviewed} (${percent(clean / reviewed, 0)})`;
}
