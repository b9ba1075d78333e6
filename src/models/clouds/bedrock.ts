import type { Response } from "undici";
import { count, type Json, object, objects, parseObject, text } from "../protocols/json.js";
import { type Cloud, type CloudRequest, countsTokens, type MakersRequest, versionInBody } from "./cloud.js";

/** A model's inference profile keeps calls within the geography of the user's region. */
const GEOGRAPHIES: [RegExp, string][] = [
  [/^us-gov-/, "us-gov."],
  [/^us-/, "us."],
  [/^eu-/, "eu."],
  [/^ap-/, "apac."],
];

/** Bedrock refuses a beta in the body that it does not know. Claude Code itself keeps these out of there. */
const HEADER_ONLY_BETA = /^(claude-code|effort)-/;

/** What Bedrock's two endpoints share. `service` is the name that requests are signed for. */
function onBedrock(
  service: string,
  addressIn: (region: string) => string,
  urlVariable: string,
): Pick<Cloud, "apis" | "signInAdvice" | "secretVariables" | "place" | "signIn"> {
  return {
    apis: ["anthropic", "openai"],
    signInAdvice: "Run `aws sso login` or `aws configure`, or set AWS_PROFILE or AWS_BEARER_TOKEN_BEDROCK.",
    secretVariables: ["AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN"],
    place(settings, _api, env) {
      const region = settings.region ?? (env.AWS_REGION || env.AWS_DEFAULT_REGION || "");
      return {
        region,
        baseUrl: settings.baseUrl ?? (env[urlVariable] || addressIn(region)),
        keyVariable: "AWS_BEARER_TOKEN_BEDROCK",
        ...(!region && { lacks: { setting: "region", variable: "AWS_REGION" } }),
      };
    },
    signIn: async ({ region = "" }, env) => (await import("./aws-signer.js")).signer(service, region, env),
  };
}

/** The runtime endpoint: InvokeModel for Anthropic's models, and OpenAI's own API for its models. */
export const bedrock: Cloud = {
  ...onBedrock(
    "bedrock",
    (region) => `https://bedrock-runtime.${region}.amazonaws.com`,
    "ANTHROPIC_BEDROCK_BASE_URL",
  ),
  title: "Amazon Bedrock",
  nameOf(model, { region = "" }) {
    const geography = GEOGRAPHIES.find(([start]) => start.test(region))?.[1];
    // The models that carry a date also carry a revision.
    return withMaker(model.replace(/^claude-.*-\d{8}$/, "$&-v1:0"), geography);
  },
  request: (request, { api }) =>
    api === "anthropic" ? invoke(request) : { ...request, path: `/openai${request.path}` },
  keyHeader: () => "authorization",
};

/** The Mantle endpoint, which speaks the makers' APIs as they are. */
export const bedrockMantle: Cloud = {
  ...onBedrock(
    "bedrock-mantle",
    (region) => `https://bedrock-mantle.${region}.api.aws`,
    "ANTHROPIC_BEDROCK_MANTLE_BASE_URL",
  ),
  title: "Amazon Bedrock Mantle",
  nameOf: (model) => withMaker(model),
  request: (request, { api }) => ({ ...request, path: `/${api}${request.path}` }),
  keyHeader: (api) => (api === "anthropic" ? "x-api-key" : "authorization"),
};

/** A name that is already Bedrock's stays as it is. */
function withMaker(model: string, geography = ""): string {
  if (model.startsWith("claude-")) return `${geography}anthropic.${model}`;
  return /^gpt-\d/.test(model) ? `${geography}openai.${model}` : model;
}

function invoke(request: MakersRequest): CloudRequest {
  const versioned = versionInBody(request, "bedrock-2023-05-31");
  const { accept: _accept, ...headers } = versioned.headers;
  const { model: _model, stream, ...body } = withCacheMark(versioned.body);
  const betas = headers["anthropic-beta"]?.split(",").map((beta) => beta.trim());
  if (betas) body.anthropic_beta = betas.filter((beta) => !HEADER_ONLY_BETA.test(beta));
  const model = `/model/${encodeURIComponent(request.model)}`;
  if (!countsTokens(request)) {
    const path = `${model}/${stream ? "invoke-with-response-stream" : "invoke"}`;
    return { path, headers, body, translate: translated };
  }
  // It counts a whole request, whose limit on the reply must be above its budget for thinking.
  const whole = { max_tokens: count(object(body.thinking).budget_tokens) + 1024, ...body };
  return {
    path: `${model}/count-tokens`,
    headers,
    body: { input: { invokeModel: { body: Buffer.from(JSON.stringify(whole)).toString("base64") } } },
    translate: (answer) => translated(answer, ({ inputTokens }) => ({ input_tokens: inputTokens })),
  };
}

/** InvokeModel has no automatic caching, which is the same as a mark on the last block. */
function withCacheMark({ cache_control, ...body }: Json): Json {
  const messages = objects(body.messages);
  const last = messages.at(-1);
  if (!cache_control || !last) return body;
  const blocks =
    typeof last.content === "string" ? [{ type: "text", text: last.content }] : objects(last.content);
  const content = [...blocks.slice(0, -1), { ...blocks.at(-1), cache_control }];
  return { ...body, messages: [...messages.slice(0, -1), { ...last, content }] };
}

async function translated(answer: Response, change?: (reply: Json) => Json): Promise<Response> {
  const { Response } = await import("undici");
  const { status, headers } = answer;
  if (answer.ok && answer.body && headers.get("content-type")?.includes("vnd.amazon.eventstream")) {
    const { serverSentEvents } = await import("./aws-event-stream.js");
    return new Response(serverSentEvents(answer.body), { headers: { "content-type": "text/event-stream" } });
  }
  if (answer.ok) return change ? Response.json(change(parseObject(await answer.text()) ?? {})) : answer;
  const body = await answer.text();
  const said = parseObject(body);
  const type = headers.get("x-amzn-errortype")?.split(":")[0] ?? "api_error";
  const error = said?.error ?? { type, message: text(said?.message ?? said?.Message) || body };
  const retryAfter = { "retry-after": headers.get("retry-after") ?? "0" };
  return Response.json({ type: "error", error }, { status, headers: retryAfter });
}
