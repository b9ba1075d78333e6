import { sep } from "node:path";
import { groupBy } from "../../../domain/group-by.js";
import type { Entry } from "../reader.js";

/**
 * Renames entries that share a name and a benchmark but not their settings, by the first part in which their
 * paths differ.
 */
export function distinguishSetups(entries: Entry[]): void {
  const namesakes = groupBy(
    entries,
    ({ setup, system, trials }) => setup && JSON.stringify([system.name, trials[0]?.suite]),
  );
  for (const group of namesakes.values()) {
    const setups = [...groupBy(group, ({ setup }) => setup?.settings).values()];
    if (setups.length === 1) continue;
    const labels = labelsOf(setups.map(([first]) => first?.setup?.path.split(sep) ?? []));
    for (const [at, alike] of setups.entries()) {
      for (const { system } of alike) system.name += ` (${labels[at]})`;
    }
  }
}

/** The shortest run of parts, from the first that differs, that tells all the paths apart. */
function labelsOf(paths: string[][]): string[] {
  const [first = []] = paths;
  const start = first.findIndex((part, at) => paths.some((path) => path[at] !== part));
  const longest = Math.max(...paths.map((path) => path.length));
  for (let end = start + 1; start >= 0 && end <= longest; end++) {
    const labels = paths.map((path) => path.slice(start, end).join("/"));
    if (new Set(labels).size === paths.length) return labels;
  }
  return paths.map((_, at) => `setup ${at + 1}`);
}
