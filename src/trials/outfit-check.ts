import type { AgentHost } from "../agents/host.js";
import { outfitOf, packagedTools } from "../agents/outfit.js";
import { isControl } from "../domain/agent.js";
import { digest } from "../domain/digest.js";
import { remember } from "../domain/remember.js";
import type { TrialSpec } from "../domain/trial.js";
import { findLeak } from "../workspace/leaks.js";
import type { WorkspacePorts } from "../workspace/ports.js";
import { exposedFix } from "./unfit-task.js";

type Ports = WorkspacePorts & { agents: AgentHost };

/**
 * Searches what an agent brings into its sandbox for a task's fix, once. Its program may depend on a later release
 * of the project, and cannot run with that hidden.
 */
export class OutfitCheck {
  private readonly leaks = new Map<string, Promise<string | undefined>>();

  async ensure(spec: TrialSpec, ports: Ports): Promise<void> {
    const { agent, task } = spec;
    if (isControl(agent.harness)) return;
    const key = digest([agent.fingerprint, task.base, task.commit, task.recipe.image]);
    const leak = await remember(this.leaks, key, () => search(spec, ports));
    if (leak) throw exposedFix(task, agent.name, leak);
  }
}

async function search({ agent, task }: TrialSpec, ports: Ports): Promise<string | undefined> {
  const { tools, mounts } = await outfitOf(agent, ports);
  const programs = await packagedTools(tools, ports.agents.env);
  if (programs.length === 0 && mounts.length === 0) return undefined;
  return findLeak(task, { image: task.recipe.image, tools, mounts }, ports, programs);
}
