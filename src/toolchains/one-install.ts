import { digest } from "../domain/digest.js";
import type { DependencySet } from "../domain/recipe.js";
import { quoted } from "./shell.js";

/** A toolchain has one install, however many separate projects the repository holds. */
export function oneInstall(toolchain: string, sets: DependencySet[]): DependencySet {
  const allOf = (key: "tools" | "optionalTools" | "folders" | "path"): string[] => [
    ...new Set(sets.flatMap((set) => set[key] ?? [])),
  ];
  const inventories = sets.flatMap(({ inventory }) =>
    inventory ? [`(cd ${quoted(inventory.cwd)} && ${inventory.command})`] : [],
  );
  return {
    toolchain,
    key: digest(sets.map(({ key, folders }) => [key, folders])),
    tools: allOf("tools"),
    optionalTools: allOf("optionalTools"),
    files: Object.assign({}, ...sets.map(({ files }) => files)),
    install: sets.flatMap(({ install }) => install),
    ...(inventories.length > 0 && { inventory: { command: [...new Set(inventories)].join("; "), cwd: "." } }),
    folders: allOf("folders"),
    env: Object.assign({}, ...sets.map(({ env }) => env)),
    path: allOf("path"),
    offlineEnv: Object.assign({}, ...sets.map(({ offlineEnv }) => offlineEnv)),
  };
}
