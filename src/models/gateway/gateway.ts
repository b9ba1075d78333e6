import { once } from "node:events";
import { rm } from "node:fs/promises";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import pLimit from "p-limit";
import { messageOf } from "../../domain/errors.js";
import type { Provider } from "../../domain/provider.js";
import { shortLink } from "../../sandbox/runtime/short-link.js";
import { admit } from "./admission.js";
import { Exchange } from "./exchange.js";
import type { Charge } from "./meter.js";
import { sendError } from "./relay.js";
import { Session, type SessionOptions } from "./session.js";

/** Further calls wait. The cost cap and the budget can be passed by this many calls a trial, and no more. */
const MOST_CALLS_AT_ONCE = 8;
/** Twice what the providers take. */
const LARGEST_REQUEST_MB = 64;
/** A socket's path holds 104 bytes on macOS and 108 on Linux, and a longer one is silently cut. */
const LONGEST_SOCKET_PATH = 100;

/** Something more that one trial's agent may POST to, such as a simulated user. It answers in plain text. */
export interface Route {
  path: string;
  /** `charge` adds a model call of ours to the trial's cost. If this throws, the trial ends in `error`. */
  answer(
    body: string,
    context: { charge(charge: Charge): Promise<void>; signal: AbortSignal },
  ): Promise<string>;
}

export interface GatewayOptions extends SessionOptions {
  /** Those that this agent may call: at most one for each API. */
  providers: Provider[];
  routes?: Route[] | undefined;
  /** A private folder for the socket. */
  folder: string;
}

/** An agent's only way out. Once it is disposed of, every call has ended and the session is final. */
export interface Gateway extends AsyncDisposable {
  socket: string;
  session: Session;
}

export async function openGateway(options: GatewayOptions): Promise<Gateway> {
  const session = new Session(options);
  const limit = pLimit(MOST_CALLS_AT_ONCE);
  const pending = new Set<Promise<void>>();
  const server = createServer({ requestTimeout: 0, keepAliveTimeout: 0 }, (request, response) => {
    const served = limit(() => serve(request, response, session, options))
      .catch((error: unknown) =>
        session.stop({ ending: "error", detail: `The gateway failed: ${messageOf(error)}` }),
      )
      .finally(() => {
        if (session.stopped && !response.writableEnded) sendError(response, 400, "This trial is over.");
        pending.delete(served);
      });
    pending.add(served);
  });
  const fits = Buffer.byteLength(join(options.folder, "gateway")) <= LONGEST_SOCKET_PATH;
  const link = fits ? undefined : shortLink(options.folder);
  const socket = join(link ?? options.folder, "gateway");
  await once(server.listen(socket), "listening");
  return {
    socket,
    session,
    async [Symbol.asyncDispose]() {
      server.close();
      server.closeAllConnections();
      await Promise.all(pending);
      if (link) await rm(link, { force: true });
    },
  };
}

async function serve(
  request: IncomingMessage,
  response: ServerResponse,
  session: Session,
  { providers, routes }: GatewayOptions,
): Promise<void> {
  const url = URL.parse(request.url ?? "", "http://gateway");
  if (!url || request.method !== "POST")
    return sendError(response, 404, "The gateway serves model calls alone.");
  const body = await text(upToLimit(request)).catch(() => undefined);
  if (body === undefined) return sendError(response, 413, `The request is over ${LARGEST_REQUEST_MB} MB.`);
  if (session.stopped || response.destroyed) return;

  const route = routes?.find(({ path }) => path === url.pathname);
  if (route) {
    if (!(await session.mayPay())) return;
    const answer = await route.answer(body, {
      charge: (cost) => session.charge(cost),
      signal: session.signal,
    });
    response.writeHead(200, { "content-type": "text/plain; charset=utf-8" }).end(answer);
    return;
  }
  const call = admit({ url, headers: request.headers, body }, providers);
  if (!("refused" in call)) return new Exchange(call, response, session).run();
  const note = `The gateway refused ${call.refused.slice(0, 200)}.`;
  session.note(note);
  if (call.keyless && !session.conversations.anyAnswered)
    session.conversations.failed({ model: "", hasTools: false }, note);
  sendError(response, call.status, `The mergerate gateway refuses ${call.refused}.`);
}

async function* upToLimit(request: IncomingMessage): AsyncGenerator<Buffer> {
  let size = 0;
  for await (const chunk of request as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > LARGEST_REQUEST_MB * 2 ** 20) throw new RangeError("too large");
    yield chunk;
  }
}
