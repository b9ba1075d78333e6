import { DEFAULT_MODELS } from "../../agents/settings.js";
import { newSettings } from "../../config/add-settings.js";
import type { Settings } from "../../config/settings-file.js";
import type { Proposal } from "../../domain/approval.js";
import { MergerateError } from "../../domain/errors.js";
import { usd } from "../../domain/figures.js";
import { NO_TOKENS } from "../../domain/usage.js";
import { ModelAccess } from "../../models/access.js";
import { Buyer } from "../../models/calls/buyer.js";
import { consultant } from "../../models/calls/consultant.js";
import { chooseModel, type Model } from "../../models/calls/model.js";
import type { Question } from "../../models/calls/question.js";
import { hasKey } from "../../models/providers.js";
import { redact } from "../../models/redact.js";
import type { Member } from "../../project/project.js";
import { questionFor, type Round, settingsIn } from "./propose.js";

export type Try = (settings: Settings) => Promise<Round>;

const MOST_ROUNDS = 4;

export function modelFor({ config, env, emit }: Member, named = config.requests.model): Caller | undefined {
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

/** The model, how many of its proposals were tried, and the US dollars that this command spent. */
export interface AskedModel {
  name: string;
  rounds: number;
  cost: number | null;
}

/** `reason` opens the plan, and says why a model is needed. */
export async function askModel(
  project: Member,
  caller: Caller | undefined,
  { first, own, attempt, reason }: { first: Round; own: Settings; attempt: Try; reason: string },
): Promise<{ model: AskedModel | null; rounds: Round[]; advice?: string }> {
  const rounds = [first];
  if (!caller) {
    const advice = "With an API key set, `mergerate init` can have a model find the settings.";
    return { model: null, rounds, advice };
  }
  const { model, access } = caller;
  const { repository, store, emit } = project;
  const buyer = new Buyer(access, project);
  let isAccepted: boolean | undefined;
  const consult = consultant({
    replies: store.replies,
    retry: true,
    buy: async (_, question) => {
      isAccepted ??= await accepts(project, planOf(question, caller, reason));
      return isAccepted ? buyer.buy(model, question) : undefined;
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
  const used = { name: model.id, rounds: rounds.length - 1, cost: buyer.bought.cost };
  return { model: isAccepted || rounds.length > 1 ? used : null, rounds, ...(advice && { advice }) };
}

/** A proposal under which every test passes, fix or no fix, may run no test at all, so that too gets another round. */
function isWorthARound({ proof }: Round): boolean {
  return !proof.task && !proof.failures.some(({ reason }) => reason === "missing-tool");
}

function planOf(
  { system, prompt, replyCharacters }: Question,
  { model, access }: Caller,
  reason: string,
): Proposal {
  // A later round also carries a log, and a model may reason before it replies.
  const tokens = {
    ...NO_TOKENS,
    input: Math.round((system.length + prompt.length) / 3.5) + 2000,
    output: replyCharacters,
  };
  const cost = access.prices.costOf({ model: model.id, provider: model.provider, tokens });
  const lines = [
    reason,
    `${model.id} at ${new URL(model.provider.baseUrl).host} can propose settings, in up to ${MOST_ROUNDS} rounds. A bad reply is asked for once more.`,
    cost === null
      ? "The cost is unknown, since the model has no price."
      : `Likely cost: ${usd(cost)} a round, and ${usd(cost * MOST_ROUNDS)} for all of them.`,
    "It is sent file names, the manifests, the CI files, the start of two tests and the failing log.",
    "Its commands run in the sandbox, where an install has the network and any registries that you granted.",
  ];
  return { lines, question: "Ask the model?" };
}

/** Here a no is an answer, and what was found is still shown. */
export async function accepts({ approve, signal }: Member, proposal: Proposal): Promise<boolean> {
  try {
    await approve(proposal);
    return true;
  } catch (error) {
    signal?.throwIfAborted();
    if (error instanceof MergerateError) return false;
    throw error;
  }
}
