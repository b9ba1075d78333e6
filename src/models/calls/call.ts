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
import type { RequestInit } from "undici";
import { InputError, MergerateError, messageOf } from "../../domain/errors.js";
import { NO_TOKENS, type Tokens } from "../../domain/usage.js";
import type { ModelAccess } from "../access.js";
import type { Charge } from "../gateway/ledger.js";
import { costOf } from "../prices.js";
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
  const { text, usage } = await generateText({
    model: connect(model, access),
    system,
    prompt,
    output: { ...Output.text(), responseFormat: shape.responseFormat },
    maxOutputTokens: Math.ceil(replyCharacters / 2) + SPARE_TOKENS[makerOf(model.id) ? "maker" : "other"],
    maxRetries: RETRIES,
    abortSignal: signal,
    providerOptions: { openai: { store: false } },
  }).catch((error: unknown) => {
    signal?.throwIfAborted();
    throw explained(RetryError.isInstance(error) ? error.lastError : error, model, access);
  });
  const tokens = tokensOf(usage);
  const cost = tokens && costOf({ model: model.id, provider: model.provider.name, tokens }, access.prices);
  return { text, model: model.id, tokens: tokens ?? NO_TOKENS, cost };
}

function connect({ id, provider }: Model, access: ModelAccess): LanguageModel {
  const { name, api, baseUrl, key, keyVariable } = provider;
  const fetch = ((url: string, init: RequestInit) =>
    access.fetch(provider, url, init)) as unknown as typeof globalThis.fetch;
  if (api === "anthropic") {
    // With no key at all, the SDK would look for one in this process's variables.
    const credential = keyVariable === "ANTHROPIC_AUTH_TOKEN" ? { authToken: key } : { apiKey: key ?? "" };
    return createAnthropic({ baseURL: `${baseUrl}/v1`, fetch, ...credential })(id);
  }
  if (name === "openai" && makerOf(id) === "openai")
    return createOpenAI({ baseURL: baseUrl, apiKey: key ?? "", fetch })(id);
  const baseURL = api === "google" ? `${baseUrl}/v1beta/openai` : baseUrl;
  return createOpenAICompatible({
    name: "compatible",
    baseURL,
    apiKey: key,
    fetch,
    supportsStructuredOutputs: true,
  })(id);
}

/** Null when the server counted nothing, which is not the same as a free call. */
function tokensOf({ inputTokens, inputTokenDetails, outputTokens }: LanguageModelUsage): Tokens | null {
  if (inputTokens === undefined || outputTokens === undefined) return null;
  const { cacheReadTokens: cacheRead = 0, cacheWriteTokens: cacheWrite = 0 } = inputTokenDetails;
  return { input: inputTokens - cacheRead - cacheWrite, cacheRead, cacheWrite, output: outputTokens };
}

function explained(error: unknown, { id, provider }: Model, access: ModelAccess): Error {
  const status = APICallError.isInstance(error) ? error.statusCode : undefined;
  const reason = redact(messageOf(error), access.secrets).replace(/\.?\s*$/, ".");
  const said = `${provider.name} at ${new URL(provider.baseUrl).host} ${status ? `answered ${status} for` : "failed to run"} ${JSON.stringify(id)}: ${reason}`;
  if (status === 401 || status === 403)
    return new InputError(said, `Check ${provider.keyVariable ?? "the provider's keyVariable"}.`);
  if (status === 404) return new InputError(said, "Check the model's name and the provider's address.");
  if (status === 400 || status === 413 || status === 422) return new QuestionRefused(said);
  return new MergerateError(
    said,
    "Run the same command once the provider answers. Earlier replies are stored.",
  );
}
