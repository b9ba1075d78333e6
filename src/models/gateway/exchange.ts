import type { ServerResponse } from "node:http";
import type { Response } from "undici";
import { messageOf } from "../../domain/errors.js";
import { duration } from "../../domain/figures.js";
import { object, parseObject, text } from "../protocols/json.js";
import { emptyReply, type Reply } from "../protocols/protocol.js";
import { keyHeaders, sendsBills } from "../providers.js";
import { redact } from "../redact.js";
import { type Call, setsEffort } from "./admission.js";
import { type Fault, faultInReply, faultOf } from "./faults.js";
import { isStream, readWhole, relayStream, send, sendError, withoutKey } from "./relay.js";
import type { Session } from "./session.js";

/** An agent may hang up just before the event with the usage, so the reply is read on for this long. */
const DRAIN_MS = 2000;
const STALL_SECONDS = 300;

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

  constructor(
    private readonly call: Call,
    private readonly response: ServerResponse,
    private readonly session: Session,
  ) {
    this.prompt = call.free ? "" : session.ledger.hear(call);
    response.once("close", () => {
      this.hungUp.abort();
      setTimeout(() => this.abandoned.abort(), DRAIN_MS).unref();
    });
  }

  async run(): Promise<void> {
    const { call, session } = this;
    if (call.free) return this.conclude(await this.attempt());
    if (session.mainModel === undefined) this.begin();
    if (!session.takeStep()) return;

    while ((await this.waitOutPause()) && (await session.mayPay())) {
      const began = performance.now();
      const failure = await this.attempt();
      if (failure?.fault !== "passing") return this.conclude(failure);

      this.pauseProvider(failure, began);
      // Half a reply cannot be taken back, so the agent must ask again itself.
      if (this.response.headersSent || session.stopped) break;
    }
    session.returnStep();
    if (!session.stopped) this.response.destroy();
  }

  /** Some harnesses drop an effort in silence, and the comparison would then be of two identical agents. */
  private begin(): void {
    const { call, session } = this;
    const { effort = "none" } = session.options;
    session.mainModel = call.model;
    if (effort === "none" || setsEffort(call.body)) return;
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
        if (session.unmendedFailure === undefined)
          session.failed(call.model, `The agent gave up while ${call.provider.name} was paused.`);
      });
    }
    return !this.hungUp.signal.aborted;
  }

  private pauseProvider(failure: Failure, began: number): void {
    const { call, session } = this;
    const { access } = session.options;
    const pause = access.pauseOf(call.provider);
    const detail = this.describe(failure);
    const lost = session.clock.exclude(began);
    const left = access.outageSeconds - session.failed(call.model, detail);
    if (left <= 0) {
      session.stop({ ending: "error", detail });
      return;
    }
    const isNews = pause.secondsLeft === 0;
    pause.extend(Math.min(failure.retryAfter ?? 0, left));
    // An agent whose stream broke waits by itself before it asks again, and that is the provider's doing too.
    setTimeout(lost[Symbol.dispose], pause.secondsLeft * 1000).unref();
    const message = `${detail} Its calls wait for ${duration(Math.round(pause.secondsLeft))}.`;
    if (isNews) access.emit({ type: "notice", level: "warning", message });
  }

  private conclude(failure: Failure | undefined): void {
    if (!failure) return;
    const { call, session, response } = this;
    if (!call.free) session.returnStep();
    const detail = this.describe(failure);
    if (!call.free && this.voidsTrial(failure)) {
      session.stop({ ending: "error", detail });
      return;
    }
    if (!call.free) session.note(detail);
    if (failure.fault === "agent") session.objected(call.model);
    if (response.headersSent) response.end();
    else if (failure.body) send(response, failure.status, withoutKey(call, failure.body, true));
    else sendError(response, failure.status, detail);
  }

  /** A harness can do without a side model, and a 404 from a model that has answered is about the request. */
  private voidsTrial({ fault, status }: Failure): boolean {
    const { call, session } = this;
    if (fault !== "model") return fault === "account";
    return call.model === session.mainModel && !(status === 404 && session.answered.has(call.model));
  }

  private describe({ what, body }: Failure): string {
    const said = text(object(parseObject(body)?.error).message) || body;
    const clean = redact(said, this.session.options.access.secrets).replace(/\s+/g, " ").trim().slice(0, 300);
    return `${this.call.provider.name} ${what}${clean ? `: ${JSON.stringify(clean)}` : ""}.`;
  }

  private async attempt(): Promise<Failure | undefined> {
    const { call, session } = this;
    const began = performance.now();
    let answer: Response;
    let body = "";
    try {
      answer = await session.options.access.fetch(call.provider, call.url, {
        method: "POST",
        headers: { ...call.headers, "content-type": "application/json", ...keyHeaders(call.provider) },
        body: call.payload,
        signal: this.abandoned.signal,
      });
      if (!answer.ok || !isStream(answer)) body = await answer.text();
    } catch (error) {
      if (this.abandoned.signal.aborted)
        return this.unanswered((performance.now() - began - DRAIN_MS) / 1000);
      const cause = messageOf(error instanceof Error && error.cause ? error.cause : error);
      return { fault: "passing", what: "could not be reached", status: 502, body: cause };
    }
    const { status } = answer;
    const retryAfter = Number(answer.headers.get("retry-after")) || 0;
    if (!answer.ok)
      return { fault: faultOf(status, body), what: `answered ${status}`, status, body, retryAfter };

    const reply = isStream(answer) ? await relayStream(call, answer, this.response) : readWhole(call, body);
    const failure = await this.settle(reply);
    if (failure) return failure;
    if (this.response.headersSent) this.response.end();
    else send(this.response, status, withoutKey(call, body, false));
    return undefined;
  }

  /** The agent left, or met its time cap, before the provider said a word. A long silence is not the agent's doing. */
  private unanswered(seconds: number): Promise<Failure | undefined> {
    const { call, session } = this;
    if (seconds > Math.min(STALL_SECONDS, session.options.caps.seconds / 2))
      session.failed(call.model, `${call.provider.name} gave no answer in ${duration(seconds)}.`);
    return this.settle(emptyReply());
  }

  /** Meters a reply, whole or not, and says whether it failed. */
  private async settle(reply: Reply): Promise<Failure | undefined> {
    const { call, session } = this;
    if (call.free) return undefined;
    const agentLeft = this.abandoned.signal.aborted;
    const wasCut = this.response.headersSent && !reply.error;
    const wasBilled = reply.complete || reply.tokens || reply.text || agentLeft || wasCut;
    if (wasBilled)
      await session.charge(session.ledger.record(call, this.prompt, reply), sendsBills(call.provider));
    if (reply.error) {
      const body = JSON.stringify({ error: reply.error });
      return { fault: faultInReply(reply.error), what: "sent an error in its reply", status: 400, body };
    }
    if (!reply.complete)
      return agentLeft ? undefined : { fault: "passing", what: "broke off its reply", status: 502, body: "" };
    session.succeeded(call.model);
    session.options.access.pauseOf(call.provider).recovered();
    return undefined;
  }
}
