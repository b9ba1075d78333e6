import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { Redis } from "ioredis";
import pLimit from "p-limit";
import type { Scratch, TemporaryFolder } from "../../files/scratch.js";
import type { Repository } from "../../git/repository.js";
import { GiveBack } from "../../queue/delivery.js";
import { downloadFile } from "../../queue/files.js";
import { addBundle, createMirror } from "../../workspace/bundles.js";
import type { WorkspacePorts } from "../../workspace/ports.js";
import type { Sources } from "./jobs.js";

type OpenMachine = (
  repository: Repository,
  downloadsKey: string,
) => Promise<WorkspacePorts & AsyncDisposable>;

interface Mirror {
  folder: TemporaryFolder;
  machine: WorkspacePorts & AsyncDisposable;
  bundles: Set<string>;
  users: number;
}

const MOST_IDLE = 2;

/**
 * A worker's copies of the coordinators' histories. They hold the fixes, so they stay where no sandbox sees them.
 * Each command gets a machine of its own, so that a failed install or a tool's version is not remembered for ever.
 */
export class Mirrors implements AsyncDisposable {
  private readonly mirrors = new Map<string, Mirror>();
  private readonly inTurn = pLimit(1);

  constructor(
    private readonly redis: Redis,
    private readonly scratch: Scratch,
    private readonly openMachine: OpenMachine,
  ) {}

  borrow(sources: Sources): Promise<{ machine: WorkspacePorts } & Disposable> {
    return this.inTurn(async () => {
      const [first = ""] = sources.bundles;
      const mirror = this.mirrors.get(first) ?? (await this.create(sources));
      this.mirrors.set(first, mirror);
      for (const id of sources.bundles) if (!mirror.bundles.has(id)) await this.fetch(id, mirror);
      mirror.users++;
      return { machine: mirror.machine, [Symbol.dispose]: () => void mirror.users-- };
    });
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close([...this.mirrors]);
  }

  private async create(sources: Sources): Promise<Mirror> {
    const kept = Math.max(MOST_IDLE, sources.repositories);
    await this.close([...this.mirrors].filter(([, { users }]) => users === 0).slice(0, -kept));
    const folder = await this.scratch.folder("mirror");
    const machine = await this.openMachine(await createMirror(folder.path, sources), sources.downloadsKey);
    return { folder, machine, bundles: new Set(), users: 0 };
  }

  private async close(mirrors: [string, Mirror][]): Promise<void> {
    for (const [id, { folder, machine }] of mirrors) {
      this.mirrors.delete(id);
      await using _folder = folder;
      await machine[Symbol.asyncDispose]();
    }
  }

  private async fetch(id: string, mirror: Mirror): Promise<void> {
    const path = join(mirror.folder.path, "incoming.bundle");
    if (!(await downloadFile(this.redis, id, path))) throw new GiveBack("Redis does not hold the sources.");
    await addBundle(mirror.machine.repository, path);
    await rm(path);
    mirror.bundles.add(id);
  }
}
