import { posix } from "node:path";
import type { Recipe } from "../../domain/recipe.js";
import type { Snapshot } from "../../git/snapshot.js";
import { toolchainNamed } from "../../toolchains/registry.js";
import { quoted } from "../../toolchains/shell.js";

export interface Installing {
  /** As a developer would type them at the root. The recipe's own only work in our sandbox. */
  commands: string[];
  /** Paths that they may make. */
  leftovers: string[];
}

export function installingOf({ dependencies }: Recipe, base: Snapshot): Installing {
  const commands = new Set<string>();
  const leftovers: string[] = [];
  for (const set of dependencies) {
    const { installers, installLeftovers } = toolchainNamed(set.toolchain).runtime;
    leftovers.push(...set.folders);
    const installed: string[] = [];
    const folders = new Set([".", ...Object.keys(set.files).map(posix.dirname)]);
    for (const folder of [...folders].sort((a, b) => a.length - b.length)) {
      const [, command] =
        Object.entries(installers).find(([name]) => base.files.has(posix.join(folder, name))) ?? [];
      // A workspace's members are installed from its root.
      if (!command || installed.some((outer) => outer === "." || folder.startsWith(`${outer}/`))) continue;
      installed.push(folder);
      commands.add(folder === "." ? command : `(cd ${quoted(folder)} && ${command})`);
      leftovers.push(...installLeftovers.map((name) => posix.join(folder, name)));
    }
  }
  return { commands: [...commands], leftovers };
}
