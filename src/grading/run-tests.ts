import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { isDiskFull } from "../domain/errors.js";
import { INSIDE } from "../domain/inside.js";
import type { Suite } from "../domain/recipe.js";
import { GitError } from "../git/git.js";
import type { Exit, Mount } from "../sandbox/sandbox.js";
import { openOffline } from "../workspace/offline.js";
import type { WorkspacePorts } from "../workspace/ports.js";
import { runStep, runSteps, type StepSettings } from "../workspace/run-step.js";
import { runSetup } from "../workspace/setup.js";
import { Staging } from "../workspace/staging.js";
import { StepLog } from "../workspace/step-log.js";
import { withTree } from "../workspace/workspace.js";
import { layHiddenTests, stagedTests, type TestTarget } from "./hidden-tests.js";
import type { PlantingSite } from "./planted-tests.js";
import { runSuite, type SuiteRun } from "./run-suite.js";
import { guardTests, PRISTINE_TESTS, RESTORE_TESTS } from "./test-guard.js";

/** A built tree in which suites can be run, any number of times. */
export interface TestTree {
  /** How the build failed, if it did. The suites still run, since they may not need it. */
  buildFailure: Exit | undefined;
  /** How a step of set-up failed, if one did. By itself that fails no patch. */
  setupFailure?: Exit | undefined;
  touchedTests: string[];
  run(suite: Suite, timeoutSeconds?: number): Promise<SuiteRun>;
  log(): string;
  site: PlantingSite;
}

export class PatchDoesNotApply extends Error {}

/** Lends a fresh, offline tree: the base, then the patch, then the hidden tests. Mining and trials both use it. */
export async function withTestTree<Result>(
  target: TestTarget,
  patch: Buffer,
  ports: WorkspacePorts,
  use: (tree: TestTree) => Promise<Result>,
  layTests = layHiddenTests,
): Promise<Result> {
  const { recipe } = target;
  const environment = await ports.environments.ensure(recipe, ports);
  await using folder = await ports.scratch.folder("tests");
  const tree = join(folder.path, "tree");
  const reports = join(folder.path, "reports");
  const pristine = join(folder.path, "pristine");
  await Promise.all([mkdir(tree), mkdir(reports), mkdir(pristine)]);

  const staging = await Staging.create(join(folder.path, "staging"), ports.repository, target.base);
  await staging.apply(patch).catch((error: unknown) => {
    throw error instanceof GitError && !isDiskFull(error) ? new PatchDoesNotApply(error.message) : error;
  });
  const touchedTests = await layTests(staging, target);
  await staging.checkOut(tree);
  const rewrittenTests = guardTests(
    tree,
    recipe.build.length > 0 || recipe.setup ? await stagedTests(staging, target) : [],
  );

  const mounts: Mount[] = [
    ...withTree(tree, environment),
    { source: reports, target: INSIDE.reports, mode: "write" },
    { source: pristine, target: PRISTINE_TESTS, mode: "read" },
  ];
  await using box = await openOffline({ ...environment, mounts }, ports);
  const { env, path, services } = environment;
  const settings: StepSettings = { env, path, timeoutSeconds: recipe.timeoutSeconds, signal: ports.signal };
  const log = new StepLog();
  const buildFailure = await runSteps(box, recipe.build, settings, log);
  const site: PlantingSite = {
    target,
    staging,
    run: (suite) => runSuite(box, suite, reports, { ...settings, services }, new StepLog()),
  };
  const setupFailure = await runSetup(box, recipe, settings, log);
  const rewritten = rewrittenTests();
  if (rewritten.length > 0) {
    await staging.checkOut(pristine, rewritten);
    const restoring = { ...settings, path: [], env: { MERGERATE_TESTS: PRISTINE_TESTS } };
    const exit = await runStep(box, RESTORE_TESTS, restoring, log);
    if (exit.code !== 0) {
      log.note("[no test is run, since those that the build changed could not be put back]");
      const run = async (suite: Suite): Promise<SuiteRun> => ({ suite, exit, cases: [] });
      return await use({ buildFailure: exit, touchedTests, site, run, log: () => log.text });
    }
  }
  return await use({
    buildFailure,
    setupFailure,
    touchedTests,
    site,
    run: (suite, timeoutSeconds = recipe.timeoutSeconds) =>
      runSuite(box, suite, reports, { ...settings, timeoutSeconds, services }, log),
    log: () => log.text,
  });
}
