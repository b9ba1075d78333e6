import { changedFiles } from "../../src/mining/history/changes.js";
import { mineHistory } from "../../src/mining/mine-history.js";
import { miningSettings } from "../../src/mining/settings.js";
import { rolesUnder, splitByName } from "../../src/mining/split.js";
import { openProject } from "../../src/project/open.js";

const RECIPE = { dependencies: [], build: [], suites: [], testPaths: [], timeoutSeconds: 60 };

/**
 * Mines a real history into a real store, and runs no test: every change with a fix and tests is accepted, unless
 * `reject` gives a reason. Each test file counts as one deciding test. `validated` has the titles that were tried.
 */
export async function mineOnPaper(repo, { reject = () => false, ...options } = {}) {
  using project = await openProject({ directory: repo.path, env: { HOME: repo.home } });
  const { repository } = project;
  const settings = await miningSettings(project.config, repository);
  const validated = [];
  const execute = async ({ settings: _, ...spec }) => {
    validated.push(spec.title);
    const { fixFiles, testFiles } = splitByName(await changedFiles(spec, repository), rolesUnder(settings));
    const tests = { failToPass: testFiles, passToPass: [], flaky: [], baseline: "taken" };
    const task = { ...spec, ...tests, fixFiles, testFiles, fixLines: 1, recipe: RECIPE, validatedOn: "" };
    const reason = testFiles.length === 0 ? "no-tests" : reject(task);
    return reason ? { reason, detail: "", log: "" } : { task };
  };
  const mined = await mineHistory(
    { limit: Infinity, parallel: () => 3, ...options },
    { ...project, settings, sources: { repository }, gradedBy: "tests", retry: false, execute },
  );
  return { ...mined, validated };
}
