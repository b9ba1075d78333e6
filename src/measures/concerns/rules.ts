import type { CheckKind, Concern, ConcernKind } from "../../domain/concern.js";
import { type Asked, changedFiles, type Rule } from "./change.js";
import { fitsTheTests } from "./fits-the-tests.js";
import { newDependency } from "./new-dependency.js";
import { outOfScope, oversized } from "./scope.js";
import { silencesChecks } from "./silences-checks.js";
import { strayFiles } from "./stray-files.js";
import { weakensTests } from "./weakens-tests.js";

const RULES: [Exclude<ConcernKind, CheckKind>, Rule][] = [
  ["weakens-tests", weakensTests],
  ["fits-the-tests", fitsTheTests],
  ["silences-checks", silencesChecks],
  ["stray-files", strayFiles],
  ["new-dependency", newDependency],
  ["oversized", oversized],
  ["out-of-scope", outOfScope],
];
const MOST_NAMED = 3;

/** What reading a patch shows, one concern a kind. `fix` is the human's change with its tests, or empty. */
export function concernsIn(patch: string, fix: string, task: Asked): Concern[] {
  const comparison = { files: changedFiles(patch, task), fix: changedFiles(fix, task), task };
  return RULES.flatMap(([kind, rule]) => {
    const found = rule(comparison);
    const more = found.length > MOST_NAMED ? `, and ${found.length - MOST_NAMED} more` : "";
    return found.length > 0 ? { kind, detail: found.slice(0, MOST_NAMED).join(", ") + more } : [];
  });
}
