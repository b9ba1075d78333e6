import type { ReviewFindings } from "../../analysis/merge/review-findings.js";
import { counted, usd } from "../../domain/figures.js";
import { listed, sentences } from "../../domain/phrases.js";
import type { AnyFindings } from "../findings.js";
import { type Section, sheet } from "../outline.js";

export function mergeCostSection({ review }: Partial<AnyFindings>): Section[] {
  if (!review) return [];
  const { agents, economics, reviews } = review;
  const rows = agents.flatMap(({ name, cost }) => {
    if (!cost) return [];
    const { low, high } = cost.perCleanMergeInterval;
    return [
      [
        name,
        usd(cost.agent),
        cost.review === null ? "" : usd(cost.review),
        cost.perCleanMerge === null ? "none clean" : usd(cost.perCleanMerge),
        high === null ? `${usd(low)} or more` : `${usd(low)} to ${usd(high)}`,
        cost.value ? usd(cost.value.value) : "",
      ],
    ];
  });
  if (rows.length === 0 || reviews === 0) return [];
  const { reviewerRate, worth } = economics;
  const text = sentences(
    "Every attempt is paid for and read, and only the clean ones count.",
    reviewerRate === undefined
      ? "Set `reviewerRate` to include review time."
      : `Review time is priced at ${usd(reviewerRate)} an hour.`,
    worth !== undefined && `Net value is the merge rate times ${usd(worth)}, less both costs.`,
    ...seatSentences({ economics, agents }),
    rows.length < agents.length &&
      `Left out, since a cost or the merge rate is unknown: ${counted(agents.length - rows.length, "agent")}.`,
  );
  const titles = [
    "Agent",
    "Cost a task",
    "Review a task",
    "Per clean merge",
    "Over the rate's interval",
    "Net value a task",
  ];
  return [
    {
      id: "merge-cost",
      title: "Cost per clean merge",
      text: [text.join(" ")],
      tables: [sheet(titles, rows)],
    },
  ];
}

function seatSentences({ economics, agents }: Pick<ReviewFindings, "economics" | "agents">): string[] {
  const { seatPrice, tasksPerSeat } = economics;
  const named = Object.keys(typeof seatPrice === "object" ? seatPrice : {});
  const strangers = named.filter((name) => !agents.some((agent) => agent.name === name));
  return sentences(
    seatPrice !== undefined &&
      `A seat's price is spread over ${counted(tasksPerSeat, "task")} a month (\`tasksPerSeat\`).`,
    strangers.length > 0 && `\`seatPrice\` names ${listed(strangers)}, and no agent here is called that.`,
  );
}
