import type { Variables } from "../config/folders.js";
import type { Config } from "../config/schema.js";
import type { Emit } from "../domain/events.js";
import type { Limits } from "../domain/limits.js";
import type { Scratch } from "../files/scratch.js";
import { ModelAccess } from "../models/access.js";
import type { Sandbox } from "../sandbox/sandbox.js";

/** What this machine holds for agents: keys, programs and grants. None of it is in a trial's spec. */
export interface AgentHost {
  config: Config;
  env: Variables;
  emit: Emit;
  /** The user's repository, where there is one. */
  root: string | undefined;
  /** The roots of all its worktrees. */
  checkouts?: string[] | undefined;
  /** `root` is a folder that lists repositories, and `checkouts` are theirs. */
  spansSeveral?: boolean | undefined;
  models: ModelAccess;
}

export interface AgentPorts {
  agents: AgentHost;
  sandbox: Sandbox;
  scratch: Scratch;
  limits: Limits;
  signal: AbortSignal | undefined;
}

/** Make one for all of a run's trials, so that they pause together when a provider fails. */
export function agentHost(
  project: Pick<AgentHost, "config" | "env" | "emit"> & {
    repository?: { root: string; checkouts?: string[] };
    folder?: { root: string; checkouts: string[] };
  },
): AgentHost {
  const { config, env, emit } = project;
  const { root, checkouts } = project.folder ?? project.repository ?? {};
  const spansSeveral = project.folder !== undefined;
  return { config, env, emit, root, checkouts, spansSeveral, models: new ModelAccess(config, env, emit) };
}
