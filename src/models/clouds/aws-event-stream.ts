import { EventStreamCodec, getChunkedStream } from "@smithy/core/event-streams";
import { fromUtf8, toUtf8 } from "@smithy/core/serde";
import { type Json, parseObject, text } from "../protocols/json.js";

/** Bedrock's binary frames, as the events that Anthropic's own API would have sent. */
export async function* serverSentEvents(frames: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  const codec = new EventStreamCodec(toUtf8, fromUtf8);
  for await (const frame of getChunkedStream(frames)) {
    const { headers, body } = codec.decode(frame);
    const event = eventIn((name) => text(headers[name]?.value), parseObject(toUtf8(body)) ?? {});
    if (event?.type) yield fromUtf8(`event: ${text(event.type)}\ndata: ${JSON.stringify(event)}\n\n`);
  }
}

function eventIn(header: (name: string) => string, payload: Json): Json | undefined {
  if (header(":message-type") === "event")
    return parseObject(Buffer.from(text(payload.bytes), "base64").toString());
  const type = header(":exception-type") || header(":error-code");
  return { type: "error", error: { type, message: text(payload.message) || header(":error-message") } };
}
