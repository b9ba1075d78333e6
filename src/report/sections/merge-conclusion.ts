import type { MergeDecision } from "../../analysis/merge/merge-decision.js";
import { type AgentMerges, FEWEST_SAMPLED } from "../../analysis/merge/merge-lead.js";
import type { ReviewFindings } from "../../analysis/merge/review-findings.js";
import { counted, percent, usd } from "../../domain/figures.js";
import { listed, rateRange, sentences } from "../../domain/phrases.js";

/** The decision that reviews support, and how sure it is. The first sentence stands alone as a headline. */
export function mergeConclusion(findings: ReviewFindings): string[] {
  const { decision, agents, human } = findings;
  const pick = agents.find(({ name }) => name === decision?.pick);
  if (!decision || !pick) return [];
  const cheapest = agents.find(({ name }) => name === decision.cheapest && name !== pick.name);
  const yardstick =
    typeof human?.rate === "number" ? `, against ${percent(human.rate, 0)} for the human's own fixes` : "";
  const whose = decision.level.length > 0 ? `${pick.name}'s` : "Its";
  return sentences(
    headline(pick, decision, agents.length),
    `${whose} merge rate has a 95% interval of ${rateRange(pick.interval)}, from ${counted(pick.sampled, "patch", "patches")}${yardstick}.`,
    ...leadSentences(decision, agents.length),
    ...moneySentences(pick, decision, findings.economics.worth),
    cheapest &&
      !cheapest.stopped &&
      decision.level.length === 0 &&
      `A clean merge costs least with ${cheapest.name}: ${usd(cheapest.cost?.perCleanMerge ?? null)}.${decision.basis === "rate" ? " Give --worth to weigh the two." : ""}`,
    decision.notCompared.length > 0 &&
      `Not compared, with patches for too few of the same tasks: ${listed(decision.notCompared)}. \`mergerate run\` fills those in.`,
  );
}

function headline(
  { name, rate, interval, cost }: AgentMerges,
  decision: MergeDecision,
  agents: number,
): string {
  const merged = `${rate === null ? rateRange(interval) : percent(rate, 0)} of its patches would be merged with no edit`;
  if (agents === 1) return `${name}: ${merged}.`;
  if (decision.basis === "value" && (cost?.value?.value ?? 0) < 0)
    return `No agent pays its way, and ${name} loses least: ${merged}.`;
  if (rate === 0) return "None of the patches compared would be merged with no edit.";
  if (decision.level.length > 0)
    return `Nothing in the reviews decides between ${listed([name, ...decision.level])}.`;
  return `Use ${name}${decision.established ? "" : " for now"}: ${merged}.`;
}

function leadSentences(decision: MergeDecision, agents: number): string[] {
  const { pick, basis, level, notSeparableFrom, threats, heldByUnread, unevenTasks } = decision;
  const lead = `Its lead in ${basis === "value" ? "value" : "merge rate"} over`;
  const inDoubt = notSeparableFrom.filter((name) => !level.includes(name));
  const isShown = agents > 1 && notSeparableFrom.length + threats.length + heldByUnread.length === 0;
  return sentences(
    inDoubt.length > 0 && `${lead} ${listed(inDoubt)} is not established, and could be chance.`,
    isShown && `${lead} every agent compared is established.`,
    threats.length > 0 &&
      `Dropped trials could move the lead: scored against ${pick}, they would let ${listed(threats.map(({ rival }) => rival))} catch it. \`mergerate run\` tries them again.`,
    heldByUnread.length > 0 &&
      `${lead} ${listed(heldByUnread)} could be undone by patches that the review passed over, such as those put off or written since. \`mergerate review\` takes those first.`,
    unevenTasks && "Each lead is judged on the tasks for which both agents left a patch.",
  );
}

function moneySentences(
  { cost }: AgentMerges,
  { basis }: MergeDecision,
  worth: number | undefined,
): string[] {
  const included = cost?.review === null ? "before review time" : "review time included";
  const value = basis === "value" ? cost?.value : undefined;
  return sentences(
    typeof cost?.perCleanMerge === "number" &&
      `A clean merge costs ${usd(cost.perCleanMerge)} with it, ${included}.`,
    value &&
      `At ${usd(worth ?? null)} a clean merge, it nets ${usd(value.value)} a task (${usd(value.low)} to ${usd(value.high)}).`,
    !value &&
      worth !== undefined &&
      "A cost is unknown, so the pick rests on the merge rate, and not on the worth given.",
  );
}

/** Why a pick from tests alone does not stand yet. */
export function provisionalSentence(review: ReviewFindings): string {
  if (review.reviews === 0)
    return "Any pick is provisional, since passing tests is not being merged. `mergerate review` measures that, blind.";
  const next = fillInSentence(review) || "`mergerate review` goes on from here.";
  return `Any pick is provisional until each agent has about ${FEWEST_SAMPLED} patches reviewed, on the same tasks. ${next}`;
}

/** The next step where reviews decide nothing, although there is no patch left to review. */
export function fillInSentence({ reviews, agents, decision }: ReviewFindings): string | false {
  return (
    !decision &&
    reviews > 0 &&
    agents.every(({ sampled, patches }) => sampled === patches) &&
    "Every patch is reviewed, and `mergerate run` fills in the tasks that some agents lack."
  );
}
