import { lstatSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { isWithin, type Rule, viewRules } from "../paths.js";
import type { Mount } from "../sandbox.js";

export interface HostView {
  options: string[];
  /** These go last, since a later mount may need a mount point in a cover. */
  closingOptions: string[];
  mounts: Mount[];
}

/** Shows these paths of the host, read-only, and covers the hidden ones that lie among them. */
export function hostView(shown: string[], hidden: string[], nullDevice: string): HostView {
  const links = shown.filter((path) => dirname(path) === "/" && lstatSync(path).isSymbolicLink());
  // Binding a link shows what it leads to under a second name, where it must be covered too.
  const aliases = shown.flatMap((path) => {
    const real = realpathSync(path);
    const within =
      real === path || links.includes(path) ? [] : hidden.filter((secret) => isWithin(real, secret));
    return within.map((secret) => path + secret.slice(real.length));
  });
  const rules = viewRules(shown, [...hidden, ...aliases]);
  const isFolderCover = ({ path, show }: Rule): boolean => !show && statSync(path).isDirectory();
  const optionsOf = (rule: Rule): string[] => {
    const { path, show } = rule;
    if (links.includes(path)) return ["--symlink", readlinkSync(path), path];
    if (show) return ["--ro-bind", path, path];
    return isFolderCover(rule) ? ["--tmpfs", path] : ["--dev-bind", nullDevice, path];
  };
  return {
    options: rules.flatMap(optionsOf),
    closingOptions: rules.filter(isFolderCover).flatMap(({ path }) => ["--remount-ro", path]),
    mounts: rules.map(({ path }) => ({ source: path, target: path, mode: "read" })),
  };
}
