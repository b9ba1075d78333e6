import { lstatSync, mkdirSync, realpathSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { removeTree } from "../../files/remove.js";
import { copyTree } from "../layers.js";
import { clearWay } from "../mount-points.js";
import { isWithin } from "../paths.js";
import type { Mount } from "../sandbox.js";
import type { Place } from "./places.js";

/** Something of ours that stands in a writable folder for as long as the box lasts. */
interface Guest {
  root: string;
  path: string;
  /** Where what stood there is kept meanwhile. */
  aside: string;
}

/** Stands in for mounts. A folder is used where it is; an overlay is a copy, and a mount inside another is put there. */
export class Arrangement {
  readonly places: Place[] = [];
  readonly readable: string[] = [];
  readonly writable: string[] = [];
  /** For the check that the way to each mount is clear. */
  readonly mounts: Mount[] = [];
  private readonly guests: Guest[] = [];

  constructor(private readonly folder: string) {}

  async add({ target, mode, ...mount }: Mount): Promise<void> {
    const source = realpathSync(mount.source);
    const own = join(this.folder, `mount-${this.places.length}`);
    const spot = this.makeRoom(target, `${own}-aside`);
    const real = mode === "overlay" ? (spot ?? own) : source;
    if (mode === "overlay") {
      mkdirSync(real);
      await copyTree(source, real);
    } else if (spot) symlinkSync(source, spot);

    // An install may have written its own real path into its files, so the source of a copy stays readable.
    (mode === "write" ? this.writable : this.readable).push(source);
    if (real === own) this.writable.push(own);
    this.places.push({ inside: target, real });
    // Our own link must not be taken for one that is in the way.
    if (spot && mode !== "overlay") return;
    this.mounts.push({ source: real, target, mode: mode === "read" ? "read" : "write" });
  }

  /** Seatbelt lets a command replace a writable folder itself, with a link that the host would then follow. */
  mendFolders(): void {
    for (const folder of this.writable) {
      if (lstatSync(folder, { throwIfNoEntry: false })?.isDirectory()) continue;
      rmSync(folder, { force: true });
      mkdirSync(folder);
    }
  }

  async undo(): Promise<void> {
    for (const { root, path, aside } of this.guests.toReversed()) {
      if (!clearWay(root, dirname(path))) continue;
      await removeTree(join(root, path));
      renameSync(aside, join(root, path));
    }
  }

  /** The real path of a target that lies in a writable mount, emptied. Undefined for any other, and where the way is blocked. */
  private makeRoom(target: string, aside: string): string | undefined {
    const outer = this.mounts.findLast((mount) => isWithin(mount.target, target));
    if (outer?.mode !== "write") return undefined;
    const path = relative(outer.target, target);
    if (!clearWay(outer.source, path)) return undefined;
    renameSync(join(outer.source, path), aside);
    this.guests.push({ root: outer.source, path, aside });
    return join(outer.source, path);
  }
}
