import { isDiskFull, MergerateError } from "../domain/errors.js";
import { GitError } from "../git/git.js";
import { isFolder, type Member, nameOf, type Project } from "./project.js";

export interface Outcomes<Result> {
  done: { member: Member; result: Result }[];
  failed: { member: Member; problem: string }[];
}

/**
 * Does the work in one repository after another. Where it fails in some, that is said, and the others go on. Where it
 * fails in all, the first failure is thrown. `failing` completes "The repository NAME …".
 */
export async function inEachMember<Result>(
  project: Project,
  failing: string,
  work: (member: Member) => Promise<Result>,
): Promise<Outcomes<Result>> {
  if (!isFolder(project)) return { done: [{ member: project, result: await work(project) }], failed: [] };
  const outcomes: Outcomes<Result> = { done: [], failed: [] };
  let first: unknown;
  for (const member of project.members) {
    try {
      outcomes.done.push({ member, result: await work(member) });
    } catch (error) {
      project.signal?.throwIfAborted();
      if (!(error instanceof MergerateError || error instanceof GitError) || isDiskFull(error)) throw error;
      first ??= error;
      const problem = error instanceof GitError ? error.message : `${error.message} ${error.next}`;
      outcomes.failed.push({ member, problem });
      const message = `The repository ${nameOf(member)} ${failing}. ${problem}`;
      project.emit({ type: "notice", level: "warning", message });
    }
  }
  if (outcomes.done.length === 0) throw first;
  return outcomes;
}
