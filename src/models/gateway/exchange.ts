import type { ServerResponse } from "node:http";
import type { Response } from "undici";
import { InputError, messageOf } from "../../domain/errors.js";
import { duration } from "../../domain/figures.js";
import { totalTokens } from "../../domain/usage.js";
import { object, parseObject, text } from "../protocols/json.js";
import { emptyReply, type Reply } from "../protocols/protocol.js";
import { sendsBills } from "../providers.js";
import { redact } from "../redact.js";
import type { Call } from "./admission.js";
import { type Fault, faultInReply, faultOf } from "./faults.js";
import { isStream, readWhole, relayStream, send, sendError, withoutKey } from "./relay.js";
import type { Session } from "./session.js";

/** An agent may hang up just before the event with the usage, so the reply is read on for this long. */
const DRAIN_MS = 2000;
/** The silence that shows a stall: where the agent gave up by itself, and where it was stopped at a cap. */
const STALL_SECONDS = { gaveUp: 1, stopped: 300 };

interface Failure {
  fault: Fault;
  /** What went wrong, to follow the provider's name. */
  what: string;
  status: number;
  body: string;
  retryAfter?: number;
}

/** One call of an agent's: sent with the real key, tried again while the provider fails, metered and relayed. */
export class Exchange {
  private readonly hungUp = new AbortController();
  private readonly abandoned = new AbortController();
  private readonly prompt: string;
  /** When the call left, or the provider last added to its reply. */
  private heardAt = 0;
  private hungUpAt = 0;
  private outage: string | undefined;

  constructor(
    private readonly call: Call,
    private readonly response: ServerResponse,
    private readonly session: Session,
  ) {
    this.prompt = call.free ? "" : session.meter.recordRequest(call);
    response.once("close", () => {
      this.hungUpAt = performance.now();
      this.hungUp.abort();
      setTimeout(() => this.abandoned.abort(), DRAIN_MS).unref();
    });
  }

  async run(): Promise<void> {
    const { call, session } = this;
    if (call.free) return this.conclude(await this.attempt());
    this.checkEffort();
    if (call.protocol.news(call.body).results.length > 0) session.conversations.resumed(call);
    if (!session.takeStep()) return;

    while ((await this.waitOutPause()) && (await session.mayPay())) {
      const began = performance.now();
      const failure = await this.paidAttempt();
      if (failure?.fault !== "passing" || !this.pauseProvider(failure, began)) return this.conclude(failure);
      // Half a reply cannot be taken back, so the agent must ask again itself.
      if (this.response.headersSent || session.stopped) break;
    }
    session.returnStep();
    if (!session.stopped) this.response.destroy();
  }

  /** Some harnesses drop an effort in silence, and the comparison would then be of two identical agents. */
  private checkEffort(): void {
    const { call, session } = this;
    const { effort = "none" } = session.options;
    const isFirst = !session.conversations.reachedMain;
    if (!session.conversations.isMain(call) || !isFirst || effort === "none" || call.effort) return;
    const detail = `The harness does not pass the effort ${JSON.stringify(effort)} on to ${call.model}. Remove that setting.`;
    session.stop({ ending: "error", detail });
  }

  /** False if the agent stopped waiting first. */
  private async waitOutPause(): Promise<boolean> {
    const { call, session } = this;
    const pause = session.options.access.pauseOf(call.provider);
    if (pause.secondsLeft > 0) {
      using _stopped = session.clock.exclude(performance.now());
      await pause.wait(this.hungUp.signal).catch(() => {
        const detail = this.outage ?? `The agent gave up while ${call.provider.name} was paused.`;
        session.conversations.failed(call, detail);
      });
    }
    return !this.hungUp.signal.aborted;
  }

  /** False once the outage has lasted too long to wait for. */
  private pauseProvider(failure: Failure, began: number): boolean {
    const { call, session } = this;
    const { access } = session.options;
    const pause = access.pauseOf(call.provider);
    const detail = this.describe(failure);
    this.outage = detail;
    const lost = session.clock.exclude(began);
    const left = access.outageSeconds - session.conversations.failed(call, detail);
    if (left <= 0) {
      lost[Symbol.dispose]();
      return false;
    }
    const isNews = pause.secondsLeft === 0;
    pause.extend(Math.min(failure.retryAfter ?? 0, left));
    // An agent whose stream broke waits by itself before it asks again, and that is the provider's doing too.
    setTimeout(lost[Symbol.dispose], pause.secondsLeft * 1000).unref();
    const message = `${detail} Its calls wait for ${duration(Math.round(pause.secondsLeft))}.`;
    if (isNews) access.emit({ type: "notice", level: "warning", message });
    return true;
  }

  private conclude(failure: Failure | undefined): void {
    if (!failure) return;
    const { call, session, response } = this;
    const detail = this.describe(failure);
    if (!call.free) {
      session.returnStep();
      if (this.endsTrial(failure, detail)) {
        session.stop({ ending: "error", detail });
        return;
      }
      session.note(detail);
    }
    if (response.headersSent) response.end();
    else if (failure.body) send(response, failure.status, withoutKey(call, failure.body, true));
    else sendError(response, failure.status, detail);
  }

  /**
   * Records the failure. A harness may do without a side call, or mend its request and ask again, so the trial
   * ends at once only where it cannot. A 404 from a model that has answered is about the request.
   */
  private endsTrial({ fault, status }: Failure, detail: string): boolean {
    const { call, session } = this;
    const { conversations, options } = session;
    if (fault === "agent") {
      conversations.objected(call);
      return false;
    }
    const seconds = conversations.failed(call, detail);
    if (!conversations.isMain(call)) return fault === "account" && !conversations.anyAnswered;
    if (conversations.failure?.aside) return false;
    const isUnknown = fault === "unknown" || (status === 404 && conversations.answeredSince(call));
    return !isUnknown || seconds > options.access.outageSeconds;
  }

  private describe({ what, body }: Failure): string {
    const said = text(object(parseObject(body)?.error).message) || body;
    const clean = redact(said, this.session.options.access.secrets).replace(/\s+/g, " ").trim().slice(0, 500);
    return `${this.call.provider.name} ${what}${clean ? `: ${JSON.stringify(clean)}` : ""}.`;
  }

  private async paidAttempt(): Promise<Failure | undefined> {
    using _underWay = this.session.expect(this.call);
    return await this.attempt();
  }

  private async attempt(): Promise<Failure | undefined> {
    const { call, session } = this;
    const heard = (): void => {
      this.heardAt = performance.now();
    };
    heard();
    let answer: Response;
    let body = "";
    try {
      answer = await session.options.access.post(call.provider, call, this.abandoned.signal);
      if (!answer.ok || !isStream(answer)) body = await answer.text();
    } catch (error) {
      return this.abandoned.signal.aborted ? this.settle(emptyReply()) : unsent(error);
    }
    const { status } = answer;
    const retryAfter = Number(answer.headers.get("retry-after")) || 0;
    if (!answer.ok)
      return { fault: faultOf(status, body), what: `answered ${status}`, status, body, retryAfter };

    const reply = isStream(answer)
      ? await relayStream(call, answer, this.response, heard)
      : readWhole(call, body);
    // LiteLLM states the cost of a reply that is not streamed.
    reply.statedCost ??= Number(answer.headers.get("x-litellm-response-cost")) || undefined;
    const failure = await this.settle(reply);
    if (failure) return failure;
    if (this.response.headersSent) this.response.end();
    else send(this.response, status, withoutKey(call, body, false));
    return undefined;
  }

  /** The agent left, or met a cap, before the reply was over. A silence until then was not its doing. */
  private checkForStall(reply: Reply): void {
    const { call, session } = this;
    const { conversations, options } = session;
    const silence = (this.hungUpAt - this.heardAt) / 1000;
    const patience = session.stopped
      ? Math.min(STALL_SECONDS.stopped, options.caps.seconds / 2)
      : STALL_SECONDS.gaveUp;
    const neverHeard = !conversations.anyAnswered && !this.response.headersSent;
    if (silence < patience && !neverHeard) return;
    if (!session.stopped) session.clock.exclude(this.heardAt, this.hungUpAt);
    if (conversations.answeredSince(call, this.hungUpAt)) return;
    const what = reply.model ? "stalled in its reply for" : "gave no answer in";
    conversations.failed(call, `${call.provider.name} ${what} ${duration(Math.max(0, silence))}.`);
  }

  /** Meters a reply, whole or not, and says whether it failed. */
  private async settle(reply: Reply): Promise<Failure | undefined> {
    const { call, session } = this;
    if (call.free) return undefined;
    const agentLeft = this.abandoned.signal.aborted;
    const wasCut = this.response.headersSent && !reply.error;
    const wasBilled = reply.complete || reply.tokens || reply.text || agentLeft || wasCut;
    const charge = wasBilled ? session.meter.record(call, this.prompt, reply) : undefined;
    if (charge) await session.charge(charge, sendsBills(call.provider));
    if (reply.error) {
      const body = JSON.stringify({ error: reply.error });
      return { fault: faultInReply(reply.error), what: "sent an error in its reply", status: 400, body };
    }
    if (!reply.complete || !charge) {
      if (!agentLeft) return { fault: "passing", what: "broke off its reply", status: 502, body: "" };
      this.checkForStall(reply);
      return undefined;
    }
    const client = /^[\w.@-]{1,40}\/v?\d[\w.+-]{0,40}/.exec(call.headers["user-agent"] ?? "")?.[0];
    session.conversations.answered(
      call,
      { model: charge.model, effort: call.effort, client },
      { tokens: totalTokens(charge.tokens), asksForTools: reply.calls.length > 0 },
    );
    session.options.access.pauseOf(call.provider).recovered();
    return undefined;
  }
}

/** A sign-in that worked before the run may fail to refresh for a moment, or be renewed by the user. */
function unsent(error: unknown): Failure {
  const cause = messageOf(error instanceof Error && error.cause ? error.cause : error);
  const body = error instanceof InputError ? `${error.message} ${error.next}` : cause;
  return { fault: "passing", what: "could not be reached", status: 502, body };
}
