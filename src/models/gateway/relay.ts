import type { ServerResponse } from "node:http";
import { createParser, type EventSourceMessage } from "eventsource-parser";
import type { Response } from "undici";
import { type Json, object, objects, parseObject, text } from "../protocols/json.js";
import { emptyReply, type Reply } from "../protocols/protocol.js";
import { secretsOf } from "../providers.js";
import { redact, redactValues, UNMISTAKABLE_KEY } from "../redact.js";
import type { Call } from "./admission.js";

const DONE = "[DONE]";

/** An error in the shape that the SDKs of all three APIs read. */
export function sendError(response: ServerResponse, status: number, message: string): void {
  const error = { type: "invalid_request_error", code: status, message };
  if (response.headersSent) response.destroy();
  else send(response, status, JSON.stringify({ type: "error", error }));
}

export function send(response: ServerResponse, status: number, body: string): void {
  response.writeHead(status, { "content-type": "application/json" }).end(body);
}

export function isStream(answer: Response): boolean {
  return answer.headers.get("content-type")?.includes("text/event-stream") ?? false;
}

/** Reads a reply that came whole. Gemini's is a list of chunks when a stream was asked for without `alt=sse`. */
export function readWhole(call: Call, body: string): Reply {
  const reply = emptyReply();
  for (const event of objects(parseObject(`{"events":${body}}`)?.events)) absorb(call, reply, event);
  return reply;
}

/**
 * Passes a stream on event by event, so that no key hides across two chunks. The caller ends `response`.
 * `onProgress` is told of each event that does more than keep the connection open.
 */
export async function relayStream(
  call: Call,
  answer: Response,
  response: ServerResponse,
  onProgress?: () => void,
): Promise<Reply> {
  const reply = emptyReply();
  let hasEnded = false;
  const onEvent = ({ event, data }: EventSourceMessage): void => {
    const isWhole = !hasEnded || data === DONE || parseObject(data) !== undefined;
    if (!isWhole) return;
    const parsed = parseObject(data) ?? {};
    if (!/^(ping|keep.?alive)$/.test(text(parsed.type))) onProgress?.();
    absorb(call, reply, parsed);
    if (data === DONE) reply.complete = true;
    if (call.addedUsage && parsed.usage && objects(parsed.choices).length === 0) return;
    const lines = withoutKey(call, data, reply.error !== undefined).replaceAll("\n", "\ndata: ");
    response.write(`${event ? `event: ${event}\n` : ""}data: ${lines}\n\n`);
  };
  const parser = createParser({ onEvent, onComment: () => response.write(":\n\n") });
  const decoder = new TextDecoder();
  response
    .writeHead(200, { "content-type": "text/event-stream", "cache-control": "no-cache" })
    .flushHeaders();
  try {
    for await (const chunk of answer.body ?? []) parser.feed(decoder.decode(chunk, { stream: true }));
    // Some servers leave out the blank line after their last event.
    hasEnded = true;
    parser.feed("\n\n");
  } catch {
    // A broken connection shows as a reply that is not complete.
  }
  return reply;
}

export function withoutKey({ provider }: Call, body: string, isError: boolean): string {
  const secrets = secretsOf(provider);
  if (isError) return redact(body, secrets);
  return redactValues(
    body,
    secrets.filter(({ length }) => length >= UNMISTAKABLE_KEY),
  );
}

function absorb(call: Call, reply: Reply, event: Json): void {
  call.protocol.absorb(reply, event);
  if (event.error || event.type === "error") reply.error = { ...event, ...object(event.error) };
}
