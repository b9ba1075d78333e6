// The clouds' doors, written from their API references and without their libraries. Behind them is `modelServer`.

import { createHash, createHmac } from "node:crypto";
import { text } from "node:stream/consumers";
import { crc32 } from "node:zlib";
import { serveOnLoopback } from "./loopback.js";
import { TEST_KEY } from "./model-server.js";

const REGION = "eu-west-1";
const PROJECT = "a-project";
/** Every credential that the doors take starts with this. */
export const SECRET = "cloud-secret-7c41e9";
export const AWS = {
  AWS_ACCESS_KEY_ID: "ASIATESTTESTTESTTEST",
  AWS_SECRET_ACCESS_KEY: `${SECRET}-aws`,
  AWS_SESSION_TOKEN: `${SECRET}-session`,
};

class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

function need(holds, message, status = 400) {
  if (!holds) throw new Refusal(status, message);
}

const hash = (data) => createHash("sha256").update(data).digest("hex");
const hmac = (key, data) => createHmac("sha256", key).update(data).digest();
const escaped = (part) =>
  encodeURIComponent(part).replace(/[!'()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);

function checkSignature({ url, headers, raw }, service) {
  const form = /^AWS4-HMAC-SHA256 Credential=(\w+)\/(\S+), SignedHeaders=(\S+), Signature=(\w+)$/;
  const [, id, scope, signed = "", signature] = form.exec(headers.authorization ?? "") ?? [];
  const date = headers["x-amz-date"] ?? "";
  need(id === AWS.AWS_ACCESS_KEY_ID, "Missing Authentication Token", 403);
  need(scope === `${date.slice(0, 8)}/${REGION}/${service}/aws4_request`, `Wrong scope: ${scope}`, 403);
  need(
    headers["x-amz-security-token"]?.startsWith(AWS.AWS_SESSION_TOKEN),
    "The security token is invalid",
    403,
  );
  need(signed.split(";").includes("host"), "The host is not signed", 403);
  const canonical = [
    "POST",
    url.pathname.split("/").map(escaped).join("/"),
    url.search.slice(1),
    signed
      .split(";")
      .map((name) => `${name}:${headers[name].replace(/\s+/g, " ")}\n`)
      .join(""),
    signed,
    hash(raw),
  ].join("\n");
  const key = scope.split("/").reduce(hmac, `AWS4${AWS.AWS_SECRET_ACCESS_KEY}`);
  const expected = hmac(key, ["AWS4-HMAC-SHA256", date, scope, hash(canonical)].join("\n")).toString("hex");
  need(signature === expected, `The signature does not match. The canonical string was ${canonical}`, 403);
}

const hasToken = ({ headers }, kind) => headers.authorization?.startsWith(`Bearer ${SECRET}-${kind}`);

function onAws(request, service) {
  const hasKey = hasToken(request, "bedrock") || request.headers["x-api-key"] === `${SECRET}-bedrock`;
  if (!hasKey) checkSignature(request, service);
}

function onAzure(request, header, audience) {
  need(
    request.headers[header] === `${SECRET}-azure` || hasToken(request, `entra-https://${audience}`),
    "Access denied",
    401,
  );
}

function versioned({ headers, body: { anthropic_version, ...body } }, first) {
  need([first, "2026-10-21"].includes(anthropic_version), "anthropic_version: Field required");
  need(!headers["anthropic-version"], "The version belongs in the body");
  return body;
}

function onBedrock(model) {
  need(/^(eu|global)\.(anthropic|openai)\./.test(model), "The provided model identifier is invalid.");
  return model.replace(/^\w+\.\w+\./, "");
}

const INVOKE_FIELDS =
  /^(max_tokens|messages|system|stop_sequences|temperature|top_[pk]|tools|tool_choice|thinking|metadata|output_config)$/;
const INVOKE_BETAS =
  /^(interleaved-thinking|context-1m|tool-search-tool|fine-grained-tool-streaming|per-turn-control|thinking-token-count)-/;
const VERTEX = `/projects/${PROJECT}/locations/global`;

/** Each checks a request, and gives the path and body in which the maker would take it. */
const DOORS = [
  [
    /^\/bedrock\/model\/([^/:]+)\/(invoke|invoke-with-response-stream|count-tokens)$/,
    (request, model, action) => {
      onAws(request, "bedrock");
      const counts = action === "count-tokens";
      const given = counts ? JSON.parse(atob(request.body.input.invokeModel.body)) : request.body;
      const { anthropic_beta = [], ...body } = versioned({ ...request, body: given }, "bedrock-2023-05-31");
      const extra = Object.keys(body).find((field) => !INVOKE_FIELDS.test(field));
      need(!extra, `${extra}: Extra inputs are not permitted`);
      need(
        anthropic_beta.every((beta) => INVOKE_BETAS.test(beta)),
        `invalid beta flag: ${anthropic_beta}`,
      );
      need(body.max_tokens && !request.url.search, "Malformed input request");
      const stream = action.endsWith("stream");
      const path = `/v1/messages${counts ? "/count_tokens" : ""}`;
      return { path, body: { ...body, stream, model: onBedrock(decodeURIComponent(model)) }, isInvoke: true };
    },
  ],
  [
    /^\/bedrock\/openai(\/v1\/.*)$/,
    (request, path) => {
      onAws(request, "bedrock");
      return { path, body: { ...request.body, model: onBedrock(request.body.model) } };
    },
  ],
  [
    /^\/bedrock-mantle\/(anthropic|openai)(\/v1\/.*)$/,
    (request, maker, path) => {
      onAws(request, "bedrock-mantle");
      need(request.body.model.startsWith(`${maker}.`), "The model does not exist", 404);
      return { path, body: { ...request.body, model: request.body.model.slice(maker.length + 1) } };
    },
  ],
  [
    new RegExp(`^/vertex/v1${VERTEX}/publishers/anthropic/models/([^/]+):(streamRawPredict|rawPredict)$`),
    (request, model, action) => {
      need(hasToken(request, "google"), "Request had invalid authentication credentials", 401);
      const body = versioned(request, "vertex-2023-10-16");
      if (model === "count-tokens") return { path: "/v1/messages/count_tokens", body };
      need(!("model" in body) && !request.url.search, "model: Extra inputs are not permitted");
      need(Boolean(body.stream) === action.startsWith("stream"), "The method does not fit `stream`");
      return { path: "/v1/messages", body: { ...body, model } };
    },
  ],
  [
    new RegExp(
      `^/vertex/v1beta1${VERTEX}/(?:publishers/google(/models/.*)|endpoints/openapi/chat/completions)$`,
    ),
    (request, path) => {
      const { body, url } = request;
      need(hasToken(request, "google"), "Request had invalid authentication credentials", 401);
      if (path) return { path: `/v1beta${path}${url.search}`, body };
      need(body.model.startsWith("google/"), "Malformed publisher model");
      return { path: "/v1/chat/completions", body: { ...body, model: body.model.slice("google/".length) } };
    },
  ],
  [
    /^\/foundry\/anthropic(\/v1\/messages.*)$/,
    (request, path) => {
      onAzure(request, "x-api-key", "ai.azure.com");
      return { path, body: request.body };
    },
  ],
  [
    /^\/azure\/openai(\/v1\/.*)$/,
    (request, path) => {
      onAzure(request, "api-key", "cognitiveservices.azure.com");
      need(
        request.body.model.startsWith("our-"),
        "The API deployment for this resource does not exist.",
        404,
      );
      return { path, body: { ...request.body, model: request.body.model.slice("our-".length) } };
    },
  ],
];

function uint32(value) {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}

/** Two lengths and their checksum, headers of type 7 (string), the payload, and a checksum of it all. */
function frame(named, payload) {
  const headers = Buffer.concat(
    Object.entries({ ...named, ":content-type": "application/json" }).flatMap(([name, value]) =>
      [[name.length], name, [7, 0, value.length], value].map((part) => Buffer.from(part)),
    ),
  );
  const body = Buffer.from(JSON.stringify(payload));
  const lengths = Buffer.concat([uint32(16 + headers.length + body.length), uint32(headers.length)]);
  const message = Buffer.concat([lengths, uint32(crc32(lengths)), headers, body]);
  return Buffer.concat([message, uint32(crc32(message))]);
}

function eventStream(events) {
  const frames = Array.from(events.matchAll(/^data: (.*)$/gm), ([, data]) => {
    const { error } = JSON.parse(data);
    if (error)
      return frame(
        { ":message-type": "exception", ":exception-type": error.type },
        { message: error.message },
      );
    return frame(
      { ":message-type": "event", ":event-type": "chunk" },
      { bytes: Buffer.from(data).toString("base64"), p: "abc" },
    );
  });
  return Buffer.concat(frames);
}

async function answerAsBedrock(answer, said, response) {
  if (!answer.ok) throw new Refusal(answer.status, JSON.parse(said).error.message);
  if (!said.startsWith("event:")) return response.end(said.replace(/^\{"input_tokens"/, '{"inputTokens"'));
  response.writeHead(200, { "content-type": "application/vnd.amazon.eventstream" });
  const bytes = eventStream(said);
  // Frames arrive in pieces.
  for (let at = 0; at < bytes.length; at += 199)
    await new Promise((written) => response.write(bytes.subarray(at, at + 199), written));
  return response.end();
}

/** Every cloud on one port, each under its name. `/token` is Google's token exchange, whose tokens last a second. */
export async function cloudServer(models) {
  const requests = [];
  const refusals = [];
  let tokens = 0;
  async function serve(request, response) {
    if (request.url.pathname === "/token") {
      need(new URLSearchParams(request.raw).get("subject_token") === `${SECRET}-subject`, "invalid_grant");
      const token = { access_token: `${SECRET}-google-${++tokens}`, token_type: "Bearer", expires_in: 1 };
      return response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(token));
    }
    requests.push(Object.assign(request, { body: JSON.parse(request.raw) }));
    const [pattern, door] = DOORS.find(([each]) => each.test(request.url.pathname)) ?? [];
    need(door, `No such path: ${request.url.pathname}`, 404);
    const { path, body, isInvoke } = door(request, ...pattern.exec(request.url.pathname).slice(1));
    const headers = { "x-api-key": TEST_KEY };
    const answer = await fetch(models.url + path, { method: "POST", headers, body: JSON.stringify(body) });
    const said = await answer.text();
    if (isInvoke) return answerAsBedrock(answer, said, response);
    return response
      .writeHead(answer.status, { "content-type": answer.headers.get("content-type") })
      .end(said);
  }
  const server = await serveOnLoopback(async (incoming, response) => {
    const request = {
      url: new URL(incoming.url, "http://cloud"),
      headers: incoming.headers,
      raw: await text(incoming),
    };
    await serve(request, response).catch(({ status = 500, message }) => {
      refusals.push(message);
      response
        .writeHead(status, { "x-amzn-errortype": "ValidationException:x" })
        .end(JSON.stringify({ message }));
    });
  });
  const { url } = server;
  const at = (cloud, settings) => ({ cloud, baseUrl: `${url}/${cloud}`, ...settings });
  const google = { region: "global", project: PROJECT };
  return {
    url,
    requests,
    refusals,
    /** The `providers` setting, with one for each route. */
    providers: {
      bedrock: at("bedrock", { region: REGION }),
      "bedrock-openai": at("bedrock", { region: REGION, api: "openai" }),
      mantle: at("bedrock-mantle", { region: REGION }),
      "mantle-openai": at("bedrock-mantle", { region: REGION, api: "openai" }),
      vertex: at("vertex", google),
      "vertex-gemini": at("vertex", { ...google, api: "google" }),
      foundry: at("foundry"),
      azure: at("azure", { models: { "gpt-5.5": "our-gpt-5.5", "gpt-6.2-sol": "our-gpt-6.2-sol" } }),
    },
    [Symbol.asyncDispose]: server[Symbol.asyncDispose],
  };
}
