import { count, descendants, type Json, object, objects, text } from "./json.js";
import { disjoint, type Reply, statedCost } from "./protocol.js";

const LOCAL_TOOLS = ["function", "custom", "namespace", "local_shell", "apply_patch", "tool_search", "clock"];
const URL_FIELDS = ["image_url", "file_url", "video_url", "audio_url", "document_url", "file_data"];
const SCHEMAS = ["parameters", "schema", "output_schema", "arguments", "metadata"];

/** Tools may be declared among the input items too, so the whole request is searched. */
export function reachesOut(request: Json): string | undefined {
  for (const part of descendants(request, (key) => SCHEMAS.includes(key))) {
    const hosted = objects(part.tools).find((tool) => !isLocal(tool));
    if (hosted) return `the provider's tool ${JSON.stringify(hosted.type ?? Object.keys(hosted)[0])}`;
    if (URL_FIELDS.some((field) => isAddress(text(object(part[field]).url ?? part[field]))))
      return "content given by URL";
  }
  return undefined;
}

function isLocal(tool: Json): boolean {
  if (tool.type === "shell") return (object(tool.environment).type ?? "local") === "local";
  return LOCAL_TOOLS.includes(text(tool.type));
}

/** Inline content is a `data:` URL or bare base64. */
function isAddress(value: string): boolean {
  return !value.startsWith("data:") && /[^\w+/=\s-]/.test(value);
}

/** Responses and chat name the counts differently. */
export function absorbUsage(reply: Reply, usage: Json, input: string, output: string): void {
  const { cached_tokens, cache_write_tokens, cache_write_tokens_details } = object(usage[`${input}_details`]);
  reply.tokens = disjoint(
    count(usage[input]),
    count(cached_tokens),
    count(cache_write_tokens),
    count(usage[output]),
  );
  reply.cacheWriteHour = count(object(cache_write_tokens_details).ttl_12h_tokens);
  reply.statedCost = statedCost(usage);
}
