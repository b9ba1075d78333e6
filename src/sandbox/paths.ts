import { existsSync, realpathSync } from "node:fs";

/** True for the folder itself too. Both paths are absolute and normal. */
export function isWithin(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder === "/" ? folder : `${folder}/`);
}

/** Those of the paths that exist, with their links resolved. */
export function realPaths(paths: string[]): string[] {
  return [...new Set(paths.filter((path) => existsSync(path)).map((path) => realpathSync(path)))];
}

export interface Rule {
  path: string;
  show: boolean;
}

/** Outermost first, and only the rules that change something: of two nested paths, the inner one decides. */
export function viewRules(shown: string[], hidden: string[]): Rule[] {
  const candidates = [
    ...hidden.map((path) => ({ path, show: false })),
    ...shown.filter((path) => !hidden.includes(path)).map((path) => ({ path, show: true })),
  ].sort((a, b) => a.path.length - b.path.length);
  const rules: Rule[] = [];
  for (const rule of candidates) {
    const visible = rules.findLast(({ path }) => isWithin(path, rule.path))?.show ?? false;
    if (visible !== rule.show) rules.push(rule);
  }
  return rules;
}
