// What the real providers refuse, from their API references and migration guides.
import { plainModelName } from "../../src/domain/model-name.js";

/** The version in a model's name, as 5.6 for gpt-5.6-sol and claude-opus-5-6. Zero for another maker's model. */
function versionOf(model, maker) {
  const [, major = 0, minor = 0] =
    new RegExp(`^${maker}-(?:[a-z]+-)?(\\d+)(?:[.-](\\d)\\b)?`).exec(plainModelName(model)) ?? [];
  return Number(major) + Number(minor) / 10;
}

const samples = ({ temperature = 1, top_p = 1 }) => (temperature ?? 1) !== 1 || (top_p ?? 1) < 0.99;
const list = (value) => (Array.isArray(value) ? value : []);
const unanswered = (asked, answered) => asked.find((id) => !answered.includes(id));

function messages({ body, model }) {
  const isRecent = versionOf(model, "claude") >= 4.7;
  if (isRecent && samples(body)) return "`temperature` is deprecated for this model.";
  if (isRecent && body.thinking?.type === "enabled")
    return '"thinking.type.enabled" is not supported for this model. Use "thinking.type.adaptive".';
  const blocks = list(body.messages).flatMap(({ content }) => list(content));
  const id = unanswered(
    blocks.filter(({ type }) => type === "tool_use").map((block) => block.id),
    blocks.map(({ tool_use_id }) => tool_use_id),
  );
  return id && `\`tool_use\` ids were found without \`tool_result\` blocks: ${id}.`;
}

function reasoningModel({ body, model }) {
  const reasons =
    versionOf(model, "gpt") >= 5 && (body.reasoning?.effort ?? body.reasoning_effort) !== "none";
  return reasons && samples(body) && "Unsupported value: 'temperature'. Only the default (1) is supported.";
}

function responses(request) {
  const items = list(request.body.input);
  const idsOf = (type) => items.filter((item) => type.test(item.type)).map(({ call_id }) => call_id);
  const id = unanswered(idsOf(/_call$/), idsOf(/_output$/));
  return reasoningModel(request) || (id && `No tool output found for function call ${id}.`);
}

function chat(request) {
  const { body, model } = request;
  const version = versionOf(model, "gpt");
  if (version >= 5.6 && body.tools?.length && body.reasoning_effort !== "none")
    return `Function tools are not supported for ${model} in /v1/chat/completions. Use /v1/responses.`;
  if (version >= 5 && body.max_tokens !== undefined)
    return "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.";
  const id = unanswered(
    list(body.messages).flatMap(({ tool_calls }) => list(tool_calls).map((call) => call.id)),
    list(body.messages).map(({ tool_call_id }) => tool_call_id),
  );
  return reasoningModel(request) || (id && `These tool_call_ids did not have response messages: ${id}.`);
}

function gemini({ body, model }) {
  const turns = list(body.contents).map(({ parts }) =>
    list(parts).filter(({ functionCall }) => functionCall),
  );
  const isUnsigned = turns.some(([first]) => first && !(first.thoughtSignature ?? first.thought_signature));
  return versionOf(model, "gemini") >= 3 && isUnsigned && "Function call is missing a thought_signature.";
}

/** Gemini refuses nothing where a result lacks the id of its call, and answers with no content. */
function lacksCallId({ body, model }) {
  const results = list(body.contents).flatMap(({ parts }) =>
    list(parts).flatMap((part) => part.functionResponse ?? []),
  );
  return versionOf(model, "gemini") >= 3.5 && results.some(({ id }) => !id);
}

/** The turn with which a real provider would answer a faulty request, whatever the script says. */
export function ruledTurn(request) {
  const message = { messages, responses, chat, gemini }[request.protocol]?.(request);
  if (message) return { status: 400, message };
  return request.protocol === "gemini" && lacksCallId(request) ? { text: "" } : undefined;
}
