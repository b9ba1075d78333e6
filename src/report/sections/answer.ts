import { NEAR, type Recommendation } from "../../analysis/decision/recommend.js";
import { counted, usd } from "../../domain/figures.js";
import { chance, listed, roughly, sentences } from "../../domain/phrases.js";
import { limitFor } from "../../domain/task.js";
import type { Grounds, Headline } from "../outline.js";

/** A chance that rounds to 19 in 20. */
const SAFE = 0.945;

/** The pick, its risk and the one next step, for a reader who has no statistics. */
export function answerOf(recommendation: Recommendation, grounds: Grounds, tasksPerMonth: number): Headline {
  const { pick, chanceNearBest, evidence } = recommendation;
  const proof = grounds.proof?.pick === pick ? grounds.proof : null;
  const cost = costOf(pick, recommendation);
  const badges: Headline["badges"] = [];
  if (proof?.established) badges.push({ text: "Lead established", tone: "good" });
  else if (proof) badges.push({ text: "Lead not established", tone: "middling" });
  if (evidence.reviewed) badges.push({ text: "Reviewed blind", tone: "good" });
  if (grounds.provisional) badges.push({ text: "Provisional: not yet reviewed", tone: "middling" });
  const month = {
    label: "Cost a month",
    value: usd((cost ?? 0) * tasksPerMonth),
    note: `for ${counted(tasksPerMonth, "task")}`,
  };
  return {
    title: titleOf(recommendation),
    badges,
    figures: [
      {
        label: "How safe a pick",
        value: oddsOf(chanceNearBest).join(" in "),
        note: "picks like this are the best, or close",
      },
      ...(grounds.figures.find(({ name }) => name === pick)?.figures ?? []),
      ...(cost === null ? [] : [month]),
    ],
    text: sentences(
      riskOf(recommendation),
      sentences(basisOf(recommendation, grounds), proof && proofOf(proof, recommendation)).join(" "),
      moneyOf(recommendation),
      priorOf(recommendation),
      ...grounds.cautions,
    ),
    next: grounds.first ?? nextOf(recommendation, grounds),
  };
}

function costOf(agent: string, { evidence }: Recommendation): number | null {
  return evidence.systems.find(({ name }) => name === agent)?.cost ?? null;
}

function titleOf(recommendation: Recommendation): string {
  const { pick, level, worth, evidence } = recommendation;
  const unit = evidence.reviewed ? "clean merge" : "solved task";
  if (level.length === 0)
    return `Use ${pick}${worth === null ? "" : `, if a ${unit} is worth ${usd(worth)}`}.`;
  const ours = costOf(pick, recommendation) ?? Infinity;
  const isCheapest = level.every((other) => ours < (costOf(other, recommendation) ?? 0));
  const either = level.length === 1 ? `Either ${pick} or ${level[0]}` : `Any of ${listed([pick, ...level])}`;
  return `${either} will do.${isCheapest ? ` Use ${pick}, which costs ${level.length === 1 ? "less" : "least"}.` : ""}`;
}

function riskOf({ chanceNearBest, worth }: Recommendation): string {
  const margin = worth === null ? "5 points of it (5 tasks in 100)" : `${usd(NEAR * worth)} a task of it`;
  return `${howOften(chanceNearBest)}, a pick like this is the best or within ${margin}.`;
}

function howOften(chance: number): string {
  const [times, among] = oddsOf(chance);
  return `${chance < 0.585 ? "Only " : ""}${counted(times, "time")} in ${among}`;
}

/** "88%, which the answer rounds cautiously to 8 times in 10", so that the two are seen to be one figure. */
export function chanceAsAnswered(estimate: number): string {
  const [times, among] = oddsOf(estimate);
  const figure = chance(estimate);
  if (figure === chance(times / among)) return figure;
  return `${figure}, which the answer rounds cautiously to ${counted(times, "time")} in ${among}`;
}

/** Rounded down, nearly, so that the words are never much more hopeful than the figure. */
function oddsOf(chance: number): [times: number, among: number] {
  if (chance >= 0.99) return [99, 100];
  if (chance >= SAFE) return [19, 20];
  return chance < 0.085 ? [Math.max(1, Math.round(chance * 100)), 100] : [Math.floor(chance * 10 + 0.15), 10];
}

function basisOf({ basis }: Recommendation, { measured, provisional }: Grounds): string {
  return `The pick rests on ${measured}${basis === "value" ? " and on cost" : ""}${provisional ? ", and not yet on reviews" : ""}.`;
}

function proofOf(
  { established, inDoubt, ahead }: NonNullable<Grounds["proof"]>,
  { level }: Recommendation,
): string | false {
  if (established) return "Its lead is established: it is too large to be luck.";
  const rivals = inDoubt.filter((name) => !level.includes(name));
  const named = rivals.length > 2 ? counted(rivals.length, "other") : listed(rivals);
  const lead =
    ahead && rivals.length === 1 && rivals[0] === ahead.of
      ? `it is ${counted(ahead.by, "task")} in ${ahead.tasks.toLocaleString("en-US")}, which`
      : "it";
  if (rivals.length > 0)
    return `${level.length > 0 ? "Their" : "Its"} lead over ${named} is not established: ${lead} could be luck.`;
  return level.length === 0 && "Its lead is not established.";
}

function moneyOf(recommendation: Recommendation): string | false {
  const { cheaper, pick, worth, evidence } = recommendation;
  const unit = evidence.reviewed ? "clean merge" : "solved task";
  if (cheaper) {
    const [theirs, ours] = [cheaper.name, pick].map((name) => usd(costOf(name, recommendation)));
    return `If a ${unit} is worth less than ${usd(cheaper.below)} to you, use ${cheaper.name} instead: it costs ${theirs} a task, against ${ours}.`;
  }
  if (worth === null) return false;
  const values = evidence.systems.map(({ name, rate, cost }) => ({
    name,
    value: rate * worth - (cost ?? 0),
  }));
  const [ours, theirs] = [pick, recommendation.runnerUp].map((agent) =>
    values.find(({ name }) => name === agent),
  );
  const pays = values.some(({ value }) => value >= 0) ? "" : " At that worth, none pays for itself.";
  return `After its cost it returns ${usd(ours?.value ?? null)} a task, against ${usd(theirs?.value ?? null)} for ${theirs?.name}.${pays}`;
}

function priorOf({ prior, withoutPrior, pick, evidence }: Recommendation): string | false {
  if (!prior) return false;
  if (!withoutPrior)
    return "The prior has scores for fewer than two of these, by name or by model, so it plays no part.";
  const lacking = evidence.systems
    .map(({ name }) => name)
    .filter((name) => !prior.scores.some((one) => one.name === name));
  return sentences(
    withoutPrior.pick === pick
      ? "The prior's scores count towards this, and the pick is the same without them."
      : `The prior's scores decide this: without them, the pick is ${withoutPrior.pick}.`,
    lacking.length > 0 && `It has none for ${listed(lacking, 2)}.`,
  ).join(" ");
}

/** "15 more tasks (about $17) would halve the risk". */
export function halving({ more, evidence }: Pick<Recommendation, "more" | "evidence">): string {
  const { tasks = 0, cost = null } = more ?? {};
  if (evidence.reviewed) return `${counted(tasks, "more review")} of each agent would halve the risk`;
  return `${counted(tasks, "more task")}${cost ? ` (about ${usd(roughly(cost)).replace(/\.00$/, "")})` : ""} would halve the risk`;
}

function nextOf(recommendation: Recommendation, { own, provisional }: Grounds): string {
  const { more, evidence } = recommendation;
  const instead = provisional ? "Run `mergerate review` to see whether you would merge the patches. " : "";
  if (!more)
    return `${instead}Too little risk is left for more ${evidence.reviewed ? "reviews" : "tasks"} to be worth their price.`;
  const safe =
    recommendation.chanceNearBest >= SAFE
      ? "This is safe enough to act on: a better choice, if there is one, is hardly better. "
      : "";
  const gain = `${halving(recommendation)} of a poor pick`;
  const offer = safe + gain;
  if (!more.worthwhile)
    return `${instead}${offer}, but would take over a year of use to repay, so they are not worth buying.`;
  if (!own) return `${offer}.`;
  // A review needs a patch, so what the agent with the fewest lacks has to come from new tasks.
  const unreviewed = evidence.systems.map((system) => system.unreviewed ?? 0);
  const lacking = more.tasks - Math.min(...unreviewed);
  if (lacking <= 0) return `${offer}: run \`mergerate review\`.`;
  const canReview = unreviewed.some((patches) => patches > 0);
  const wanted = own.tasks + lacking;
  if (wanted <= (own.mostTasks ?? Infinity))
    return offer + howToAdd(limitFor(wanted, own.mostOfEach), evidence.reviewed, canReview);
  const left = Math.max(0, (own.mostTasks ?? 0) - own.tasks);
  const supply = left === 0 ? "no tasks" : `at most ${counted(left, "task")}`;
  const meanwhile = canReview ? "Run `mergerate review` for the patches that are left. " : instead;
  return `${safe}${meanwhile}This history has ${supply} left to add; once it grows, ${gain}.`;
}

/** What follows the offer of more tasks or reviews, where tasks have to be mined for it. */
function howToAdd(limit: number, reviewed: boolean, canReview: boolean): string {
  const steps = `\`mergerate mine --limit ${limit}\`, then run the same agents again`;
  if (!reviewed) return `: ${steps}.`;
  const shortage = canReview ? "Fewer patches than that are left to review" : "Every patch is reviewed";
  return `. ${shortage}, so more tasks come first: ${steps}, then \`mergerate review\`.`;
}
