import type { RepositoryFindings } from "../../analysis/repositories.js";
import { counted, percent, points } from "../../domain/figures.js";
import { chance, listed } from "../../domain/phrases.js";
import { info, type Notice, warning } from "../../formats/notice.js";
import { sum } from "../../stats/summary.js";
import type { AnyFindings } from "../findings.js";
import { type Section, sheet } from "../outline.js";

const MOST_AGENTS = 4;
const SAFE =
  '"Safe" is the chance that the agent to use is within 5 points of the best there, with the other repositories counted as a prior.';

export function repositoriesSection({ repositories, systems }: AnyFindings): Section[] {
  if (!repositories) return [];
  const agents = systems.slice(0, MOST_AGENTS).map(({ name }) => name);
  const whole = sum(repositories.map(({ weight, tasks }) => (tasks > 0 ? (weight ?? 0) : 0)));
  const rows = repositories.map(({ name, problem, weight, tasks, rates, pick, chanceNearBest }) => [
    name,
    problem === null ? (pick ?? "") : "left out",
    String(tasks),
    weight === null || tasks === 0 ? "" : percent(weight / whole, 0),
    ...agents.map((agent) => {
      const score = rates.find((rate) => rate.name === agent)?.score;
      return score === undefined ? "" : percent(score, 0);
    }),
    chanceNearBest === null ? "" : chance(chanceNearBest),
  ]);
  const hasChances = repositories.some(({ chanceNearBest }) => chanceNearBest !== null);
  const isAlike = repositories.every(({ exception, pick }) => pick !== null && !exception);
  return [
    {
      id: "repositories",
      title: "By repository",
      text: isAlike ? ["No repository's own tasks show that another agent is better there."] : [],
      tables: [
        {
          ...sheet(["repository", "use", "tasks", "weight", ...agents, "safe"], rows, 2),
          legend: `The rates are on that repository's tasks alone.${hasChances ? ` ${SAFE}` : ""}`,
        },
      ],
    },
  ];
}

/** What the first screen must say of the repositories. */
export function repositoryNotices(repositories: RepositoryFindings[]): Notice[] {
  const absent = repositories.filter(({ problem }) => problem !== null).map(({ name }) => name);
  const untried = repositories
    .filter(({ problem, tasks }) => !problem && tasks === 0)
    .map(({ name }) => name);
  const exceptions = repositories.flatMap(({ name, exception }) =>
    exception
      ? `In ${name}, use ${exception.a}: on its ${counted(exception.tasks, "task")} it beats ${exception.b} by ${points(exception.gap ?? 0, 0)}, which is more than chance.`
      : [],
  );
  return [
    ...exceptions.map(warning),
    ...(absent.length > 0 ? [warning(`No figure counts ${listed(absent)}, which could not be opened.`)] : []),
    ...(untried.length > 0 ? [info(`There is no scored trial yet in ${listed(untried)}.`)] : []),
    ...(repositories.some(({ weight }) => weight !== null)
      ? [info("The pick weighs each repository as mergerate.yaml says. Pass rates count every task alike.")]
      : []),
  ];
}
