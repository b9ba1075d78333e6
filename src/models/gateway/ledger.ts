import type { Price } from "../../domain/provider.js";
import type { ToolCall, TranscriptStep } from "../../domain/transcript.js";
import { addTokens, NO_TOKENS, type Tokens, type Usage } from "../../domain/usage.js";
import { costOf } from "../prices.js";
import type { Reply } from "../protocols/protocol.js";
import type { Call } from "./admission.js";

const BYTES_PER_TOKEN = 4;

export interface Charge {
  model: string;
  tokens: Tokens;
  /** US dollars, or null where the price is unknown. */
  cost: number | null;
}

/** One trial's model calls: what they cost, and what was said in them. */
export class Ledger {
  readonly steps: TranscriptStep[] = [];
  /** Calls whose usage the provider never stated in full. */
  estimated = 0;
  private readonly charges: Charge[] = [];
  private unanswered: ToolCall[] = [];

  constructor(private readonly prices: Record<string, Price>) {}

  get usage(): Usage {
    return {
      tokens: this.charges.map(({ tokens }) => tokens).reduce(addTokens, NO_TOKENS),
      steps: this.steps.length,
      cost: this.charges.some(({ cost }) => cost === null) ? null : this.knownCost,
      models: [...new Set(this.charges.map(({ model }) => model))],
    };
  }

  get knownCost(): number {
    return this.charges.reduce((sum, { cost }) => sum + (cost ?? 0), 0);
  }

  add(charge: Charge): void {
    this.charges.push(charge);
  }

  /** Files a request's tool results with their calls, and returns what else it says. */
  hear(call: Call): string {
    const { prompt, results } = call.protocol.news(call.body);
    for (const [id, result] of results) {
      const asked = this.unanswered.find((tool) => tool.id === id && tool.result === undefined);
      if (asked) asked.result = result;
    }
    this.unanswered = this.unanswered.filter((tool) => tool.result === undefined);
    return prompt;
  }

  record(call: Call, prompt: string, reply: Reply): Charge {
    const tokens = reply.complete && reply.tokens ? reply.tokens : this.estimate(call, reply);
    const model = reply.model || call.model;
    const purchase = { ...reply, provider: call.provider.name, tokens };
    // The user's price is for the name that they wrote, and a provider may answer under a dated one.
    const names = Object.hasOwn(this.prices, call.model) ? [call.model] : [model, call.model];
    const costs = names.map((name) => costOf({ ...purchase, model: name }, this.prices));
    const charge = { model, tokens, cost: costs.find((cost) => cost !== null) ?? null };
    const { reasoning, text, calls } = reply;
    this.steps.push({ at: new Date().toISOString(), prompt, reasoning, text, calls, ...charge });
    this.unanswered.push(...calls);
    return charge;
  }

  /** A cut stream is billed all the same, so what the provider did not count is judged by its size. */
  private estimate(call: Call, reply: Reply): Tokens {
    this.estimated += 1;
    const sized = (text: string): number => Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);
    const known = reply.tokens ?? { ...NO_TOKENS, input: sized(call.payload) };
    const written = reply.reasoning + reply.text + reply.calls.map(({ input }) => input).join("");
    return { ...known, output: Math.max(known.output, sized(written)) };
  }
}
