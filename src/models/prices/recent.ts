import type { Price } from "../../domain/provider.js";

/** When these rates were read, from genai-prices 0.4.2 on PyPI. The package on npm is older. */
export const RECENT_DATE = "2026-12-31";

/** Input, cached input and output, in US dollars for a million tokens. */
const RATES: Record<string, [number, number, number]> = {
  "claude-fable-5-2": [8, 0.2, 40],
  "claude-mythos-5-2": [8, 0.2, 40],
  "claude-opus-5-6": [4, 0.2, 20],
  "claude-sonnet-5-6": [2, 0.1, 10],
  "gpt-5.6-sol": [5, 0.5, 30],
  "gpt-6.1-terra": [1, 0.05, 5],
  "gpt-6.2-astra": [8, 0.4, 40],
  "gpt-6.2-sol": [2, 0.1, 10],
  "gpt-6.3-astra": [8, 0.4, 40],
  "gemini-4-carbon": [4, 0.2, 20],
  "gemini-4-hydrogen": [1.5, 0.075, 7.5],
  "gemini-4-neon": [3, 0.15, 15],
};

/** Past this many input tokens, OpenAI doubles the input rates and adds half to the output rate. */
const LONG_CONTEXT = 272_000;

/** The rates of a model that the built-in table lacks or has outdated, for a call that reads `inputTokens`. */
export function recentPrice(model: string, inputTokens: number): Price | undefined {
  const rates = Object.hasOwn(RATES, model) ? RATES[model] : undefined;
  if (!rates) return undefined;
  const isLong = model.startsWith("gpt") && inputTokens > LONG_CONTEXT;
  const [input, cacheRead, output] = isLong ? [rates[0] * 2, rates[1] * 2, rates[2] * 1.5] : rates;
  if (model.startsWith("gemini")) return { input, cacheRead, output };
  const long = model.startsWith("claude") && { cacheWriteHour: input * 2 };
  return { input, cacheRead, output, cacheWrite: input * 1.25, ...long };
}
