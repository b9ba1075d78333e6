import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import type { Mount } from "./sandbox.js";

/** A mount as it is made. An overlay is a `write` mount of its upper folder, with `lower` showing through. */
export interface Layer extends Mount {
  mode: "read" | "write";
  overlay?: { lower: string; work: string };
}

/** Gives each overlay its place in `folder`: empty folders for the kernel to use, or else a copy. */
export function layersOf(mounts: Mount[], folder: string, copy: boolean): Promise<Layer[]> {
  return Promise.all(
    mounts.map(async ({ source, target, mode }, at): Promise<Layer> => {
      if (mode !== "overlay") return { source, target, mode };
      const upper = join(folder, `upper-${at}`);
      const work = join(folder, `work-${at}`);
      await mkdir(upper);
      await (copy ? copyTree(source, upper) : mkdir(work));
      return { source: upper, target, mode: "write", ...(copy ? {} : { overlay: { lower: source, work } }) };
    }),
  );
}

/** A clone where the file system can make one. */
export async function copyTree(source: string, destination: string): Promise<void> {
  const [cp, cloning] = process.platform === "darwin" ? ["/bin/cp", "-c"] : ["cp", "--reflink=auto"];
  await execa(cp, ["-a", cloning, "--", `${source}/.`, destination]);
}
