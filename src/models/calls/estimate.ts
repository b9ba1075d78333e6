import { counted, usd } from "../../domain/figures.js";
import { NO_TOKENS } from "../../domain/usage.js";
import { PRICE_ADVICE, type Prices } from "../prices/prices.js";
import type { Model } from "./model.js";
import type { Question } from "./question.js";

export interface OpenQuestion {
  model: Model;
  question: Question;
}

const CHARACTERS_PER_TOKEN = 3.5;
/** The schema, and the fields that earlier steps will add. */
const EXTRA_TOKENS = 400;

/** US dollars, or null if any price is unknown. */
export function totalOf(costs: (number | null)[]): number | null {
  return costs.reduce<number | null>((sum, cost) => (sum === null || cost === null ? null : sum + cost), 0);
}

/** The plan for the questions that a rehearsal found unanswered. `subject` is what they are about. */
export function planLines(open: OpenQuestion[], subject: string, prices: Prices): string[] {
  const cost = totalOf(
    open.map(({ model, question }) => {
      const input = (question.system.length + question.prompt.length) / CHARACTERS_PER_TOKEN + EXTRA_TOKENS;
      const output = question.replyCharacters / CHARACTERS_PER_TOKEN + EXTRA_TOKENS;
      const tokens = { ...NO_TOKENS, input: Math.round(input), output: Math.round(output) };
      return prices.costOf({ model: model.id, provider: model.provider, tokens });
    }),
  );
  const models = new Set(open.map(({ model }) => `${model.id} at ${new URL(model.provider.baseUrl).host}`));
  return [
    `About ${counted(open.length, "model call")} for ${subject}, to ${[...models].join(" and ")}. A bad reply is asked for once more.`,
    cost === null
      ? `The cost is unknown, since a model has no price. ${PRICE_ADVICE}`
      : `Likely cost: ${usd(cost)}. A model that reasons at length costs more.`,
  ];
}
