import { join } from "node:path";
import { cacheFolder, homeFolder, type Variables } from "../config/folders.js";
import { Scratch } from "../files/scratch.js";
import type { Repository } from "../git/repository.js";
import { chooseSandbox } from "../sandbox/choose.js";
import type { SandboxNeeds } from "../sandbox/needs.js";
import { runtimes } from "../toolchains/registry.js";
import { Cache } from "../workspace/cache/cache.js";
import { Environments } from "../workspace/environments.js";
import type { WorkspacePorts } from "../workspace/ports.js";
import type { Project } from "./project.js";

export interface Machine extends WorkspacePorts, AsyncDisposable {
  cache: Cache;
}

/** This machine's sandbox, cache and scratch space, ready to work on a project. No sandbox, no run. */
export async function openMachine(
  project: Pick<Project, "repository" | "config" | "env" | "emit" | "signal">,
): Promise<Machine> {
  const { repository, config, env, emit, signal } = project;
  const scratch = await openScratch(env);
  try {
    const environments = new Environments({ config, env, emit });
    const cache = new Cache(cacheFolder(env), scratch, config.cacheGb * 1e9);
    return {
      sandbox: await chooseSandbox(sandboxNeeds(project, scratch)),
      repository,
      environments,
      cache,
      scratch,
      limits: config.limits,
      signal,
      [Symbol.asyncDispose]: async () => {
        await using _scratch = scratch;
        if (environments.hasInstalled) await cache.trim();
      },
    };
  } catch (error) {
    await scratch[Symbol.asyncDispose]();
    throw error;
  }
}

export function openScratch(env: Variables): Promise<Scratch> {
  return Scratch.open(join(cacheFolder(env), "scratch"));
}

export function sandboxNeeds(
  {
    repository,
    config,
    env,
    emit,
    signal,
  }: Pick<Project, "config" | "env" | "emit" | "signal"> & { repository: Repository | undefined },
  scratch: Scratch,
): SandboxNeeds {
  const answers = repository
    ? [...repository.checkouts, repository.common, repository.objects, repository.store]
    : [];
  const hidden = [homeFolder(env), ...answers, cacheFolder(env)];
  return { languages: runtimes, config, env, scratch, hidden, root: repository?.root, emit, signal };
}
