import { InputError } from "../../domain/errors.js";
import { GitError } from "../../git/git.js";
import type { Repository } from "../../git/repository.js";

export const UNSHALLOW =
  "Run `git fetch --unshallow`. In GitHub Actions, give actions/checkout `fetch-depth: 0`.";

/** What to give `git log` for one REV: a commit alone, or a range. */
export async function resolveRevision(revision: string, repository: Repository): Promise<string[]> {
  const isRange = /\.\.|\^[!-]/.test(revision);
  const question = isRange ? [revision, "--"] : ["--verify", `${revision}^{commit}`];
  const answer = revision.startsWith("-") ? undefined : await ask(["rev-parse", ...question], repository);
  if (answer === undefined) {
    throw new InputError(
      `${JSON.stringify(revision)} is not a commit or a range of this repository.`,
      repository.isShallow
        ? `This is a shallow clone. ${UNSHALLOW}`
        : "Give a hash, a branch or a range such as v1.0..main; `git log --oneline` lists commits.",
    );
  }
  return isRange ? answer.split("\n").filter((line) => line !== "--") : ["--no-walk", answer];
}

/** The time that `--since` means, in milliseconds. Git would read any text as some date, so it is not asked. */
export function sinceTime(text: string, now = Date.now()): number {
  const days = { day: 1, week: 7, month: 30.44, year: 365.25 };
  const [, amount, unit] = /^(\d+)[ .]*(day|week|month|year)s?([ .]ago)?$/i.exec(text.trim()) ?? [];
  if (unit) return now - Number(amount) * days[unit.toLowerCase() as keyof typeof days] * 86_400_000;
  const time = /^\d{4}(-\d\d(-\d\d([T ].+)?)?)?$/.test(text) ? Date.parse(text) : Number.NaN;
  if (!Number.isNaN(time)) return time;
  throw new InputError(
    `--since ${JSON.stringify(text)} is not a date.`,
    'Write it as 2025-01-31, or as "6 months".',
  );
}

/** Refuses a repository that has no history, or that lacks the contents of its files. */
export async function requireHistory(repository: Repository): Promise<void> {
  const name = JSON.stringify(repository.root);
  if ((await ask(["rev-parse", "--verify", "HEAD"], repository)) === undefined)
    throw new InputError(
      `${name} has no commits yet.`,
      "Tasks come from history. Try `mergerate demo` meanwhile.",
    );
  const promisor = await ask(
    ["config", "--get-regexp", "^remote\\..*\\.(promisor|partialclonefilter)$"],
    repository,
  );
  if (promisor === undefined) return;
  const objects = await ask(
    ["rev-list", "--objects", "--missing=print", "--quiet", "-n", "200", "HEAD"],
    repository,
  );
  if (objects === "") return;
  const remote = /^remote\.(.*)\.\w+ /.exec(promisor)?.[1];
  throw new InputError(
    `${name} is a partial clone, so it lacks the files of older commits.`,
    `Run \`git config --unset remote.${remote}.partialclonefilter; git fetch --refetch ${remote}\`, or clone without --filter.`,
  );
}

/** Undefined when git says no. */
async function ask(args: string[], repository: Repository): Promise<string | undefined> {
  try {
    return (await repository.git(args)).toString().trim();
  } catch (error) {
    if (error instanceof GitError) return undefined;
    throw error;
  }
}
