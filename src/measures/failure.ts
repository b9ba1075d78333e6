import { posix } from "node:path";
import type { Failure } from "../domain/failure.js";
import type { Grading } from "../domain/grading.js";
import type { Task } from "../domain/task.js";
import { EMPTY_PATCH } from "../domain/trial.js";
import { gradingLog } from "../store/logs.js";
import { toolchains } from "../toolchains/registry.js";
import { roleFinder } from "../toolchains/roles.js";
import { type DiffFile, diffFiles, sizeOf } from "../ui/diff/files.js";
import { capReached } from "./cap.js";
import type { Measure } from "./measure.js";

const NOT_COMPILED =
  /\[(build|setup) failed\]|could not compile|compilation (error|failed)|^(E +)?(Syntax|Indentation|Tab)Error: |Transform failed/im;
/** A file's name and a line's number, outside a JavaScript or Java stack trace. */
const PLACE_OF_ERROR = /^(?!\s+at ).{0,400}?([^\s/"]{1,200}\.\w+)(?::\[?|", line |\()\d/gm;

/** Why a failed attempt failed. */
export const failure: Measure<Failure> = {
  of({ trial, task, grading, store }) {
    if (grading?.outcome !== "unresolved") return undefined;
    if (capReached(trial)) return "capped";
    if (trial.ending === "crashed") return "crashed";
    if (!trial.patch || trial.patch === EMPTY_PATCH) return "no-change";
    if (grading.tampered) return "tampered";
    if (/^the (build failed|patch does not apply)/.test(grading.reason ?? "")) return "build";

    const files = diffFiles(store.patches.get(trial.patch).toString(), 0);
    if (onlyRewritesTests(grading, files)) return "tampered";
    const log = store.logs.read(gradingLog(trial.id)) ?? "";
    if (failsToCompile(log, files)) return "build";
    const failing = new Set(grading.failing);
    const stillFailing = task.failToPass.filter((id) => failing.has(id)).length;
    if (stillFailing === 0) return "broke-others";
    if (!sourcesOf(task).some((source) => files.some(({ path }) => path === source))) return "wrong-place";
    return stillFailing < task.failToPass.length && ranEverySuite(log, task) ? "partly" : "not-fixed";
  },
};

/**
 * Most runners compile as they go, so only their output tells of it. The fault must lie in the patch's own files: hidden
 * tests that call a name which the patch never added do not compile either.
 */
function failsToCompile(log: string, files: DiffFile[]): boolean {
  if (!NOT_COMPILED.test(log)) return false;
  const placed = [...log.matchAll(PLACE_OF_ERROR)].map(([, name]) => name);
  return files.some(({ path }) => placed.includes(posix.basename(path)));
}

/** Adding tests is ordinary work. Rewriting them, and nothing else, is not. */
function onlyRewritesTests({ touchedTests }: Grading, files: DiffFile[]): boolean {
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

/** The first release stopped at the first suite in which a hidden test failed, and a test that was not run has not passed. */
function ranEverySuite(log: string, { recipe }: Task): boolean {
  return recipe.suites.length < 2 || recipe.suites.every(({ command }) => log.includes(`$ ${command}`));
}
