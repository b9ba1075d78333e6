import type { CommonOptions } from "../project/context.js";
import { openProject } from "../project/open.js";
import { regradeIn } from "../running/run-policy.js";
import { openRunSession, type RunSessionOptions } from "../running/session.js";
import type { Regraded } from "../trials/regrade.js";

export type RegradeOptions = Omit<RunSessionOptions, "agents">;

/** Grades again every stored patch that was graded under earlier rules. It calls no model, and needs no key. */
export async function regrade(
  options: CommonOptions & RegradeOptions = {},
): Promise<{ regraded: Regraded[] }> {
  using project = await openProject(options);
  await using session = await openRunSession(project, { ...options, agents: ["nothing"] });
  const tasks = project.store.tasks.all().filter((task) => !task.dropped);
  return { regraded: await regradeIn(session, tasks) };
}
