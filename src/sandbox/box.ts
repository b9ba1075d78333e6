import { mkdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Scratch } from "../files/scratch.js";
import { diskGauge } from "./limits/disk.js";
import { blockedMountPoint } from "./mount-points.js";
import type { Box, BoxSpec, Command, Exit, Mount } from "./sandbox.js";
import { type RunningCommand, supervise } from "./supervise.js";

/** A back end's share of a box. */
export interface Interior {
  gatewayPort: number;
  /** All that is mounted, in order. `write` marks each folder of the host that a command can change. */
  mounts: Mount[];
  launch(command: Command): Promise<RunningCommand>;
  asInside?(text: string): string;
  close?(): Promise<void>;
}

export const HOME = "/home/sandbox";
export const TOOLS = "/mergerate/tools";
/** On a private loopback any port would do. This one is below those that the kernel hands out. */
export const GATEWAY_PORT = 28417;

const CANNOT_RUN = 126;

/** What boxes have in common. `furnish` keeps its files in the folder that it is given. */
export async function openBox(
  { mounts, network, limits }: BoxSpec,
  scratch: Scratch,
  furnish: (folder: string) => Promise<Interior>,
): Promise<Box> {
  // Docker would make a missing source, and hide our mistake.
  for (const { source } of mounts) statSync(source);
  const folder = await scratch.folder("box");
  const opened = join(folder.path, "opened");
  let interior: Interior;
  try {
    interior = await furnish(folder.path);
    writeFileSync(opened, "");
  } catch (error) {
    await folder[Symbol.asyncDispose]();
    throw error;
  }
  const written = [folder.path, ...mounts.filter(({ mode }) => mode === "write").map(({ source }) => source)];

  return {
    gatewayUrl: network.mode === "gateway" ? `http://127.0.0.1:${interior.gatewayPort}` : undefined,
    asInside: interior.asInside ?? ((text) => text),
    async run(command) {
      command.signal?.throwIfAborted();
      const blocked = blockedMountPoint(interior.mounts);
      if (blocked) return refuse(blocked, command);
      const launch = await interior.launch(command);
      return supervise(
        { ...launch, gauges: [...launch.gauges, diskGauge(written, opened, limits)] },
        command,
        limits,
      );
    },
    async [Symbol.asyncDispose]() {
      await using _folder = folder;
      await interior.close?.();
    },
  };
}

/** A fresh HOME, temporary folders on disk, and the few files that name the user and `localhost`. */
export function ownMounts(folder: string, user: { uid: number; gid: number }): Mount[] {
  const folders = { home: HOME, tmp: "/tmp", "var-tmp": "/var/tmp" };
  const files = {
    // Agents run commands in the shell named here, and models write for bash.
    passwd: `sandbox:x:${user.uid}:${user.gid}::${HOME}:/bin/bash\nroot:x:0:0::/root:/bin/sh\nnobody:x:65534:65534::/:/bin/false\n`,
    group: `sandbox:x:${user.gid}:\nroot:x:0:\nnogroup:x:65534:\n`,
    "nsswitch.conf": "passwd: files\ngroup: files\nhosts: files dns\n",
  };
  const mounts: Mount[] = [];
  for (const [name, target] of Object.entries(folders)) {
    mkdirSync(join(folder, name));
    mounts.push({ source: join(folder, name), target, mode: "write" });
  }
  for (const [name, text] of Object.entries(files)) {
    writeFileSync(join(folder, name), text);
    mounts.push({ source: join(folder, name), target: `/etc/${name}`, mode: "read" });
  }
  return mounts;
}

/** The fault is that of whatever changed the tree, so the command fails and the sandbox does not. */
function refuse(target: string, command: Command): Exit {
  const message = `mergerate: not run, because a link or a file is in the way of ${JSON.stringify(target)}.\n`;
  command.onOutput?.(Buffer.from(message), "stderr");
  return { code: CANNOT_RUN, seconds: 0 };
}
