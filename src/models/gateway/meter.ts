import type { ToolCall, TranscriptStep } from "../../domain/transcript.js";
import { addTokens, NO_TOKENS, type Tokens, totalTokens, type Usage } from "../../domain/usage.js";
import type { Prices } from "../prices/prices.js";
import { emptyReply, type Reply } from "../protocols/protocol.js";
import type { Call } from "./admission.js";

const BYTES_PER_TOKEN = 4;

export interface Charge {
  model: string;
  tokens: Tokens;
  /** US dollars, or null where the price is unknown. */
  cost: number | null;
}

/** One trial's model calls: what they cost, and what was said in them. */
export class Meter {
  readonly steps: TranscriptStep[] = [];
  /** Calls whose usage the provider never stated in full. */
  estimated = 0;
  private readonly charges: Charge[] = [];
  private unanswered: ToolCall[] = [];

  constructor(private readonly prices: Prices) {}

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
  recordRequest(call: Call): string {
    const { prompt, results } = call.protocol.news(call.body);
    for (const [id, result] of results) {
      const asked = this.unanswered.find((tool) => tool.id === id && tool.result === undefined);
      if (asked) asked.result = result;
    }
    this.unanswered = this.unanswered.filter((tool) => tool.result === undefined);
    return prompt;
  }

  /** What a call will cost at the least, judged by its size. */
  forecast(call: Call): Charge {
    return this.priced(call, emptyReply(), estimate(call, emptyReply()));
  }

  record(call: Call, prompt: string, reply: Reply): Charge {
    const counted = reply.complete ? countedIn(reply) : undefined;
    if (!counted) this.estimated += 1;
    const charge = this.priced(call, reply, counted ?? estimate(call, reply));
    const { reasoning, text, calls } = reply;
    this.steps.push({ at: new Date().toISOString(), prompt, reasoning, text, calls, ...charge });
    this.unanswered.push(...calls);
    return charge;
  }

  private priced(call: Call, reply: Reply, tokens: Tokens): Charge {
    const model = reply.model || call.model;
    const purchase = { ...reply, model: call.model, answeredAs: model, provider: call.provider, tokens };
    return { model, tokens, cost: this.prices.costOf(purchase) };
  }
}

/** Some servers fill in zeros where they have counted nothing. */
function countedIn({ tokens }: Reply): Tokens | undefined {
  return tokens && totalTokens(tokens) > 0 ? tokens : undefined;
}

/** A cut stream is billed all the same, so what the provider did not count is judged by its size. */
function estimate(call: Call, reply: Reply): Tokens {
  const known = countedIn(reply) ?? { ...NO_TOKENS, input: Math.ceil(call.bytes / BYTES_PER_TOKEN) };
  const written = reply.reasoning + reply.text + reply.calls.map(({ input }) => input).join("");
  return {
    ...known,
    output: Math.max(known.output, Math.ceil(Buffer.byteLength(written) / BYTES_PER_TOKEN)),
  };
}
