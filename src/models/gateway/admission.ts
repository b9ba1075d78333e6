import { isDeepStrictEqual } from "node:util";
import type { Provider } from "../../domain/provider.js";
import type { MakersRequest } from "../clouds/cloud.js";
import { chat } from "../protocols/chat.js";
import { gemini } from "../protocols/gemini.js";
import { type Json, object, objects, parseObject, text } from "../protocols/json.js";
import { messages } from "../protocols/messages.js";
import type { Protocol } from "../protocols/protocol.js";
import { responses } from "../protocols/responses.js";

const PROTOCOLS = [messages, responses, chat, gemini];

const SEARCH_MODEL = /(^|[-_/:@])(search|sonar|online|compound|deep-research|preset)([-_/:]|$)/i;

/** They switch on searching or remote tools, at one provider or another. */
const SEARCH_FIELDS = [
  "mcp_servers",
  "web_search_options",
  "search_parameters",
  "enable_search",
  "plugins",
  "data_sources",
];
/** They bring in tools, models or content that is stored with the provider, where we cannot inspect it. */
const STORED_FIELDS = [
  "container",
  "prompt",
  "conversation",
  "preset",
  "models",
  "cachedContent",
  "cached_content",
];
/** A proxy may obey these, and send the call and its key elsewhere or pass on fields unseen. */
const PROXY_FIELDS = ["api_base", "base_url", "extra_body"];
/** Its usage arrives after the reply, where it would not be metered. */
const UNMETERED_FIELD = "background";
const REFUSED_FIELDS = [...SEARCH_FIELDS, ...STORED_FIELDS, ...PROXY_FIELDS, UNMETERED_FIELD];

const FORWARDED_HEADER =
  /^(accept|user-agent|anthropic-(version|beta)|openai-beta|originator|(session|thread|conversation)[-_]id|x-(app|client-request-id|goog-api-client|(stainless|codex|openai-internal|claude-code)-.+))$/;

/** A request that may go to its provider. */
export interface Call extends MakersRequest {
  protocol: Protocol;
  provider: Provider;
  /** The size of `body`, which is sent written anew, so that the provider reads what we inspected. */
  bytes: number;
  hasTools: boolean;
  /** How hard the model is asked to think. */
  effort: string | undefined;
  /** A token count, which costs nothing and is no step. */
  free: boolean;
  /** We asked for a last event with the usage, which the agent does not expect. */
  addedUsage: boolean;
}

export interface Refusal {
  status: number;
  refused: string;
  /** The user has no key for what the agent asks, which is no fault of the agent's. */
  keyless?: boolean;
}

export interface Incoming {
  url: URL;
  headers: Record<string, unknown>;
  body: string;
}

/** Decides whether an agent's POST may leave, and in what form. */
export function admit(incoming: Incoming, providers: Provider[]): Call | Refusal {
  const path = incoming.url.pathname;
  const protocol = PROTOCOLS.find(({ route }) => route.test(path));
  if (!protocol) return { status: 404, refused: `a call to ${JSON.stringify(path.slice(0, 80))}` };
  const provider = providers.find(({ api }) => api === protocol.api);
  if (!provider)
    return {
      status: 403,
      refused: `a call to ${protocol.api}, for which this agent has no key`,
      keyless: true,
    };
  const body = parseObject(incoming.body);
  if (!body) return { status: 400, refused: "a request that is not a JSON object" };
  const groups = protocol.route.exec(path)?.groups;
  const model = groups?.model ?? text(body.model);
  const refused = objection(body, model) ?? protocol.reachesOut(body);
  if (refused) return { status: 400, refused };

  const addedUsage = protocol === chat && Boolean(body.stream) && !object(body.stream_options).include_usage;
  if (addedUsage) body.stream_options = { ...object(body.stream_options), include_usage: true };
  const payload = written(body);
  if (payload === undefined) return { status: 400, refused: "a request that is nested too deeply" };
  const headers = Object.entries(incoming.headers).filter(([name]) => FORWARDED_HEADER.test(name));
  return {
    protocol,
    provider,
    body,
    bytes: Buffer.byteLength(payload),
    model,
    hasTools: [body, ...objects(body.input)].some(({ tools }) => objects(tools).length > 0),
    effort: effortOf(body),
    addedUsage,
    path: path + queryOf(incoming.url),
    headers: Object.fromEntries(headers.map(([name, value]) => [name, String(value)])),
    free: groups?.free !== undefined,
  };
}

/** A level, or failing that a budget of tokens, in any of the protocols' ways. */
function effortOf(body: Json): string | undefined {
  const { reasoning, reasoning_effort, output_config, thinking, generationConfig } = body;
  const holders = [reasoning, output_config, thinking, object(generationConfig).thinkingConfig];
  const settings = holders.flatMap((holder) => Object.entries(object(holder)));
  const setting = (name: RegExp): unknown => settings.find(([key]) => name.test(key))?.[1];
  const level = text(reasoning_effort ?? setting(/effort|level/i));
  const budget = setting(/budget/i);
  if (level) return level.toLowerCase().slice(0, 40);
  if (typeof budget !== "number") return undefined;
  return budget < 0 ? "dynamic" : `${budget} tokens`;
}

function objection(body: Json, model: string): string | undefined {
  if (SEARCH_MODEL.test(model)) return `the search model ${JSON.stringify(model)}`;
  const field = REFUSED_FIELDS.find((name) => body[name] && !isDeepStrictEqual(body[name], []));
  return field && `the field ${JSON.stringify(field)}`;
}

/** Undefined where the stack overflows, which must not pass for a failure of ours or the provider's. */
function written(body: Json): string | undefined {
  try {
    return JSON.stringify(body);
  } catch {
    return undefined;
  }
}

function queryOf({ searchParams }: URL): string {
  if (searchParams.get("alt") === "sse") return "?alt=sse";
  return searchParams.get("beta") === "true" ? "?beta=true" : "";
}
