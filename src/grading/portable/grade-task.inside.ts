// Grades the workspace of an exported task, with the kit that lies beside this file. Its argument is the folder for
// the verdict. When it fails it leaves none, so that a fault of the machine is not taken for a zero.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { INSIDE } from "../../domain/inside.js";
import { gitEnvironment } from "../../git/git.js";
import { createMirror } from "../../workspace/bundles.js";
import { ownGit } from "../../workspace/git-folder.js";
import { runSteps } from "../../workspace/run-step.js";
import { runSetup, servicesAfterSetup } from "../../workspace/setup.js";
import { Staging } from "../../workspace/staging.js";
import { StepLog } from "../../workspace/step-log.js";
import { layHiddenTests, stagedTests } from "../hidden-tests.js";
import { judge, reasonAgainst, withTampering } from "../judge.js";
import { runSuite } from "../run-suite.js";
import type { TestTree } from "../run-tests.js";
import { inPlace } from "./in-place.js";
import { cleanArguments, KIT, type KitTask, settingsOf, VERDICT } from "./kit.js";
import { tapLines, withoutMarkers } from "./test-log.js";

const kit = dirname(fileURLToPath(import.meta.url));
const [out = "."] = process.argv.slice(2);
const task: KitTask = JSON.parse(readFileSync(join(kit, KIT.task), "utf8"));
const { recipe, baseTree } = task;
const required = [...task.failToPass, ...task.passToPass];
const temporary = (): string => mkdtempSync(join(tmpdir(), "mergerate-"));

const source = await createMirror(temporary(), { objectFormat: task.objectFormat, shallow: "" });
const objects = [join(kit, KIT.objects), join(INSIDE.workspace, ".git", "objects")].find(existsSync);
writeFileSync(join(source.objects, "info", "alternates"), `${objects}\n`);
const staging = await Staging.create(temporary(), source, baseTree);
const onWorkspace = { GIT_WORK_TREE: INSIDE.workspace };

await staging.apply(readFileSync(join(kit, KIT.tests)));
const target = { base: baseTree, commit: await staging.writeTree(), recipe, testFiles: task.testFiles };
await staging.reset(baseTree);

await ownGit(staging.folder, source, ["update-index", "-q", "--refresh"], { env: onWorkspace });
execFileSync(
  process.execPath,
  [join(kit, "capture.mjs"), ...recipe.dependencies.flatMap((set) => set.folders)],
  {
    cwd: INSIDE.workspace,
    env: gitEnvironment({
      ...onWorkspace,
      GIT_DIR: staging.folder,
      HOME: staging.folder,
      GIT_CONFIG_NOSYSTEM: "1",
    }),
  },
);
await layHiddenTests(staging, target);

async function attempt(): Promise<{ failing: string[]; reason: string | undefined }> {
  await ownGit(staging.folder, source, cleanArguments(recipe), { env: onWorkspace });
  await staging.checkOut(INSIDE.workspace);
  const reports = temporary();
  const box = inPlace({ [INSIDE.programs]: kit, [INSIDE.reports]: reports }, temporary());
  const settings = { ...settingsOf(recipe), timeoutSeconds: recipe.timeoutSeconds };
  const log = new StepLog();
  const buildFailure = await runSteps(box, recipe.build, settings, log);
  await runSetup(box, recipe, settings, log);
  await staging.checkOut(INSIDE.workspace, await stagedTests(staging, target));
  const runInto =
    (into: StepLog): TestTree["run"] =>
    (suite) =>
      runSuite(box, suite, reports, { ...settings, services: servicesAfterSetup(recipe) }, into);
  // Other harnesses show a result for every test, so all are run.
  const seen = await judge({ run: runInto(log), buildFailure }, task, "all");
  const judgement = await withTampering(
    seen,
    { target, staging, run: (suite) => runInto(new StepLog())(suite) },
    task,
  );
  process.stdout.write(withoutMarkers(log.text));
  return { failing: judgement.failing, reason: reasonAgainst(judgement, task) };
}

// The kit holds no fix to run as a control, so a second run is all that tells a failure from a busy machine.
const first = await attempt();
const { failing, reason } = first.reason === undefined ? first : await attempt();
process.stdout.write(reason === undefined ? "Resolved.\n" : `Unresolved: ${reason}.\n`);
mkdirSync(out, { recursive: true });
// Harbor would prefer this file, which the code under test could have written.
rmSync(join(out, "reward.json"), { force: true, recursive: true });
// A reader of the tests alone must reach the same verdict where the report was not believed.
writeFileSync(
  join(out, VERDICT.tests),
  tapLines(required, reason && !failing.some((id) => required.includes(id)) ? required : failing),
);
writeFileSync(join(out, VERDICT.reward), reason === undefined ? "1\n" : "0\n");
