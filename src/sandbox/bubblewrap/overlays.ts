import { mkdirSync, symlinkSync } from "node:fs";
import { basename } from "node:path";
import type { Layer } from "../layers.js";

/** Best first: a mount made just before bubblewrap starts, its own option (0.11 and later), or a copy. */
export const OVERLAY_METHODS = ["mount", "option", "copy"] as const;
export type OverlayMethod = (typeof OVERLAY_METHODS)[number];

// Unless an overlay is volatile, which bubblewrap's cannot be, the end of every command flushes the whole disk. A
// volatile one leaves a mark in its work folder that would forbid the next mount.
// The paths are relative because a comma or a colon in them would end the option.
const MOUNT_SCRIPT = `
[ ! -e "$2/work" ] || rm -rf work-*/work
while [ "$1" != -- ]; do
  mount -t overlay -o "userxattr,volatile,lowerdir=$1.lower,upperdir=$1,workdir=$2" overlay "$1.merged" || exit
  shift 2
done
shift
exec "$@"`;

/** The options that mount these layers, and a command to go before bubblewrap's, in the box's folder. */
export function mountLayers(
  layers: Layer[],
  method: OverlayMethod,
): { options: string[]; prelude: string[] } {
  const beforehand: string[] = [];
  const options = layers.flatMap(({ source, target, mode, overlay }) => {
    if (!overlay) return [mode === "read" ? "--ro-bind" : "--bind", source, target];
    if (method === "option")
      return ["--overlay-src", overlay.lower, "--overlay", source, overlay.work, target];
    symlinkSync(overlay.lower, `${source}.lower`);
    mkdirSync(`${source}.merged`);
    beforehand.push(basename(source), basename(overlay.work));
    return ["--bind", `${source}.merged`, target];
  });
  const prelude = ["unshare", "-Urm", "sh", "-c", MOUNT_SCRIPT, "sh", ...beforehand, "--"];
  return { options, prelude: beforehand.length > 0 ? prelude : [] };
}
