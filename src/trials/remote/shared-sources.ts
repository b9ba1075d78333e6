import { randomUUID } from "node:crypto";
import { stat } from "node:fs/promises";
import type { Redis } from "ioredis";
import pLimit from "p-limit";
import { InputError } from "../../domain/errors.js";
import type { Emit } from "../../domain/events.js";
import type { Scratch } from "../../files/scratch.js";
import type { Repository } from "../../git/repository.js";
import { downloadsKeyOf } from "../../project/machine.js";
import { withinSeconds } from "../../queue/connection.js";
import { removeFile, uploadFile } from "../../queue/files.js";
import { beyond, shapeOf, writeBundle } from "../../workspace/bundles.js";
import { Sources } from "./jobs.js";

const MB = 1024 ** 2;
const LARGEST_BUNDLE_MB = 2048;

export interface SourcePorts {
  redis: Redis;
  repository: Repository;
  scratch: Scratch;
  emit: Emit;
}

/** The coordinator's history as bundles in Redis, for as long as its command runs. */
export class SharedSources implements AsyncDisposable {
  private readonly bundles: { id: string; path: string }[] = [];
  private readonly tips: string[] = [];
  private readonly covered = new Set<string>();
  private readonly inTurn = pLimit(1);

  constructor(
    private readonly ports: SourcePorts,
    private readonly largestMb = LARGEST_BUNDLE_MB,
  ) {}

  /** Makes sure that Redis holds these commits with their history. Mining goes newest first, so one bundle mostly does. */
  cover(commits: string[]): Promise<Sources> {
    const { redis, repository } = this.ports;
    return this.inTurn(async () => {
      await this.bundle(commits.filter((commit) => !this.covered.has(commit)));
      for (const { id, path } of this.bundles) await uploadFile(redis, id, path);
      const bundles = this.bundles.map(({ id }) => id);
      return Sources.parse({ ...shapeOf(repository), bundles, downloadsKey: downloadsKeyOf(repository) });
    });
  }

  async [Symbol.asyncDispose](): Promise<void> {
    const removals = this.bundles.map(({ id }) => removeFile(this.ports.redis, id));
    await withinSeconds(2, Promise.all(removals)).catch(() => {});
  }

  private async bundle(commits: string[]): Promise<void> {
    const { repository, scratch, emit } = this.ports;
    const missing = commits.length === 0 ? [] : await beyond(repository, commits, this.tips);
    if (missing.length > 0) {
      if (this.bundles.length === 0) emit({ type: "stage", message: "Sending the history to the workers" });
      const path = await writeBundle(repository, missing, this.tips, (await scratch.folder("bundle")).path);
      const megabytes = Math.ceil((await stat(path)).size / MB);
      if (megabytes > this.largestMb) {
        throw new InputError(
          `This history takes ${megabytes} MB, and at most ${this.largestMb} MB go through Redis.`,
          "Work in a shallow clone that reaches back to the oldest task, such as `git clone --depth 2000` makes.",
        );
      }
      this.bundles.push({ id: randomUUID(), path });
      this.tips.push(...missing);
    }
    for (const commit of commits) this.covered.add(commit);
  }
}
