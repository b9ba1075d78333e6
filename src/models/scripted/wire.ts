// Each protocol's form of one scripted turn, whole and as a stream. Written from the providers' API references.

import { type Json, object } from "../protocols/json.js";

export interface ScriptedCall {
  name: string;
  /** Text is for a tool that takes no JSON. */
  input: Json | string;
}

type Counts = Record<"input" | "cacheRead" | "cacheWrite" | "cacheWriteHour" | "output", number>;

export interface ScriptedReply {
  id: string;
  model: string;
  text: string;
  call: ScriptedCall | undefined;
  usage: Counts;
}

/** A reply as one document, and as the events of a stream. */
export interface Wire {
  whole: Json;
  body: Json[];
  closing: (Json | "[DONE]")[];
}

const halves = (text: string): string[] => [text.slice(0, text.length >> 1), text.slice(text.length >> 1)];
const allInput = (usage: Counts): number => usage.input + usage.cacheRead + usage.cacheWrite;

function messages({ id, model, text, call, usage }: ScriptedReply): Wire {
  const counts = {
    input_tokens: usage.input,
    cache_read_input_tokens: usage.cacheRead,
    cache_creation_input_tokens: usage.cacheWrite,
    cache_creation: {
      ephemeral_5m_input_tokens: usage.cacheWrite - usage.cacheWriteHour,
      ephemeral_1h_input_tokens: usage.cacheWriteHour,
    },
    output_tokens: usage.output,
  };
  const content = [
    ...(text ? [{ type: "text", text }] : []),
    ...(call ? [{ type: "tool_use", id: `toolu_${id}`, name: call.name, input: call.input }] : []),
  ];
  const stop = { stop_reason: call ? "tool_use" : "end_turn", stop_sequence: null };
  const whole = {
    id: `msg_${id}`,
    type: "message",
    role: "assistant",
    model,
    content,
    ...stop,
    usage: counts,
  };
  const blocks = content.flatMap((block, index) => {
    const isText = block.type === "text";
    const deltas = isText
      ? halves(text).map((part) => ({ type: "text_delta", text: part }))
      : halves(JSON.stringify(call?.input)).map((part) => ({ type: "input_json_delta", partial_json: part }));
    return [
      {
        type: "content_block_start",
        index,
        content_block: { ...block, ...(isText ? { text: "" } : { input: {} }) },
      },
      ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
      { type: "content_block_stop", index },
    ];
  });
  const opening = { ...whole, content: [], stop_reason: null, usage: { ...counts, output_tokens: 1 } };
  const closing = [
    { type: "message_delta", delta: stop, usage: { output_tokens: usage.output } },
    { type: "message_stop" },
  ];
  return { whole, body: [{ type: "message_start", message: opening }, ...blocks], closing };
}

function responses({ id, model, text, call, usage }: ScriptedReply): Wire {
  const part = { type: "output_text", text, annotations: [] };
  const item = { id: `fc_${id}`, call_id: `call_${id}`, name: call?.name, status: "completed" };
  const asked =
    typeof call?.input === "string"
      ? { ...item, type: "custom_tool_call", input: call.input }
      : { ...item, type: "function_call", arguments: JSON.stringify(call?.input) };
  const output = [
    ...(text
      ? [{ id: `msg_${id}`, type: "message", role: "assistant", status: "completed", content: [part] }]
      : []),
    ...(call ? [asked] : []),
  ];
  const whole = {
    id: `resp_${id}`,
    object: "response",
    created_at: 1,
    status: "completed",
    error: null,
    model,
    output,
    usage: {
      input_tokens: allInput(usage),
      input_tokens_details: { cached_tokens: usage.cacheRead, cache_write_tokens: usage.cacheWrite },
      output_tokens: usage.output,
      output_tokens_details: { reasoning_tokens: usage.output >> 2 },
      total_tokens: allInput(usage) + usage.output,
    },
  };
  const items = output.flatMap((item, output_index) => {
    const isText = item.type === "message";
    const place = { item_id: item.id, output_index, content_index: 0 };
    return [
      { type: "response.output_item.added", output_index, item: isText ? { ...item, content: [] } : item },
      ...(isText ? halves(text) : []).map((delta) => ({
        type: "response.output_text.delta",
        ...place,
        delta,
      })),
      { type: "response.output_item.done", output_index, item },
    ];
  });
  const opening = { ...whole, status: "in_progress", output: [], usage: null };
  return {
    whole,
    body: [{ type: "response.created", response: opening }, ...items],
    closing: [{ type: "response.completed", response: whole }],
  };
}

function chat({ id, model, text, call, usage }: ScriptedReply, request: Json): Wire {
  const head = { id: `chatcmpl-${id}`, created: 1, model };
  const counts = {
    prompt_tokens: allInput(usage),
    prompt_tokens_details: { cached_tokens: usage.cacheRead, cache_write_tokens: usage.cacheWrite },
    completion_tokens: usage.output,
    completion_tokens_details: { reasoning_tokens: usage.output >> 2 },
    total_tokens: allInput(usage) + usage.output,
  };
  const input = JSON.stringify(call?.input ?? {});
  const tool = (given: string): Json => ({
    index: 0,
    id: `call_${id}`,
    type: "function",
    function: { name: call?.name, arguments: given },
  });
  const finish_reason = call ? "tool_calls" : "stop";
  const message = { role: "assistant", content: text || null, ...(call && { tool_calls: [tool(input)] }) };
  const chunk = (choices: Json[]): Json => ({ ...head, object: "chat.completion.chunk", choices });
  const deltas = [
    { role: "assistant", content: "" },
    ...(text ? halves(text).map((content) => ({ content })) : []),
    ...(call
      ? [tool(""), ...halves(input).map((part) => ({ index: 0, function: { arguments: part } }))]
      : []
    ).map((piece) => ({ tool_calls: [piece] })),
  ];
  return {
    whole: {
      ...head,
      object: "chat.completion",
      choices: [{ index: 0, message, finish_reason }],
      usage: counts,
    },
    body: deltas.map((delta) => chunk([{ index: 0, delta, finish_reason: null }])),
    closing: [
      chunk([{ index: 0, delta: {}, finish_reason }]),
      ...(object(request.stream_options).include_usage ? [{ ...chunk([]), usage: counts }] : []),
      "[DONE]",
    ],
  };
}

/** Gemini bills no cache writes in a reply, so scripted ones count as input. */
function gemini({ id, model, text, call, usage }: ScriptedReply): Wire {
  const thoughts = usage.output >> 2;
  const usageMetadata = {
    promptTokenCount: allInput(usage),
    cachedContentTokenCount: usage.cacheRead,
    candidatesTokenCount: usage.output - thoughts,
    thoughtsTokenCount: thoughts,
    totalTokenCount: allInput(usage) + usage.output,
  };
  const chunk = (parts: Json[], finishReason?: string): Json => ({
    candidates: [{ index: 0, content: { role: "model", parts }, finishReason }],
    modelVersion: model,
    responseId: id,
    usageMetadata: finishReason
      ? usageMetadata
      : { ...usageMetadata, candidatesTokenCount: 0, thoughtsTokenCount: 0 },
  });
  const asked = call
    ? [
        {
          functionCall: { id: `call_${id}`, name: call.name, args: call.input },
          thoughtSignature: btoa(`signed ${id}`),
        },
      ]
    : [];
  return {
    whole: chunk([...(text ? [{ text }] : []), ...asked], "STOP"),
    body: text ? halves(text).map((part) => chunk([{ text: part }])) : [],
    closing: [chunk(call ? asked : [{ text: "" }], "STOP")],
  };
}

export const WIRE = { messages, responses, chat, gemini };
export type WireName = keyof typeof WIRE;

/** As server-sent events. */
export function framed(events: Wire["closing"]): string {
  return events
    .map((event) =>
      event === "[DONE]"
        ? "data: [DONE]\n\n"
        : `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`,
    )
    .join("");
}
