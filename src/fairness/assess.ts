import { type Demand, FAIRNESS_RULES, type Fairness } from "../domain/fairness.js";
import type { Task } from "../domain/task.js";
import type { Repository } from "../git/repository.js";
import { type Part, readChange, type TaskChange } from "./change.js";
import { giveawaysOf } from "./giveaway.js";
import { messageDemands } from "./messages.js";
import { nameDemands } from "./names.js";
import { packageDemands } from "./packages.js";
import { squeezed } from "./source.js";

/** Of one file. Enough to tell a copy by. */
const MOST_LINES = 1000;

/** Reads from git alone what a change's tests demand, and what would give its fix away. */
export async function assess(
  change: TaskChange & Pick<Task, "id"> & Partial<Pick<Task, "gradedBy" | "dependencyNames">>,
  repository: Repository,
): Promise<Fairness> {
  const read = await readChange(change, repository);
  const isBorrowed = ({ words: [first = "", ...rest] }: Demand): boolean =>
    rest.length === 0 && change.dependencyNames?.includes(first) === true;
  // Tests that grade nothing demand nothing.
  const ofTests =
    change.gradedBy === "review"
      ? []
      : [
          ...(await nameDemands(read)).filter((demand) => !isBorrowed(demand)),
          ...(await messageDemands(read)),
        ];
  const demands = [...ofTests, ...(await packageDemands(change, read, repository))];
  return {
    task: change.id,
    rules: FAIRNESS_RULES,
    demands,
    ...giveawaysOf(read, demands),
    added: Object.fromEntries(read.fix.map((part) => [part.path, addedLines(part)])),
  };
}

function addedLines({ added }: Part): string[] {
  return added
    .map(({ text }) => squeezed(text))
    .filter(Boolean)
    .slice(0, MOST_LINES);
}
