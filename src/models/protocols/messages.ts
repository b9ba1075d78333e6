import { count, descendants, type Json, object, objects, text, wordsOf } from "./json.js";
import { type Protocol, type Reply, sinceModelSpoke, statedCost, userWords } from "./protocol.js";

/** Tools that the agent runs itself, and the search among their descriptions. */
const LOCAL_TOOL = /^(custom|(bash|text_editor|memory|computer|wait)_\d+|tool_search_tool_\w+)$/;

/** Anthropic's Messages API. */
export const messages: Protocol = {
  api: "anthropic",
  route: /^\/v1\/messages(?<free>\/count_tokens)?$/,

  reachesOut(request) {
    const isData = (key: string): boolean =>
      ["input", "input_schema", "input_examples", "schema"].includes(key);
    for (const part of descendants(request, isData)) {
      const hosted = objects(part.tools).find((tool) => !LOCAL_TOOL.test(text(tool.type ?? "custom")));
      if (hosted) return `the provider's tool ${JSON.stringify(hosted.type)}`;
      if (object(part.source).type === "url") return "content given by URL";
    }
    return undefined;
  },

  news(request) {
    const latest = sinceModelSpoke(objects(request.messages), (message) => message.role === "assistant");
    return {
      prompt: userWords(latest),
      results: objects(request.messages)
        .flatMap((message) => objects(message.content))
        .filter((block) => block.type === "tool_result")
        .map((block) => [text(block.tool_use_id), wordsOf(block.content)]),
    };
  },

  absorb(reply, event) {
    const message = event.type === "message_start" ? object(event.message) : event;
    if (message.model) reply.model = text(message.model);
    if (message.usage) absorbUsage(reply, object(message.usage));
    for (const block of objects(event.content ?? event.content_block)) absorbBlock(reply, block);
    const delta = object(event.delta);
    absorbBlock(reply, delta);
    const call = reply.calls.at(-1);
    if (call && delta.partial_json) call.input = call.input.replace(/^\{\}$/, "") + text(delta.partial_json);
    if (event.type === "message_stop" || event.content !== undefined) reply.complete = true;
  },
};

function absorbBlock(reply: Reply, block: Json): void {
  reply.text += text(block.text);
  reply.reasoning += text(block.thinking);
  if (block.type === "tool_use")
    reply.calls.push({
      id: text(block.id),
      name: text(block.name),
      input: JSON.stringify(block.input ?? {}),
    });
}

/** A stream's counts are running totals, and a later event may leave some out. */
function absorbUsage(reply: Reply, usage: Json): void {
  // Where the provider compacted the conversation, only the list of its passes has every count.
  const passes = objects(usage.iterations);
  const parts = passes.some(({ type }) => type === "compaction") ? passes : [usage];
  const latest = (read: (part: Json) => unknown, earlier = 0): number =>
    parts.reduce((total, part) => total + count(read(part)), 0) || earlier;
  reply.tokens = {
    input: latest((part) => part.input_tokens, reply.tokens?.input),
    cacheRead: latest((part) => part.cache_read_input_tokens, reply.tokens?.cacheRead),
    cacheWrite: latest((part) => part.cache_creation_input_tokens, reply.tokens?.cacheWrite),
    output: latest((part) => part.output_tokens, reply.tokens?.output),
  };
  reply.cacheWriteHour = latest(
    (part) => object(part.cache_creation).ephemeral_1h_input_tokens,
    reply.cacheWriteHour,
  );
  if (usage.speed) reply.tier = text(usage.speed);
  if (usage.inference_geo) reply.regional = usage.inference_geo === "us";
  reply.statedCost = statedCost(usage) ?? reply.statedCost;
}
