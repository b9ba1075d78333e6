import { z } from "zod";
import { digest } from "../../domain/digest.js";
import type { ModelReply } from "../../domain/model-reply.js";
import type { Table } from "../../store/table.js";
import type { Charge } from "../gateway/meter.js";
import type { Model } from "./model.js";
import { type Question, QuestionRefused } from "./question.js";

/** A question whose reply must fit a schema and then pass a check of its meaning. */
export interface Consultation<Reply> extends Question {
  schema: z.ZodType<Reply>;
  /** What is wrong with a reply, a sentence each. */
  problems?(reply: Reply): string[];
}

export type Answer<Reply> = { reply: Reply } | { problems: string[] };
export type Consult = <Reply>(model: Model, consultation: Consultation<Reply>) => Promise<Answer<Reply>>;

export interface ConsultantOptions {
  replies: Pick<Table<ModelReply>, "get" | "put">;
  /** Buys a reply. Undefined leaves the question open, as in a rehearsal. */
  buy(model: Model, question: Question): Promise<(Charge & { text: string }) | undefined>;
  /** Buy again where the stored reply is a bad one. */
  retry?: boolean | undefined;
}

const MOST_COMPLAINTS = 6;

/** Answers from the store where it can. After a bad reply the model is told what was wrong, once. */
export function consultant({ replies, buy, retry }: ConsultantOptions): Consult {
  async function ask<Reply>(
    model: Model,
    question: Consultation<Reply>,
    again: boolean,
  ): Promise<Answer<Reply> | undefined> {
    const id = digest([
      model.provider.name,
      model.id,
      question.system,
      question.prompt,
      z.toJSONSchema(question.schema),
    ]);
    const stored = replies.get(id);
    const known = stored && judge(stored.text, question);
    if (known && ("reply" in known || !again)) return known;
    const bought = await buy(model, question);
    if (bought) replies.put({ id, ...bought });
    return bought && judge(bought.text, question);
  }

  return async (model, question) => {
    try {
      const first = await ask(model, question, false);
      if (!first || "reply" in first) return first ?? { problems: [] };
      const complaints = first.problems.slice(0, MOST_COMPLAINTS).map((problem) => `- ${problem}`);
      const prompt = [
        question.prompt,
        "",
        "An earlier reply was refused. Avoid its faults:",
        ...complaints,
      ].join("\n");
      return (await ask(model, { ...question, prompt }, retry === true)) ?? first;
    } catch (error) {
      if (error instanceof QuestionRefused) return { problems: [error.message] };
      throw error;
    }
  };
}

function judge<Reply>(text: string, { schema, problems }: Consultation<Reply>): Answer<Reply> {
  const json = jsonIn(text);
  if (json === undefined) return { problems: ["The reply was not a whole JSON object."] };
  const parsed = schema.safeParse(json);
  if (!parsed.success)
    return { problems: parsed.error.issues.map(({ path, message }) => `${path.join(".")}: ${message}.`) };
  const found = problems?.(parsed.data) ?? [];
  return found.length > 0 ? { problems: found } : { reply: parsed.data };
}

/** A server that enforces no schema lets a model put a fence or a sentence around its JSON. */
function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text.slice(text.indexOf("{"), text.lastIndexOf("}") + 1));
  } catch {
    return undefined;
  }
}
