import { count, type Json } from "../protocols/json.js";

/** What a failed call says of its cause. Only `agent` counts against the agent. */
export type Fault =
  /** An outage or a rate limit: wait and try again. */
  | "passing"
  /** A bad key, an empty account or a spent allowance: no retry will mend it. */
  | "account"
  /** The model is unknown, or closed to this key. */
  | "model"
  /** The agent's own doing, such as a request that outgrew the context window. */
  | "agent"
  /** A refusal for any other reason. */
  | "unknown";

const anyOf = (...patterns: RegExp[]): RegExp =>
  new RegExp(patterns.map(({ source }) => source).join("|"), "i");

/** Providers and proxies report these under 400 or 429, which otherwise mean something else. */
const ACCOUNT = anyOf(
  /insufficient_quota|credit.balance.(is too low|exhausted)|credits are depleted|insufficient (credits|balance)/,
  /spend_limit|reached your specified (workspace )?API usage limits|spending cap/,
  /budget.(has been )?exceeded|exceeded.?budget/,
  /(requests|tokens)[\w ]{0,20}per.?day/,
  /billing_(error|hard_limit|not_active)|organization has been disabled/,
  /API_KEY_INVALID|API key (not valid|expired)|location is not supported/,
);
const NO_MODEL =
  /model_not_found|(invalid|unknown|not a valid) model|model (identifier is invalid|not exist)/i;
const AGENTS_OWN = anyOf(
  /context_(length|window)_exceeded|ContextWindowExceeded|maximum (context|prompt) length/,
  /exceeds? (the )?(available |model's )?context|(prompt|input) is too long/,
  /exceeds the maximum number of tokens|string_above_max_length|request.too.large/,
  /invalid_image|image_parse_error|could not process image|image (dimensions )?exceeds?|too many images/,
);
/** Some providers call a request too large when it is the account's rate limit that is small. */
const RATE_LIMIT = /rate.?limit|per min/i;
const REFUSAL = /invalid_(request|prompt|argument)|validationException|_policy|content_filter/i;

export function faultOf(status: number, body: string): Fault {
  if (status === 401 || status === 402 || ACCOUNT.test(body)) return "account";
  // Bedrock answers 424 when the model behind it fails.
  if ([408, 409, 424, 429].includes(status) || status >= 500) return "passing";
  if (status < 400 || [403, 404, 405, 407].includes(status) || NO_MODEL.test(body)) return "model";
  return AGENTS_OWN.test(body) && !RATE_LIMIT.test(body) ? "agent" : "unknown";
}

/** For an error inside a reply that began with status 200. */
export function faultInReply(error: Json): Fault {
  const body = JSON.stringify(error);
  return faultOf(count(error.code) || (AGENTS_OWN.test(body) || REFUSAL.test(body) ? 400 : 500), body);
}
