import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join, relative } from "node:path";
import { DEFAULT_MODELS } from "../agents/settings.js";
import { addSettings, newSettings, settingsText, withSettings } from "../config/add-settings.js";
import { userConfigFile } from "../config/folders.js";
import { repositoryFile } from "../config/load.js";
import { Config } from "../config/schema.js";
import { readSettings, type Settings } from "../config/settings-file.js";
import type { Proposal } from "../domain/approval.js";
import { decodeText } from "../domain/decode-text.js";
import { InputError, MergerateError } from "../domain/errors.js";
import { usd } from "../domain/figures.js";
import { sentences } from "../domain/phrases.js";
import { maySettingsMend } from "../domain/rejection.js";
import { NO_TOKENS } from "../domain/usage.js";
import { writeOutput } from "../files/write-output.js";
import { writeWhole } from "../files/write-whole.js";
import { diagnose } from "../mining/diagnosis/diagnosis.js";
import { requireHistory } from "../mining/history/revisions.js";
import { detectedFor } from "../mining/init/detected.js";
import { ownSettings, questionFor, type Round, settingsIn } from "../mining/init/propose.js";
import { mainFailure, type Proof, prove } from "../mining/init/prove.js";
import { type MiningSettings, miningSettings } from "../mining/settings.js";
import { ModelAccess } from "../models/access.js";
import { consultant } from "../models/calls/consultant.js";
import { totalOf } from "../models/calls/estimate.js";
import { chooseModel, type Model } from "../models/calls/model.js";
import type { Question } from "../models/calls/question.js";
import { hasKey } from "../models/providers.js";
import { redact, redactValues } from "../models/redact.js";
import type { CommonOptions } from "../project/context.js";
import { openMachine } from "../project/machine.js";
import { openAlone } from "../project/open.js";
import type { Member } from "../project/project.js";
import { headline, type InitResult, settingsComment } from "../report/init.js";
import { validateOn } from "./mine.js";

export interface InitOptions {
  /** The model to ask where detection fails, or false to ask none. The default is one whose key is set. */
  model?: string | false | undefined;
}

type Try = (settings: Settings) => Promise<Round>;

const MOST_ROUNDS = 4;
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
      ? await askModel(project, named ?? modelFor(project), { first, own, attempt })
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

function modelFor({ config, env, emit }: Member, named = config.requests.model): Caller | undefined {
  const access = new ModelAccess(config, env, emit);
  const [usual] = Object.entries(DEFAULT_MODELS).flatMap(([name, model]) =>
    access.providers.some((provider) => provider.name === name && hasKey(provider)) ? `${name}/${model}` : [],
  );
  const name = named ?? usual;
  return name === undefined ? undefined : { model: chooseModel(name, access, "`init`"), access };
}

interface Caller {
  model: Model;
  access: ModelAccess;
}

async function askModel(
  project: Member,
  caller: Caller | undefined,
  { first, own, attempt }: { first: Round; own: Settings; attempt: Try },
): Promise<Pick<InitResult, "model"> & { rounds: Round[]; advice?: string }> {
  const rounds = [first];
  if (!caller) {
    const advice = "With an API key set, `mergerate init` can have a model find the settings.";
    return { model: null, rounds, advice };
  }
  const { model, access } = caller;
  const { repository, store, emit, signal } = project;
  const costs: (number | null)[] = [];
  let isAccepted: boolean | undefined;
  const consult = consultant({
    replies: store.replies,
    retry: true,
    buy: async (_, question) => {
      isAccepted ??= await accepts(project, planOf(question, caller, first.proof));
      if (!isAccepted) return undefined;
      const { callModel } = await import("../models/calls/call.js");
      const reply = await callModel(model, question, { access, signal });
      costs.push(reply.cost);
      return { ...reply, text: redactValues(reply.text, access.secrets) };
    },
  });
  const tree = await repository.snapshot("HEAD");
  let advice: string | undefined;
  for (let last = first; rounds.length <= MOST_ROUNDS && isWorthARound(last); rounds.push(last)) {
    const question = await questionFor(tree, own, rounds);
    const answer = await consult(model, { ...question, prompt: redact(question.prompt, access.secrets) });
    if ("problems" in answer) {
      advice = isAccepted
        ? `Its last reply was refused: ${answer.problems[0]}`
        : "Or accept the plan, with `mergerate init --yes`, to have a model find the settings.";
      break;
    }
    emit({ type: "stage", message: `Trying proposal ${rounds.length} of ${model.id}` });
    last = await attempt(newSettings(settingsIn(answer.reply), own));
  }
  const used = { name: model.id, rounds: rounds.length - 1, cost: totalOf(costs) };
  return { model: isAccepted || rounds.length > 1 ? used : null, rounds, ...(advice && { advice }) };
}

/** A proposal under which every test passes, fix or no fix, may run no test at all, so that too gets another round. */
function isWorthARound({ proof }: Round): boolean {
  return !proof.task && !proof.failures.some(({ reason }) => reason === "missing-tool");
}

function planOf(
  { system, prompt, replyCharacters }: Question,
  { model, access }: Caller,
  proof: Proof,
): Proposal {
  // A later round also carries a log, and a model may reason before it replies.
  const tokens = {
    ...NO_TOKENS,
    input: Math.round((system.length + prompt.length) / 3.5) + 2000,
    output: replyCharacters,
  };
  const cost = access.prices.costOf({ model: model.id, provider: model.provider, tokens });
  const failure = mainFailure(proof);
  const lines = [
    headline({ proof: null, failure: failure ? { commit: failure, advice: "", logTail: null } : null }),
    `${model.id} at ${new URL(model.provider.baseUrl).host} can propose settings, in up to ${MOST_ROUNDS} rounds. A bad reply is asked for once more.`,
    cost === null
      ? "The cost is unknown, since the model has no price."
      : `Likely cost: ${usd(cost)} a round, and ${usd(cost * MOST_ROUNDS)} for all of them.`,
    "It is sent file names, the manifests, the CI files, the start of two tests and the failing log.",
    "Its commands run in the sandbox, where an install has the network and any registries that you granted.",
  ];
  return { lines, question: "Ask the model?" };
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

/** Here a no is an answer, and what was found is still shown. */
async function accepts({ approve, signal }: Member, proposal: Proposal): Promise<boolean> {
  try {
    await approve(proposal);
    return true;
  } catch (error) {
    signal?.throwIfAborted();
    if (error instanceof MergerateError) return false;
    throw error;
  }
}
