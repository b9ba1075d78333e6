import { resolve } from "node:path";
import { z } from "zod";
import { checkedOptions } from "../domain/checked-options.js";
import { collectFrom } from "../exchange/handout/collect.js";
import { type HandedOut, handOut } from "../exchange/handout/hand-out.js";
import type { CommonOptions } from "../project/context.js";
import { openProject } from "../project/open.js";
import { chooseTasks } from "../running/choose-tasks.js";
import type { RunResult } from "../trials/summary.js";

export interface HandoutOptions extends CommonOptions {
  /** The name under which reports show the agent. */
  agent: string;
  /** A folder outside the repository, for this agent and attempt alone. */
  out: string;
  /** Ids or commit prefixes. The default is every task that is neither dropped nor unfair. */
  tasks?: string[] | undefined;
  /** A variant of the request. The default is `original`. */
  request?: string | undefined;
  /** The default is 1. */
  attempt?: number | undefined;
}

export interface CollectOptions extends CommonOptions {
  /** The folder that `handout` wrote. */
  folder: string;
  /** The agent has tried every workspace there, so one that is untouched is a failure. */
  tried?: boolean | undefined;
}

const CheckedOptions = z.object({ attempt: z.int().positive().default(1) });

/** Writes the next task's request and workspace, for an agent that cannot run in our sandbox. */
export async function handout(options: HandoutOptions): Promise<HandedOut> {
  const { attempt } = checkedOptions(CheckedOptions, options);
  using project = await openProject(options);
  using _lock = project.store.lock();
  const { agent, tasks, request } = options;
  const chosen = chooseTasks(project, { tasks, requests: request === undefined ? [] : [request] });
  return await handOut(project, chosen, { agent, attempt, folder: resolve(project.directory, options.out) });
}

/** Captures and grades the work in the workspaces that `handout` wrote. */
export async function collect(options: CollectOptions): Promise<RunResult> {
  using project = await openProject(options);
  using _lock = project.store.lock();
  return await collectFrom(project, resolve(project.directory, options.folder), options.tried ?? false);
}
