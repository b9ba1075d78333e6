import type { Task } from "../../domain/task.js";
import { FILE_MODE } from "../../git/snapshot.js";
import { judge, reasonAgainst } from "../../grading/judge.js";
import { withTestTree } from "../../grading/run-tests.js";
import { isCode, isTooling } from "../../toolchains/file-kinds.js";
import { languageOf, toolchains } from "../../toolchains/registry.js";
import type { Change } from "../../toolchains/toolchain.js";
import type { WorkspacePorts } from "../../workspace/ports.js";
import { fileName, Staging } from "../../workspace/staging.js";
import { type NewCode, newCodeIn } from "./new-code.js";

const MOST_NAMED = 3;
/** Types alone, and what a build or a package manager runs. */
const NO_BEHAVIOUR = /\.d\.[cm]?ts$|\.pyi$|(^|\/)(setup\.py|_?version\.py)$/;
const TEMPLATE = /\.(html?|jinja2?|j2|njk|hbs|ejs|tmpl|gohtml|ftl)$/;

/**
 * Tests that call only a new helper say nothing of whether anything uses it. So where a fix both adds code and changes
 * what was there, the new code is tried alone. If that passes, the task goes to reviewers.
 */
export async function forReviewIfUntested(
  task: Task,
  code: string[],
  change: Change,
  ports: WorkspacePorts,
): Promise<Task> {
  const files = await Promise.all(code.map(async (path) => ({ path, ...(await newCodeOf(path, change)) })));
  const changed = files.filter(
    ({ path, changes }) => changes && !isTooling(path) && !NO_BEHAVIOUR.test(path),
  );
  if (changed.length === 0 || !files.some(({ adds }) => adds)) return task;

  await using folder = await ports.scratch.folder("new-code");
  const staging = await Staging.create(folder.path, ports.repository, task.base);
  await staging.apply(await ports.repository.diff(task.base, task.commit, task.fixFiles));
  for (const { path, text } of files) {
    const old = change.before.files.get(path);
    if (!old) continue;
    const entry = text === undefined ? old : { mode: old.mode, blob: await staging.write(text) };
    await staging.place([{ ...fileName(path), entry }]);
  }
  const passes = await withTestTree(
    task,
    await staging.patchFrom(task.base),
    ports,
    async (tree) => reasonAgainst(await judge(tree, task, "hidden"), task) === undefined,
  );
  if (!passes) return task;
  const paths = changed.slice(0, MOST_NAMED).map(({ path }) => path);
  const more = changed.length > MOST_NAMED ? ` and ${changed.length - MOST_NAMED} more` : "";
  const { generated: _generated, baseline: _baseline, ...rest } = task;
  return {
    ...rest,
    gradedBy: "review",
    untested: `Its tests pass with the fix's new code alone, without its changes to ${paths.join(", ")}${more}.`,
    recipe: { ...task.recipe, suites: [], otherSuites: [] },
    failToPass: [],
    passToPass: [],
    flaky: [],
  };
}

/** Without `text`, a file that was there stays as it was. */
async function newCodeOf(path: string, { before, after }: Change): Promise<Partial<NewCode>> {
  const [old, now] = await Promise.all([before.read(path), after.read(path)]);
  const isProgram = isCode(path) || TEMPLATE.test(path);
  if (old === undefined) return { adds: isProgram };
  if (now === undefined || before.files.get(path)?.mode === FILE_MODE.symlink) return { changes: isProgram };
  // The tests inside a source file are no part of the fix.
  const holder = toolchains.find(
    (one) => one.language && one.language === languageOf(path) && one.roleOf(path) === "mixed",
  );
  return (await newCodeIn(path, old, holder?.layTests(path, now, old) ?? now)) ?? { changes: isProgram };
}
