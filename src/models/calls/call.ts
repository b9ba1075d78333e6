import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAI } from "@ai-sdk/openai";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import {
  APICallError,
  generateText,
  type LanguageModel,
  type LanguageModelUsage,
  Output,
  RetryError,
} from "ai";
import { InputError, MergerateError, messageOf } from "../../domain/errors.js";
import { plainModelName } from "../../domain/model-name.js";
import { NO_TOKENS, type Tokens } from "../../domain/usage.js";
import type { ModelAccess } from "../access.js";
import { faultOf } from "../gateway/faults.js";
import type { Charge } from "../gateway/meter.js";
import { object, parseObject } from "../protocols/json.js";
import { statedCost } from "../protocols/protocol.js";
import { makerOf } from "../providers.js";
import { redact } from "../redact.js";
import type { Model } from "./model.js";
import { type Question, QuestionRefused } from "./question.js";

const RETRIES = 4;
/** Room for a model that reasons before it answers. A small one that rambles is cut off here. */
const SPARE_TOKENS = { maker: 8000, other: 1500 };

/** One call. The reply's text comes back as it is, whether or not it fits the schema. */
export async function callModel(
  model: Model,
  { system, prompt, schema, replyCharacters }: Question,
  { access, signal }: { access: ModelAccess; signal: AbortSignal | undefined },
): Promise<Charge & { text: string }> {
  // The SDK would print its warnings among our output.
  Object.assign(globalThis, { AI_SDK_LOG_WARNINGS: false });
  const shape = Output.object({ schema });
  const { text, usage, response } = await generateText({
    model: connect(model, access),
    system,
    prompt,
    output: { ...Output.text(), responseFormat: shape.responseFormat },
    maxOutputTokens:
      Math.ceil(replyCharacters / 2) + SPARE_TOKENS[makerOf(plainModelName(model.id)) ? "maker" : "other"],
    maxRetries: RETRIES,
    abortSignal: signal,
    providerOptions: { openai: { store: false } },
  }).catch((error: unknown) => {
    signal?.throwIfAborted();
    throw explained(RetryError.isInstance(error) ? error.lastError : error, model, access);
  });
  const tokens = tokensOf(usage);
  const stated = statedCost(object(object(response.body).usage));
  const purchase = {
    model: model.id,
    answeredAs: response.modelId,
    provider: model.provider,
    statedCost: stated,
  };
  const cost = tokens && access.prices.costOf({ ...purchase, tokens });
  return { text, model: model.id, tokens: tokens ?? NO_TOKENS, cost };
}

/** The SDK writes the request and reads the reply. `access` knows the address and adds the credentials. */
function connect({ id, provider }: Model, access: ModelAccess): LanguageModel {
  const { name, api, cloud } = provider;
  const fetch = ((url: string, { headers, body, signal }: RequestInit) => {
    const kept = [...new Headers(headers)].filter(([header]) => !/^(authorization|x-api-key)$/.test(header));
    const request = { path: new URL(url).pathname, headers: Object.fromEntries(kept), model: id };
    return access.post(provider, { ...request, body: parseObject(String(body)) ?? {} }, signal ?? undefined);
  }) as unknown as typeof globalThis.fetch;
  // With no key at all, the SDK would look for one in this process's variables.
  const settings = {
    baseURL: `http://provider${api === "google" ? "/v1beta/openai" : "/v1"}`,
    apiKey: "none",
    fetch,
  };
  if (api === "anthropic") return createAnthropic(settings)(id);
  const isOpenAis = api === "openai" && /^(gpt-\d|chatgpt|codex|o\d)/.test(plainModelName(id));
  if (isOpenAis && (cloud || name === "openai")) return createOpenAI(settings)(id);
  return createOpenAICompatible({
    ...settings,
    name: "compatible",
    supportsStructuredOutputs: true,
    // OpenAI's models refuse the older name, which is the only one that some other servers know.
    transformRequestBody: ({ max_tokens, ...body }) => ({
      ...body,
      [isOpenAis ? "max_completion_tokens" : "max_tokens"]: max_tokens,
    }),
  })(id);
}

/** Null when the server counted nothing, which is not the same as a free call. */
function tokensOf({ inputTokens, inputTokenDetails, outputTokens }: LanguageModelUsage): Tokens | null {
  if (inputTokens === undefined || outputTokens === undefined || inputTokens + outputTokens === 0)
    return null;
  const { cacheReadTokens: cacheRead = 0, cacheWriteTokens: cacheWrite = 0 } = inputTokenDetails;
  return { input: inputTokens - cacheRead - cacheWrite, cacheRead, cacheWrite, output: outputTokens };
}

function explained(error: unknown, { id, provider }: Model, access: ModelAccess): Error {
  if (error instanceof InputError) return error;
  const status = APICallError.isInstance(error) ? error.statusCode : undefined;
  const reason = redact(messageOf(error), access.secrets).replace(/\.?\s*$/, ".");
  const said = `${provider.name} at ${new URL(provider.baseUrl).host} ${status ? `answered ${status} for` : "failed to run"} ${JSON.stringify(id)}: ${reason}`;
  const fault = status && faultOf(status, APICallError.isInstance(error) ? (error.responseBody ?? "") : "");
  if (fault === "account" || status === 403) {
    const key = provider.keyVariable ?? (provider.cloud ? "your sign-in" : "the provider's keyVariable");
    return new InputError(said, `Check ${key}, and what its account may still spend.`);
  }
  if (fault === "model") return new InputError(said, "Check the model's name and the provider's address.");
  if (status === 400 || status === 413 || status === 422) return new QuestionRefused(said);
  return new MergerateError(
    said,
    "Run the same command once the provider answers. Earlier replies are stored.",
  );
}
