import { MergerateError, messageOf } from "../../domain/errors.js";
import { counted, duration, usd } from "../../domain/figures.js";
import type { Spend } from "../../domain/launch.js";
import type { Caps } from "../../domain/limits.js";
import type { Ending } from "../../domain/trial.js";
import { sum } from "../../stats/summary.js";
import type { ModelAccess } from "../access.js";
import { ASSUMED_RATE, assumedCostOf, PRICE_ADVICE } from "../prices/prices.js";
import { sendsBills } from "../providers.js";
import type { Call } from "./admission.js";
import { Clock } from "./clock.js";
import { Conversations } from "./conversations.js";
import { type Charge, Meter } from "./meter.js";

const MOST_NOTES = 20;

/** How the scheduler sees each spend as it happens, and stops further calls. */
export interface TrialBudget {
  /** Told after each model call. */
  spend(call: Spend): void | Promise<void>;
  /** Told the likely cost of the calls under way, before one leaves and after it is paid for. */
  expect?(underWay: Spend): void;
  /** Asked before each model call. False interrupts the trial. */
  allows(): boolean | Promise<boolean>;
}

/** The run's budget ran out during a trial, which is therefore interrupted and not scored. */
export class BudgetExhausted extends MergerateError {
  override readonly name = "BudgetExhausted";

  constructor() {
    super("The budget is spent.", "Run the same command with a larger --budget to go on.");
  }
}

export interface EarlyEnding {
  ending: Ending;
  detail: string;
}

export interface SessionOptions {
  access: ModelAccess;
  caps: Caps;
  budget?: TrialBudget | undefined;
  /** The model and the reasoning effort that the agent is meant to ask for. */
  model?: string | undefined;
  effort?: string | undefined;
}

/** What the gateway knows of one trial, and its right to go on. */
export class Session {
  readonly clock = new Clock();
  readonly meter: Meter;
  readonly notes = new Set<string>();
  readonly conversations: Conversations;
  /** Why the gateway ended the trial, if it did. An Error is an interruption, and gives no result. */
  stopped: EarlyEnding | Error | undefined;
  private readonly underWay = new Set<Spend>();
  private stepsTaken = 0;
  /** What the calls of unknown price count against the cost cap, and their models. */
  private readonly unpriced = { assumed: 0, models: new Set<string>() };
  private readonly controller = new AbortController();

  constructor(readonly options: SessionOptions) {
    this.meter = new Meter(options.access.prices);
    this.conversations = new Conversations(options.model);
  }

  /** Aborts when the agent must be stopped. */
  get signal(): AbortSignal {
    return this.controller.signal;
  }

  stop(reason: EarlyEnding | Error): void {
    this.stopped ??= reason;
    this.controller.abort();
  }

  note(text: string): void {
    if (this.notes.size < MOST_NOTES) this.notes.add(text);
  }

  startClock(): Clock {
    const { seconds } = this.options.caps;
    const detail = `Stopped at the cap of ${duration(seconds)}.`;
    this.clock.start(seconds, () => this.stop({ ending: "time-cap", detail }));
    return this.clock;
  }

  /** Stops the trial unless one more call may be paid for. */
  async mayPay(): Promise<boolean> {
    const { caps, budget } = this.options;
    const overCap = this.stopAtCost(caps.usd);
    if (overCap) this.stop(overCap);
    else if (!this.stopped && budget && !(await this.ask(budget))) this.stop(new BudgetExhausted());
    return !this.stopped;
  }

  /** A cap that only an assumed rate has reached is not the agent's outcome: at its true price it may have gone on. */
  private stopAtCost(cap: number): EarlyEnding | undefined {
    const { knownCost } = this.meter;
    if (knownCost >= cap) return { ending: "cost-cap", detail: `Stopped at the cap of ${usd(cap)}.` };
    if (knownCost + this.unpriced.assumed < cap) return undefined;
    const models = [...this.unpriced.models].map((model) => JSON.stringify(model)).join(", ");
    return {
      ending: "error",
      detail: `No price is known for ${models}, and at ${ASSUMED_RATE} the trial reached the cap of ${usd(cap)}. ${PRICE_ADVICE}`,
    };
  }

  /** On a worker the answer may wait for Redis, which is neither the agent's time nor its failure. */
  private async ask(budget: TrialBudget): Promise<boolean> {
    using _waiting = this.clock.exclude(performance.now());
    try {
      return await budget.allows();
    } catch (error) {
      this.stop({ ending: "error", detail: messageOf(error) });
      return false;
    }
  }

  /** A step is taken before its call leaves, so that parallel calls cannot pass the cap together. */
  takeStep(): boolean {
    const { steps } = this.options.caps;
    if (this.stepsTaken++ >= steps)
      this.stop({ ending: "step-cap", detail: `Stopped at the cap of ${counted(steps, "step")}.` });
    return !this.stopped;
  }

  /** For a call that the model did not answer, through no choice of the agent's. */
  returnStep(): void {
    this.stepsTaken -= 1;
  }

  /** Puts a call's likely cost on record until the result is disposed of, so that a kill cannot lose it. */
  expect(call: Call): Disposable {
    const spend = spendOf(this.meter.forecast(call), sendsBills(call.provider));
    const tell = (): void => {
      const total = (part: keyof Spend): number => sum([...this.underWay].map((each) => each[part]));
      this.options.budget?.expect?.({ known: total("known"), assumed: total("assumed") });
    };
    this.underWay.add(spend);
    tell();
    return {
      [Symbol.dispose]: () => {
        this.underWay.delete(spend);
        tell();
      },
    };
  }

  /** `billed` is false for a server that charges nobody. */
  async charge(charge: Charge, billed = true): Promise<void> {
    const { model, cost } = charge;
    const spend = spendOf(charge, billed);
    this.meter.add(charge);
    if (cost === null) {
      this.note(`No price is known for ${JSON.stringify(model)}. ${PRICE_ADVICE}`);
      this.unpriced.models.add(model);
      this.unpriced.assumed += spend.assumed;
    }
    await this.options.budget?.spend(spend);
  }
}

function spendOf({ tokens, cost }: Charge, billed: boolean): Spend {
  return { known: cost ?? 0, assumed: cost === null && billed ? assumedCostOf(tokens) : 0 };
}
