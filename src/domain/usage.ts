import { z } from "zod";

/** Four disjoint buckets: `input` leaves out cached tokens, and `output` includes reasoning. */
export const Tokens = z.object({
  input: z.number(),
  cacheRead: z.number(),
  cacheWrite: z.number(),
  output: z.number(),
});
export type Tokens = z.infer<typeof Tokens>;

export const Usage = z.object({
  tokens: Tokens,
  /** Model calls. */
  steps: z.number(),
  /** US dollars, or null where a price is unknown. */
  cost: z.number().nullable(),
  /** The models that answered. */
  models: z.array(z.string()),
});
export type Usage = z.infer<typeof Usage>;

export const NO_TOKENS: Tokens = { input: 0, cacheRead: 0, cacheWrite: 0, output: 0 };

export function addTokens(a: Tokens, b: Tokens): Tokens {
  return {
    input: a.input + b.input,
    cacheRead: a.cacheRead + b.cacheRead,
    cacheWrite: a.cacheWrite + b.cacheWrite,
    output: a.output + b.output,
  };
}

export function totalTokens({ input, cacheRead, cacheWrite, output }: Tokens): number {
  return input + cacheRead + cacheWrite + output;
}
