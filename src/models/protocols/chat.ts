import { type Json, object, objects, text, wordsOf } from "./json.js";
import { absorbUsage, reachesOut } from "./openai.js";
import { type Protocol, type Reply, sinceModelSpoke, userWords } from "./protocol.js";

/** OpenAI's chat completions, which most other providers and local servers speak too. */
export const chat: Protocol = {
  api: "openai",
  route: /^\/v1\/chat\/completions$/,
  reachesOut,

  news(request) {
    const all = objects(request.messages);
    const latest = sinceModelSpoke(all, (message) => message.role === "assistant");
    return {
      prompt: userWords(latest),
      results: all
        .filter((message) => message.role === "tool")
        .map((message) => [text(message.tool_call_id), wordsOf(message.content)]),
    };
  },

  absorb(reply, event) {
    if (event.model) reply.model = text(event.model);
    if (event.service_tier) reply.tier = text(event.service_tier);
    if (event.usage) absorbUsage(reply, object(event.usage), "prompt_tokens", "completion_tokens");
    const [choice = {}] = objects(event.choices);
    const message = object(choice.message ?? choice.delta);
    reply.text += wordsOf(message.content);
    reply.reasoning += text(message.reasoning_content ?? message.reasoning);
    for (const piece of objects(message.tool_calls)) absorbCall(reply, piece);
    if (choice.finish_reason || choice.message) reply.complete = true;
  },
};

/** In a stream, only the first piece of a call carries its id. */
function absorbCall(reply: Reply, piece: Json): void {
  const id = text(piece.id);
  const { name, arguments: input } = object(piece.function);
  const call = id ? reply.calls.find((earlier) => earlier.id === id) : reply.calls.at(-1);
  if (call) call.input += text(input);
  else reply.calls.push({ id, name: text(name), input: text(input) });
}
