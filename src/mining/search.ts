import { posix } from "node:path";
import { InputError } from "../domain/errors.js";
import type { Task } from "../domain/task.js";
import type { Repository } from "../git/repository.js";
import { type Candidate, changesIn, isUnder } from "./history/candidates.js";
import { isWhole } from "./history/grouping.js";
import { resolveRevision, sinceTime } from "./history/revisions.js";
import type { RoleOf } from "./split.js";

export interface SearchOptions {
  /** Commits and ranges. Without any, the whole history of HEAD. */
  revisions?: string[] | undefined;
  /** A date such as 2025-01-31, or an age such as "6 months". */
  since?: string | undefined;
  /** Only changes whose fix touches these files or folders, relative to the repository's root. */
  paths?: string[] | undefined;
}

/** What narrows a search besides the user's options. */
export interface Bounds {
  /** An older change would be aged out at once. */
  notBefore?: Date | undefined;
  /** A commit whose history has been mined already. */
  after?: string | undefined;
}

/** The changes that a search covers, each once. It can be walked any number of times. */
export type Candidates = () => AsyncGenerator<Candidate>;

/**
 * Checks the options, and returns the walk. Whatever a revision names is a candidate, so that it gets a verdict.
 * Of the whole history, only the changes with the makings of a task are.
 */
export async function openSearch(
  options: SearchOptions & Bounds,
  gradedBy: Task["gradedBy"],
  roleOf: RoleOf,
  repository: Repository,
): Promise<Candidates> {
  const named: string[][] = [];
  for (const revision of options.revisions ?? []) named.push(await resolveRevision(revision, repository));
  const asked = options.since === undefined ? undefined : sinceTime(options.since);
  const since = options.notBefore ? Math.max(asked ?? 0, options.notBefore.getTime()) : asked;
  const paths = await existingPaths(options.paths ?? [], repository);
  const hasMakings = (change: Candidate): boolean =>
    change.base !== "" &&
    (change.commits[0].isDamaged ||
      (gradedBy === "tests" ? isWhole(change) : !change.split.hasTests && change.split.code.length > 0));

  async function* history(): AsyncGenerator<Candidate> {
    const revisions = ["HEAD", ...(options.after ? [`^${options.after}`] : [])];
    for await (const change of changesIn(repository, { revisions, since, roleOf }))
      if (hasMakings(change) && isUnder(paths, change)) yield change;
  }
  async function* namedBy(revisions: string[]): AsyncGenerator<Candidate> {
    if (revisions.includes("--no-walk"))
      return yield* changesIn(repository, { revisions, since: undefined, roleOf });
    for await (const change of changesIn(repository, { revisions, since, roleOf }))
      if (isUnder(paths, change)) yield change;
  }
  async function* listed(): AsyncGenerator<Candidate> {
    const seen = new Set<string>();
    for (const revisions of named) {
      for await (const change of namedBy(revisions)) {
        if (!seen.has(change.commit)) yield change;
        for (const { commit } of change.commits) seen.add(commit);
      }
    }
  }
  return named.length > 0 ? listed : history;
}

async function existingPaths(given: string[], repository: Repository): Promise<string[]> {
  const paths = given.map((path) => posix.relative(repository.root, posix.resolve(repository.root, path)));
  for (const [at, path] of paths.entries()) {
    const touching = ["rev-list", "-n", "1", "HEAD", "--", `:(literal)${path || "."}`];
    if (path.startsWith("..") || (await repository.git(touching)).length === 0) {
      throw new InputError(
        `No commit has changed anything under --path ${JSON.stringify(given[at])}.`,
        "Give a folder or a file relative to the repository's root, such as packages/api.",
      );
    }
  }
  return paths.includes("") ? [] : paths;
}
