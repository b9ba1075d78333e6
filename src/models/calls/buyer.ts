import type { Emit } from "../../domain/events.js";
import { inParallel } from "../../domain/in-parallel.js";
import type { ModelAccess } from "../access.js";
import { redactValues } from "../redact.js";
import type { ConsultantOptions } from "./consultant.js";
import { type OpenQuestion, totalOf } from "./estimate.js";

type Buy = ConsultantOptions["buy"];
type Work<Item, Result> = (item: Item, buy: Buy) => Promise<Result>;

/** The questions that the work would have to buy. */
export async function rehearse<Item>(items: Item[], work: Work<Item, unknown>): Promise<OpenQuestion[]> {
  const open: OpenQuestion[] = [];
  for (const item of items) await work(item, async (model, question) => void open.push({ model, question }));
  return open;
}

/** Buys one command's replies, and keeps count of what they cost. */
export class Buyer {
  private readonly costs: (number | null)[] = [];

  constructor(
    private readonly access: ModelAccess,
    private readonly context: { emit: Emit; signal?: AbortSignal | undefined },
  ) {}

  /** The cost is in US dollars, or null if any price is unknown. */
  get bought(): { calls: number; cost: number | null } {
    return { calls: this.costs.length, cost: totalOf(this.costs) };
  }

  readonly buy: Buy = async (model, question) => {
    const { callModel } = await import("./call.js");
    const reply = await callModel(model, question, { access: this.access, signal: this.context.signal });
    this.costs.push(reply.cost);
    return { ...reply, text: redactValues(reply.text, this.access.secrets) };
  };

  /** Works on the items, `most` at a time, and shows progress under `label`. */
  forEach<Item, Result>(
    items: Item[],
    { most, label }: { most: number; label: string },
    work: Work<Item, Result>,
  ): Promise<Result[]> {
    let done = 0;
    return inParallel(items, most, async (item) => {
      const result = await work(item, this.buy);
      const spent = this.bought.cost ?? undefined;
      this.context.emit({ type: "progress", label, done: ++done, total: items.length, spent });
      return result;
    });
  }
}
