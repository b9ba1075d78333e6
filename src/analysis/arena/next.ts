import type { ArenaFindings, ArenaGap, PairToSample, PromptToSample } from "./findings.js";
import type { VoteCount } from "./tally.js";

const SUGGESTIONS = 10;
/** How many of the strongest models count as leading, where the shortlist is shorter. */
const LEADING = 10;

type Standing = Omit<ArenaFindings, "next">;

function leadingModels({ ratings, shortlist }: Standing): Set<string> {
  return new Set([...shortlist, ...ratings.slice(0, LEADING).map(({ name }) => name)]);
}

/** First what would link the groups, then the leader's closest rivals, then the open order among the leading. */
export function pairsToSample(standing: Standing): PairToSample[] {
  const [leader = "", ...otherLeaders] = standing.groups.map(([first = ""]) => first);
  const leading = leadingModels(standing);
  const closestFirst = (gaps: ArenaGap[], reason: PairToSample["reason"]): PairToSample[] =>
    gaps
      .filter(({ separable }) => !separable)
      .sort((one, other) => (other.p ?? 1) - (one.p ?? 1) || one.effective - other.effective)
      .map(({ a, b }) => ({ a, b, reason }));
  return [
    ...otherLeaders.map((other): PairToSample => ({ a: leader, b: other, reason: "links-groups" })),
    ...closestFirst(standing.fromLeader, "contends-for-lead"),
    ...closestFirst(
      standing.adjacent.filter(({ a, b }) => a !== leader && leading.has(b)),
      "order-unsettled",
    ),
  ].slice(0, SUGGESTIONS);
}

/** The prompts on which leading models least often tie. */
export function promptsToSample(standing: Standing, tally: VoteCount): PromptToSample[] {
  const leading = leadingModels(standing);
  const prompts = tally.prompts.map((prompt) =>
    prompt === undefined ? undefined : { prompt, votes: 0, decisive: 0 },
  );
  for (const { scores } of tally.pairings.filter(({ a, b }) => leading.has(a.name) && leading.has(b.name))) {
    for (const [at, { winsA, winsB, ties }] of scores) {
      const counts = prompts[at];
      if (!counts) continue;
      counts.votes += winsA + winsB + ties;
      counts.decisive += winsA + winsB;
    }
  }
  // One imagined vote of each kind keeps 1 of 1 from outranking 40 of 45.
  const promise = ({ votes, decisive }: PromptToSample): number => (decisive + 1) / (votes + 2);
  return prompts
    .flatMap((counts) => (counts?.decisive ? counts : []))
    .sort((one, other) => promise(other) - promise(one))
    .slice(0, SUGGESTIONS);
}
