import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join, relative } from "node:path";
import { addSettings, settingsText, withSettings } from "../config/add-settings.js";
import { userConfigFile } from "../config/folders.js";
import { repositoryFile } from "../config/load.js";
import { Config } from "../config/schema.js";
import { readSettings, type Settings } from "../config/settings-file.js";
import { decodeText } from "../domain/decode-text.js";
import { InputError } from "../domain/errors.js";
import { sentences } from "../domain/phrases.js";
import { maySettingsMend } from "../domain/rejection.js";
import { writeOutput } from "../files/write-output.js";
import { writeWhole } from "../files/write-whole.js";
import { diagnose } from "../mining/diagnosis/diagnosis.js";
import { requireHistory } from "../mining/history/revisions.js";
import { accepts, askModel, modelFor, type Try } from "../mining/init/ask-model.js";
import { detectedFor } from "../mining/init/detected.js";
import { ownSettings } from "../mining/init/propose.js";
import { mainFailure, type Proof, prove } from "../mining/init/prove.js";
import { type MiningSettings, miningSettings } from "../mining/settings.js";
import type { CommonOptions } from "../project/context.js";
import { openMachine } from "../project/machine.js";
import { openAlone } from "../project/open.js";
import type { Member } from "../project/project.js";
import { failureSentence, type InitResult, settingsComment } from "../report/init.js";
import { validateOn } from "./mine.js";

export interface InitOptions {
  /** The model to ask where detection fails, or false to ask none. The default is one whose key is set. */
  model?: string | false | undefined;
}
const LOG = "init.log";

/**
 * Shows how the project is tested, and proves that on a recent commit. Where that fails, a model may propose settings,
 * which are kept only if a commit then becomes a task. `approve` is asked before the model is, and before a file is written.
 */
export async function init(options: CommonOptions & InitOptions = {}): Promise<InitResult> {
  using project = await openAlone(options);
  const { repository, store, emit, signal } = project;
  using _lock = store.lock();
  await requireHistory(repository);
  const path = settingsPath(project);
  const own = ownSettings(project.config, existsSync(path) ? await readSettings(path) : {});
  const named = typeof options.model === "string" ? modelFor(project, options.model) : undefined;

  await using machine = await openMachine(project);
  const settingsWith = (extra: Settings): Promise<MiningSettings> =>
    miningSettings(Config.parse(withSettings(project.config, extra)), repository);
  const attempt: Try = async (settings) => {
    const execute = validateOn(machine, project);
    const proof = await prove(await settingsWith(settings), { repository, execute, emit });
    signal?.throwIfAborted();
    return { settings, proof };
  };
  emit({ type: "stage", message: "Trying the tests of recent commits" });
  const first = await attempt({});
  const asked =
    options.model !== false && mayBeMended(first.proof)
      ? await askModel(project, named ?? modelFor(project), {
          first,
          own,
          attempt,
          reason: failureSentence(mainFailure(first.proof)),
        })
      : undefined;

  const last = asked?.rounds.at(-1) ?? first;
  const { settings, proof } = last.proof.task ? last : first;
  const [hasFile, hasSettings] = [existsSync(path), Object.keys(settings).length > 0];
  const settingsFile =
    hasFile || hasSettings ? relative(project.directory, path) : userConfigFile(project.env);
  const { task } = proof;
  const result: InitResult = {
    proof: task ? { commit: task.commit, title: task.title, failToPass: task.failToPass.length } : null,
    detected: await detectedFor(proof, await settingsWith(settings), { repository, settingsFile }),
    failure: task ? null : failureOf(last.proof, asked?.advice, project),
    model: asked?.model ?? null,
    settings,
    file: null,
  };
  const isWanted = task && (!hasFile || hasSettings);
  return isWanted ? { ...result, file: await offerFile(path, result, project) } : result;
}

function settingsPath({ configFile, repository: { root } }: Member): string {
  return configFile ?? repositoryFile(root) ?? join(root, "mergerate.yaml");
}

function mayBeMended(proof: Proof): boolean {
  const reason = mainFailure(proof)?.reason;
  return !proof.task && (reason === undefined || maySettingsMend(reason));
}

function failureOf(proof: Proof, further: string | undefined, { store }: Member): InitResult["failure"] {
  const failure = mainFailure(proof);
  if (!failure) {
    const advice = "Set `test` in mergerate.yaml, and `testPaths` if the tests have unusual names.";
    return { commit: null, advice: sentences(advice, further).join(" "), logTail: null };
  }
  const { settings: _settings, log, ...commit } = failure;
  const diagnosis = diagnose(0, [failure], () => log);
  if (log) store.logs.write(LOG, log);
  return {
    commit: { ...commit, log: log ? store.logs.path(LOG) : undefined },
    advice: sentences(diagnosis?.advice, further).join(" "),
    logTail: diagnosis?.logTail ?? null,
  };
}

async function offerFile(path: string, result: InitResult, project: Member): Promise<InitResult["file"]> {
  const comment = settingsComment(result);
  const text = settingsText(result.settings, comment);
  const lines = [
    `${existsSync(path) ? "To be added to" : "To be written as"} ${path}:`,
    ...text
      .trimEnd()
      .split("\n")
      .map((line) => `  ${line}`),
  ];
  const written = await accepts(project, { lines, question: "Write it?" });
  // It is read only now, since the user may have edited it while the tests ran.
  if (written && existsSync(path)) {
    const present = await decodeText(await readFile(path));
    if (present === undefined) throw new InputError(`${JSON.stringify(path)} is not text.`, "Mend the file.");
    await writeOutput(path, addSettings(present, result.settings, comment));
  } else if (written) writeWhole(path, text);
  return { path, text, written };
}
