import { isSameModel } from "../../domain/model-name.js";
import type { Seen } from "../../domain/trial.js";

/** What tells one of an agent's conversations from another. A call for a title or a summary offers no tools. */
export interface Speaker {
  model: string;
  hasTools: boolean;
}

interface Conversation extends Speaker {
  isNamed: boolean;
  /** When its last whole reply ended, by `performance.now()`. */
  answeredAt?: number;
  tokens: number;
  /** Its last reply asked for no tool, so the agent needed no further one. */
  isOver: boolean;
  /** The provider's last failure that no later call has made good. */
  failure?: { detail: string; since: number } | undefined;
}

interface Answer extends Seen {
  hasTools: boolean;
  tokens: number;
}

/** Tells an agent's main conversation from its calls on the side, and keeps how each has fared. */
export class Conversations {
  private readonly all: Conversation[] = [];
  private readonly answers: Answer[] = [];

  /** `named` is the model that the agent is meant to call. */
  constructor(private readonly named: string | undefined) {}

  /** With the named model, or else with tools, or else the longest. */
  private get main(): Conversation | undefined {
    const order = (a: Conversation, b: Conversation): number =>
      Number(b.isNamed) - Number(a.isNamed) || Number(b.hasTools) - Number(a.hasTools) || b.tokens - a.tokens;
    return this.all.toSorted(order)[0];
  }

  /** False for a call without tools to a model that the agent does not name, even if it is the first. */
  isMain(speaker: Speaker): boolean {
    const conversation = this.of(speaker);
    return conversation === this.main && this.couldBeMain(conversation);
  }

  get anyAnswered(): boolean {
    return this.answers.length > 0;
  }

  /** Whether the agent has made a call other than those that harnesses make on the side. */
  get reachedMain(): boolean {
    return this.all.some((conversation) => this.couldBeMain(conversation));
  }

  answeredSince(speaker: Speaker, moment = 0): boolean {
    return (this.of(speaker).answeredAt ?? 0) > moment;
  }

  /** A failure that was never made good. One that is `aside` need not have kept the agent from its work. */
  get failure(): { detail: string; aside: boolean } | undefined {
    const { main } = this;
    if (main?.failure) return { detail: main.failure.detail, aside: main.isOver };
    const detail = this.all.find(({ failure }) => failure)?.failure?.detail;
    return detail === undefined ? undefined : { detail, aside: true };
  }

  /** Returns for how many seconds that conversation has been failing, however often the agent has asked anew. */
  failed(speaker: Speaker, detail: string): number {
    const conversation = this.of(speaker);
    const since = conversation.failure?.since ?? performance.now();
    conversation.failure = { detail, since };
    return (performance.now() - since) / 1000;
  }

  /** The agent sends its tools' results, so it is still at work. A reply that seemed the last was a subagent's. */
  resumed(speaker: Speaker): void {
    this.of(speaker).isOver = false;
  }

  /** The provider works again, since it found a fault in the request. */
  objected(speaker: Speaker): void {
    this.of(speaker).failure = undefined;
  }

  /** An agent that is back at work in its main conversation has got over whatever failed before. */
  answered(speaker: Speaker, seen: Seen, reply: { tokens: number; asksForTools: boolean }): void {
    const conversation = this.of(speaker);
    conversation.answeredAt = performance.now();
    conversation.tokens += reply.tokens;
    conversation.isOver = speaker.hasTools && !reply.asksForTools;
    this.answers.push({ ...seen, hasTools: speaker.hasTools, tokens: reply.tokens });
    for (const mended of this.isMain(speaker) ? this.all : [conversation]) mended.failure = undefined;
  }

  /** The model that did most of the work. The named one counts if it had the last word, as it may hand work out. */
  get seen(): Seen | undefined {
    const withTools = this.answers.filter(({ hasTools }) => hasTools);
    const work = withTools.length > 0 ? withTools : this.answers;
    const totals = new Map<string, number>();
    for (const { model, tokens } of work) totals.set(model, (totals.get(model) ?? 0) + tokens);
    const last = work.at(-1)?.model ?? "";
    const model = this.isNamed(last) ? last : [...totals].sort((a, b) => b[1] - a[1])[0]?.[0];
    const first = work.find((answer) => answer.model === model);
    return first && { model: first.model, effort: first.effort, client: first.client };
  }

  private couldBeMain({ isNamed, hasTools }: Conversation): boolean {
    return isNamed || hasTools || this.named === undefined;
  }

  private isNamed(model: string): boolean {
    return this.named !== undefined && isSameModel(this.named, model);
  }

  private of({ model, hasTools }: Speaker): Conversation {
    const known = this.all.find((each) => each.model === model && each.hasTools === hasTools);
    if (known) return known;
    const added = { model, hasTools, isNamed: this.isNamed(model), tokens: 0, isOver: false };
    this.all.push(added);
    return added;
  }
}
