import type { Racer } from "../../analysis/racing/race-findings.js";
import { counted, duration, percent, usd } from "../../domain/figures.js";
import { listed, sentences } from "../../domain/phrases.js";
import type { AnyFindings } from "../findings.js";
import { type Summary, sheet } from "../outline.js";
import { groundsOf } from "./headline.js";

export function summaryOf(subject: AnyFindings): Summary {
  const { recommendation, tasksPerMonth, systems, review, scope, noun } = subject;
  const leading = sentences(
    recommendation?.pick,
    recommendation?.cheaper?.name,
    recommendation?.withoutPrior?.pick,
  );
  const ranked = [...(review?.decision ? review.agents : []), ...racersOf(subject), ...systems].map(
    ({ name }) => name,
  );
  // Those that the words name come first in a list that is long enough to be cut.
  const names = [...new Set([...leading.slice(0, ranked.length > 5 ? undefined : 1), ...ranked])];
  const costs = names.map(
    (agent) =>
      recommendation?.evidence.systems.find(({ name }) => name === agent)?.cost ??
      systems.find(({ name }) => name === agent)?.cost?.perTask ??
      null,
  );
  const titles = [
    noun,
    "solved in the race",
    "solved",
    "solved, no concern",
    "merged unedited",
    "tasks",
    "cost a task",
    "time a task",
  ];
  const rows = names.map((name, place) => rowOf(name, costs[place] ?? null, subject));
  const seatPrice = review?.economics.seatPrice;
  return {
    demo: scope?.demo === true,
    table: {
      ...sheet(titles, rows),
      legend:
        sentences(
          rows.some((row) => row[titles.indexOf("solved, no concern")]) &&
            "no concern: automatic checks found nothing that a reviewer is likely to object to.",
          recommendation?.evidence.reviewed === true &&
            review?.agents.some(({ cost }) => cost?.review) === true &&
            "The costs include the reviewer's time.",
        ).join(" ") || undefined,
    },
    order: orderOf(subject),
    facts: factsOf(subject),
    agents: names.map((name, place) => ({ name, cost: costs[place] ?? null, setUp: setUpOf(name, subject) })),
    choice: recommendation && { recommendation, grounds: groundsOf(subject, recommendation) },
    tasksPerMonth,
    tasksPerSeat: seatPrice === undefined ? null : (review?.economics.tasksPerSeat ?? null),
  };
}

/** Those of a race that leads, where the pass rates are of other trials. */
function racersOf({ race, ledByRace, scoresFromRace }: AnyFindings): Racer[] {
  return race && ledByRace && !scoresFromRace ? race.agents : [];
}

function rowOf(agent: string, cost: number | null, subject: AnyFindings): string[] {
  const { systems, review, tasks, concerns = [] } = subject;
  const raced = racersOf(subject).find(({ name }) => name === agent)?.shared;
  const system = systems.find(({ name }) => name === agent);
  const merges = review?.agents.find(({ name }) => name === agent);
  const share = (rate: number | null | undefined): string =>
    typeof rate === "number" ? percent(rate, tasks > 100 ? 1 : 0) : "";
  return [
    agent,
    raced ? `${Number(raced.solved.toFixed(1))} of ${raced.tasks}` : "",
    share(system?.score),
    concerns.some(({ withConcern }) => withConcern > 0)
      ? share(concerns.find(({ name }) => name === agent)?.passesWithNoConcern)
      : "",
    review?.decision ? share(merges?.rate) : "",
    system && systems.some((one) => one.tasks !== tasks) ? String(system.tasks) : "",
    cost === null ? "" : usd(cost),
    system?.seconds ? duration(system.seconds.perTask) : "",
  ];
}

/** What a leaderboard's order does not establish. */
function orderOf({ adjacent, review }: AnyFindings): string | null {
  if (review || adjacent.length === 0) return null;
  const open = adjacent.filter(({ separable }) => !separable).length;
  if (open === 0) return "Each step down the ranking is more than luck would explain.";
  if (adjacent.length === 1) return "The order of these two is not established: it could be luck.";
  const steps = open === adjacent.length ? "every step" : `${open} of the ${adjacent.length} steps`;
  return `The order is not established: ${steps} from one place to the next could be luck.`;
}

function factsOf({ scope }: AnyFindings): string[] {
  const { lastTrialAt, oldest, newest } = scope ?? {};
  const commit = ({ id, date }: { id: string; date: string }): string => `${id} (${date.slice(0, 10)})`;
  return sentences(
    lastTrialAt && `Last trial ${lastTrialAt.slice(0, 10)}`,
    oldest && newest && `Commits ${commit(oldest)} to ${commit(newest)}`,
    (scope?.repositories ?? 0) > 1 && counted(scope?.repositories ?? 0, "repository", "repositories"),
  );
}

/** Its model, effort and version. */
function setUpOf(agent: string, { systems }: AnyFindings): [string, string, string] {
  const { model = "", harness = "", version = "", seen } = systems.find(({ name }) => name === agent) ?? {};
  return [
    seen?.models.length ? listed(seen.models) : model,
    listed(seen?.efforts ?? []) || (seen && model ? "default" : ""),
    `${harness} ${harness === "command" ? version.slice(0, 8) : version}`.trim(),
  ];
}
