import { join } from "node:path";
import { cacheFolder, homeFolder, type Variables } from "../config/folders.js";
import { digest } from "../domain/digest.js";
import { Scratch } from "../files/scratch.js";
import type { Repository } from "../git/repository.js";
import { chooseSandbox } from "../sandbox/choose.js";
import type { SandboxNeeds } from "../sandbox/needs.js";
import { runtimes } from "../toolchains/registry.js";
import { Cache } from "../workspace/cache/cache.js";
import { Environments } from "../workspace/environments.js";
import type { WorkspacePorts } from "../workspace/ports.js";
import type { Member } from "./project.js";

export interface Machine extends WorkspacePorts, AsyncDisposable {
  cache: Cache;
}

/** This machine's sandbox, cache and scratch space, ready to work on a project. No sandbox, no run. */
export async function openMachine(
  project: Pick<Member, "repository" | "config" | "env" | "emit" | "signal" | "inFolder">,
  downloadsKey = downloadsKeyOf(project.repository),
): Promise<Machine> {
  const { repository, config, env, emit, signal } = project;
  const scratch = await openScratch(env);
  try {
    const environments = new Environments({ config, env, emit }, downloadsKey);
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
        if (environments.hasInstalled && !signal?.aborted) await cache.trim();
      },
    };
  } catch (error) {
    await scratch[Symbol.asyncDispose]();
    throw error;
  }
}

/** An install can read and change every download, private packages and compiled code too, so each repository has its own. */
export function downloadsKeyOf({ common }: Repository): string {
  return digest(common);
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
    inFolder,
  }: Pick<Member, "config" | "env" | "emit" | "signal" | "inFolder"> & { repository: Repository | undefined },
  scratch: Scratch,
): SandboxNeeds {
  const answers = repository
    ? [...repository.checkouts, repository.common, repository.objects, repository.store]
    : [];
  const neighbours = inFolder?.offLimits ?? [];
  const hidden = [...new Set([homeFolder(env), ...answers, ...neighbours, cacheFolder(env)])];
  return {
    languages: runtimes,
    config,
    env,
    scratch,
    hidden,
    root: repository?.root,
    neighbours,
    emit,
    signal,
  };
}
