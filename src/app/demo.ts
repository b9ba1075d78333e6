import { mkdtemp, readdir } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { type Config, RepositorySettings, UserSettings } from "../config/schema.js";
import { InputError, MergerateError, messageOf } from "../domain/errors.js";
import type { Family } from "../domain/family.js";
import { DEMO_AGENT } from "../domain/inside.js";
import { makeFolder } from "../files/make-folder.js";
import { type CommonOptions, contextOf } from "../project/context.js";
import { openAlone } from "../project/open.js";
import type { Member } from "../project/project.js";
import type { Report } from "../report/findings.js";
import { reportOn } from "../report/on-project.js";
import { Catalogue } from "../requests/catalogue.js";
import { BUGS } from "../trials/demo/bugs.js";
import { SCRIPTED_MODELS, serveScriptedModels } from "../trials/demo/models.js";
import { SOURCE_FILE, writeDemoRepository } from "../trials/demo/repository.js";
import type { FinishedTrial } from "../trials/summary.js";
import { mineProject } from "./mine.js";
import { runOn } from "./run.js";

export interface DemoOptions {
  /** A new or empty folder for the repository. The default is a temporary one. */
  out?: string | undefined;
}

export interface DemoResult {
  /** The agents follow a script, and their token counts and prices are invented. */
  scripted: true;
  /** The generated repository, which stays. */
  repository: string;
  /** Those on the original requests. */
  trials: FinishedTrial[];
  /** One task's request, split into its fields. */
  family: Family | undefined;
  report: Report;
}

const PROVIDER = "scripted";
const ASKED_AGAIN = "scripted-small";

/** Generates a small repository, and mines, runs and reports on it with scripted agents. No key, no network. */
export async function demo(options: CommonOptions & DemoOptions = {}): Promise<DemoResult> {
  const { directory, emit } = contextOf(options);
  const folder = await emptyFolder(options.out && resolve(directory, options.out));
  const stage = (message: string): void => emit({ type: "stage", message });
  stage(`1/4 Generating a small repository in ${folder}`);
  await writeDemoRepository(folder);
  using opened = await openAlone({
    ...options,
    directory: folder,
    config: undefined,
    approve: async () => {},
  });
  using models = await serveScriptedModels();
  const project: Member = { ...opened, config: demoConfig(opened.config, models.url) };

  stage("2/4 Mining its history: each fix must turn its tests from failing to passing");
  const { tasks, rejected } = await mineProject(project, { limit: BUGS.length });
  if (rejected.length > 0) {
    throw new MergerateError(
      `The demo's own commits gave ${tasks.length} tasks, and ${rejected.length} were rejected as ${rejected[0]?.reason}.`,
      `Run \`mergerate doctor\`, and \`mergerate -C ${folder} mine\` for the log.`,
    );
  }
  stage("3/4 Running three scripted agents in the sandbox. Their prices are invented, and nothing is spent");
  const { trials } = await runOn(project, { agents: SCRIPTED_MODELS.map(({ name }) => name) });
  stage(`4/4 Asking ${ASKED_AGAIN} again, without saying what should happen`);
  await runOn(project, { agents: [ASKED_AGAIN], requests: ["no-D"] });
  const [family] = new Catalogue(project.store).all().sort((a, b) => a.id.localeCompare(b.id));
  return { scripted: true, repository: folder, trials, family, report: reportOn(project).report };
}

/** Of the user's settings only those of the machine stay, so that the demo comes out the same for everyone. */
function demoConfig(own: Config, baseUrl: string): Config {
  const agents = SCRIPTED_MODELS.map(({ name }) => [
    name,
    {
      provider: PROVIDER,
      model: name,
      command: `node ${DEMO_AGENT} ${name} ${SOURCE_FILE}`,
    },
  ]);
  const shared = RepositorySettings.parse({
    agents: Object.fromEntries(agents),
    prices: Object.fromEntries(SCRIPTED_MODELS.map(({ name, price }) => [name, price])),
  });
  // The demo runs no code but ours, so a Mac needs no container engine for it.
  const sandbox = own.sandbox === "auto" && process.platform === "darwin" ? "sandbox-runtime" : own.sandbox;
  return { ...UserSettings.strip().parse(own), ...shared, sandbox, providers: { [PROVIDER]: { baseUrl } } };
}

async function emptyFolder(path: string | undefined): Promise<string> {
  if (!path) return mkdtemp(join(tmpdir(), "mergerate-demo-"));
  const next = "Give --out a new or empty folder.";
  const entries = makeFolder(path).then(() => readdir(path));
  const found = await entries.catch((error: unknown) => {
    throw new InputError(`Cannot make the folder ${JSON.stringify(path)}: ${messageOf(error)}`, next);
  });
  if (found.length === 0) return path;
  throw new InputError(`The folder ${JSON.stringify(path)} is not empty.`, next);
}
