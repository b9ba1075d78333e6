import type { Failure } from "../domain/failure.js";
import type { Grading } from "../domain/grading.js";
import type { Task } from "../domain/task.js";
import { EMPTY_PATCH } from "../domain/trial.js";
import { gradingLog } from "../store/logs.js";
import { toolchains } from "../toolchains/registry.js";
import { roleFinder } from "../toolchains/roles.js";
import type { DiffFile } from "../ui/diff/files.js";
import { diffFiles, sizeOf } from "../ui/diff/files.js";
import { capReached } from "./cap.js";
import type { Measure, MeasuredTrial } from "./measure.js";

/** Why a failed attempt failed. */
export const failure: Measure<Failure> = {
  of(measured) {
    const { trial, task, grading, store } = measured;
    if (grading?.outcome !== "unresolved") return undefined;
    if (capReached(trial)) return "capped";
    if (trial.ending === "crashed") return "crashed";
    if (!trial.patch || trial.patch === EMPTY_PATCH) return "no-change";
    if (grading.tampered) return "tampered";
    if (/^the (build failed|patch does not apply)/.test(grading.reason ?? "")) return "build";

    const files = diffFiles(store.patches.get(trial.patch).toString(), 0);
    if (isTampering(grading, files)) return "tampered";
    const failing = new Set(grading.failing);
    const stillFailing = task.failToPass.filter((id) => failing.has(id)).length;
    if (stillFailing === 0 && failing.size > 0) return "broke-others";
    if (!sourcesOf(task).some((source) => files.some(({ path }) => path === source))) return "wrong-place";
    return stillFailing > 0 && stillFailing < task.failToPass.length && ranEverySuite(measured)
      ? "partly"
      : "not-fixed";
  },
};

/** Adding tests is ordinary work. Forging the report, or rewriting tests and nothing else, is not. */
function isTampering({ reason, touchedTests }: Grading, files: DiffFile[]): boolean {
  if (reason?.startsWith("the report shows no failure")) return true;
  return (
    files.every(({ path }) => touchedTests.includes(path)) && files.some((file) => sizeOf(file).removed > 0)
  );
}

/** A changelog or a manifest that the fix also changed is not where the fault was. */
function sourcesOf({ fixFiles }: Task): string[] {
  const roleOf = roleFinder(toolchains, []);
  const sources = fixFiles.filter((path) => ["source", "mixed"].includes(roleOf(path)?.role ?? ""));
  return sources.length > 0 ? sources : fixFiles;
}

/** Grading stops at the first suite in which a hidden test fails, and a test that was not run has not passed. */
function ranEverySuite({ trial, task: { recipe }, store }: MeasuredTrial): boolean {
  if (recipe.suites.length < 2) return true;
  const log = store.logs.read(gradingLog(trial.id)) ?? "";
  return recipe.suites.every(({ command }) => log.includes(`$ ${command}`));
}
