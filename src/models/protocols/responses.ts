import { type Json, object, objects, text, wordsOf } from "./json.js";
import { absorbUsage, reachesOut } from "./openai.js";
import { type Protocol, type Reply, sinceModelSpoke, userWords } from "./protocol.js";

/** OpenAI's Responses API. */
export const responses: Protocol = {
  api: "openai",
  route: /^\/v1\/responses(\/compact|(?<free>\/input_tokens))?$/,
  reachesOut,

  news(request) {
    const items = objects(request.input);
    const latest = sinceModelSpoke(items, (item) => item.role === "assistant" || isCall(item));
    return {
      prompt: text(request.input) || userWords(latest),
      results: items
        .filter((item) => text(item.type).endsWith("_output"))
        .map((item) => [text(item.call_id), wordsOf(item.output)]),
    };
  },

  absorb(reply, event) {
    if (event.type === "response.output_text.delta") reply.text += text(event.delta);
    if (event.type === "response.reasoning_summary_text.delta") reply.reasoning += text(event.delta);
    if (event.type === "response.output_item.done") absorbCalls(reply, objects(event.item));
    const response = object(event.response ?? event);
    if (response.model) reply.model = text(response.model);
    if (response.service_tier) reply.tier = text(response.service_tier);
    if (response.error) reply.error = object(response.error);
    if (response.usage) absorbUsage(reply, object(response.usage), "input_tokens", "output_tokens");
    const isWhole = event.type === undefined && event.output !== undefined;
    if (isWhole || /^response\.(completed|incomplete)$/.test(text(event.type))) finish(reply, response);
  },
};

function finish(reply: Reply, response: Json): void {
  const output = objects(response.output);
  reply.text ||= wordsOf(output.filter(({ type }) => type === "message").flatMap(({ content }) => content));
  reply.reasoning ||= wordsOf(output.flatMap(({ summary }) => summary));
  if (reply.calls.length === 0) absorbCalls(reply, output);
  reply.complete = true;
}

function isCall(item: Json): boolean {
  return text(item.type).endsWith("_call");
}

function absorbCalls(reply: Reply, items: Json[]): void {
  for (const item of items.filter(isCall)) {
    const input = item.arguments ?? item.input ?? item.action ?? item.operation ?? {};
    reply.calls.push({
      id: text(item.call_id),
      name: text(item.name ?? item.type),
      input: typeof input === "string" ? input : JSON.stringify(input),
    });
  }
}
