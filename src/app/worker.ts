import { randomUUID } from "node:crypto";
import { hostname } from "node:os";
import { cacheFolder } from "../config/folders.js";
import { loadConfig } from "../config/load.js";
import { counted } from "../domain/figures.js";
import type { Repository } from "../git/repository.js";
import { type CommonOptions, contextOf } from "../project/context.js";
import { type Machine, openMachine, openScratch } from "../project/machine.js";
import { connect, shownAddress } from "../queue/connection.js";
import { JobHandler } from "../running/worker-jobs.js";
import { trialsThatFit } from "../trials/capacity.js";
import { Mirrors } from "../trials/remote/mirrors.js";
import { TrialRunner } from "../trials/run-trial.js";
import { createMirror } from "../workspace/bundles.js";

export interface WorkerOptions {
  /** `redis://` or `rediss://`. A password may be in MERGERATE_REDIS_PASSWORD. */
  redis: string;
  /** Jobs at once. The default suits the machine's cores and memory. */
  parallel?: number | undefined;
}

export interface WorkerResult {
  name: string;
  jobs: number;
}

/** Validates commits, runs trials and grades patches for any coordinator on that Redis, until `signal` aborts. */
export async function worker(options: CommonOptions & WorkerOptions): Promise<WorkerResult> {
  const { serve } = await import("../queue/serve.js");
  const context = contextOf(options);
  const { env, emit, signal = new AbortController().signal } = context;
  const config = await loadConfig({ root: undefined, file: context.configFile, env });
  using redis = await connect(options.redis, env, emit);

  await using scratch = await openScratch(env);
  const machineFor = (repository: Repository, downloadsKey?: string): Promise<Machine> =>
    openMachine({ ...context, config, repository }, downloadsKey);
  const empty = await scratch.folder("empty");
  await using bare = await machineFor(await createMirror(empty.path, { objectFormat: "sha1", shallow: "" }));
  await using mirrors = new Mirrors(redis, scratch, machineFor);
  const { privateLoopback } = bare.sandbox;
  const runner = new TrialRunner({
    emit,
    privateLoopback,
    cache: cacheFolder(env),
    onRevalidated: () => {},
  });
  const handler = new JobHandler({ mirrors, bare, runner, own: { config, env, emit } });

  const name = `${hostname()}-${randomUUID().slice(0, 4)}`;
  const slots = options.parallel ?? trialsThatFit();
  const message = `Worker ${name} takes ${counted(slots, "job")} at a time from ${shownAddress(options.redis)}. Ctrl-C stops it.`;
  emit({ type: "notice", level: "info", message });
  await serve(slots, { redis, worker: name, signal, handle: (delivery) => handler.handle(delivery) });
  return { name, jobs: handler.done };
}
