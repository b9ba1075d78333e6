// bubblewrap binds the host's device nodes. A box that root starts owns them, and `chmod` there would change them for
// the whole machine.
import { statSync } from "node:fs";
import { open } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";

const DEVICES = ["null", "zero", "full", "random", "urandom", "tty"];
const MOUNT_READ_ONLY = `for name in ${DEVICES.join(" ")}; do mount --bind -o ro /dev/$name /dev/$name || exit; done; exec "$@"`;

export interface Devices {
  /** The folder of the nodes that the box is to use. */
  folder: string;
  /** Options for bubblewrap. */
  options: string[];
  /** A command to go before bubblewrap's. */
  prelude: string[];
}

/** Copies of the nodes in `folder`, which are quickest, or else the host's own, read-only. */
export async function devicesFor(folder: string): Promise<Devices> {
  if (!ownsDevices() || !(await copyDevices(folder)))
    return { folder: "/dev", options: [], prelude: readOnlyDevices() };
  const options = DEVICES.flatMap((name) => ["--dev-bind", join(folder, name), `/dev/${name}`]);
  return { folder, options, prelude: [] };
}

/** A command to go before one that starts bubblewrap. A device on a read-only mount can still be written to. */
export function readOnlyDevices(): string[] {
  return ownsDevices() ? ["unshare", "-Urm", "sh", "-c", MOUNT_READ_ONLY, "sh"] : [];
}

function ownsDevices(): boolean {
  return process.platform === "linux" && statSync("/dev/null").uid === process.getuid?.();
}

async function copyDevices(folder: string): Promise<boolean> {
  try {
    await execa("cp", ["-a", ...DEVICES.map((name) => `/dev/${name}`), folder]);
    await (await open(join(folder, "null"), "w")).close();
    return true;
  } catch {
    // The root of a user namespace cannot make nodes, and a `nodev` file system cannot open them.
    return false;
  }
}
