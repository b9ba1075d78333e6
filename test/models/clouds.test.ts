// Every credential here is given in a variable, so no vendor's library looks for one in this process's environment.
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { callModel } from "../../src/models/calls/call.js";
import { chooseModel } from "../../src/models/calls/model.js";
import { listProviders, requireProvider } from "../../src/models/providers.js";
import { AWS, cloudServer, SECRET } from "../support/cloud-server.js";
import { CALLS, modelAccess, testGateway } from "../support/gateway.js";
import { modelServer, TEST_KEY } from "../support/model-server.js";

const KEYS = {
  ...AWS,
  GOOGLE_TOKEN: `${SECRET}-google`,
  ANTHROPIC_FOUNDRY_API_KEY: `${SECRET}-azure`,
  AZURE_OPENAI_API_KEY: `${SECRET}-azure`,
};
const VERSION = {
  headers: {
    "anthropic-version": "2023-06-01",
    "anthropic-beta": "claude-code-20250219, context-1m-2025-08-07",
  },
};

async function route(name, script, env = {}) {
  const models = await modelServer(script);
  const cloud = await cloudServer(models);
  const settings = {
    ...cloud.providers[name],
    ...(name.startsWith("vertex") && { keyVariable: "GOOGLE_TOKEN" }),
  };
  const access = modelAccess({ env: { ...KEYS, ...env } }, { providers: { it: settings }, outageSeconds: 0 });
  const gateway = await testGateway(models, {
    access,
    providers: [requireProvider(access.providers, "it", "")],
  });
  return {
    ...gateway,
    models,
    cloud,
    access,
    async [Symbol.asyncDispose]() {
      for (const part of [gateway, cloud, models]) await part[Symbol.asyncDispose]();
    },
  };
}

describe.each([
  ["bedrock", "messages", "claude-opus-5", {}],
  ["bedrock", "messages", "claude-haiku-4-5-20251001", { AWS_BEARER_TOKEN_BEDROCK: `${SECRET}-bedrock` }],
  ["bedrock", "messages", "global.anthropic.claude-sonnet-4-5-20250929-v1:0", {}],
  ["bedrock-openai", "responses", "gpt-5.5", {}],
  ["mantle", "messages", "claude-opus-5", {}],
  ["mantle", "messages", "claude-opus-5-6", { AWS_BEARER_TOKEN_BEDROCK: `${SECRET}-bedrock` }],
  ["mantle-openai", "responses", "gpt-5.5", {}],
  ["vertex", "messages", "claude-haiku-4-5-20251001", {}],
  ["vertex-gemini", "gemini", "gemini-2.5-pro", {}],
  ["foundry", "messages", "claude-opus-5", {}],
  ["azure", "responses", "gpt-5.5", {}],
])("%s, %s, %s", (name, protocol, model, env) => {
  test("carries an agent's calls, whole and streamed, with exact tokens and a price", async () => {
    await using it = await route(name, () => ({ text: "Hello, café.", shell: "ls" }), env);
    for (const stream of [false, true]) {
      const [path, body] = CALLS[protocol](stream, protocol === "gemini" ? {} : { model, max_tokens: 9 });
      const answer = await it.post(protocol === "messages" ? `${path}?beta=true` : path, body, VERSION);
      expect([it.cloud.refusals, answer.status]).toEqual([[], 200]);
    }
    const { meter } = it.session;
    expect(meter).toMatchObject({ estimated: 0, usage: { steps: 2, tokens: it.models.served } });
    expect(meter.steps[1]).toMatchObject({ text: "Hello, café.", calls: [{ name: "bash" }] });
    expect(meter.usage.cost).toBeGreaterThan(0);
  });

  test("carries our own calls", async () => {
    await using it = await route(name, () => ({ text: '{"ok": true}' }), env);
    const question = { system: "s", prompt: "p", schema: z.object({ ok: z.boolean() }), replyCharacters: 9 };
    const reply = await callModel(chooseModel(`it/${model}`, it.access, ""), question, { access: it.access });
    expect(reply).toMatchObject({ text: '{"ok": true}', cost: expect.any(Number) });
  });
});

test.each(["bedrock", "vertex"])("%s counts tokens", async (name) => {
  await using it = await route(name, () => ({}));
  const { body } = await it.post(
    "/v1/messages/count_tokens?beta=true",
    CALLS.messages(undefined)[1],
    VERSION,
  );
  expect(JSON.parse(body).input_tokens).toBe(9);
});

test("Bedrock gets the betas in the body, and its errors reach the agent in Anthropic's form", async () => {
  await using it = await route("bedrock", () => ({
    status: 400,
    message: "Input is too long for requested model.",
  }));
  const { body } = await it.post(...CALLS.messages(true, { max_tokens: 9 }), VERSION);
  expect(it.cloud.requests[0].body.anthropic_beta).toEqual(["context-1m-2025-08-07"]);
  expect(JSON.parse(body).error).toEqual({
    type: "ValidationException",
    message: expect.stringContaining("too long"),
  });
  expect(it.session.conversations.failure).toBeUndefined();
});

test("automatic caching becomes a mark on the last block for Bedrock", async () => {
  await using it = await route("bedrock", () => ({ text: "Hello" }));
  const cache_control = { type: "ephemeral" };
  expect((await it.post(...CALLS.messages(false, { max_tokens: 9, cache_control }))).status).toBe(200);
  expect(it.cloud.requests[0].body.messages[0].content).toEqual([
    { type: "text", text: "Hello", cache_control },
  ]);
});

test("an exception in Bedrock's stream is the provider's failure", async () => {
  const streamError = { type: "throttlingException", message: "Too many requests" };
  await using it = await route("bedrock", () => ({ text: "Hel", streamError }));
  await it.post(...CALLS.messages(true, { max_tokens: 9 }));
  expect(it.session.stopped).toMatchObject({
    ending: "error",
    detail: expect.stringContaining("Too many requests"),
  });
});

test("a refused signature is an error that holds none of the credentials that it echoes", async () => {
  await using it = await route("bedrock", () => ({}), { AWS_SECRET_ACCESS_KEY: "another-secret" });
  const { body } = await it.post(...CALLS.messages(true, { max_tokens: 9 }));
  expect(it.cloud.refusals[0]).toContain(AWS.AWS_SESSION_TOKEN);
  expect(it.session.stopped.detail).toContain("does not match");
  expect(body + it.session.stopped.detail).not.toContain(SECRET);
});

test.each(["bedrock", "vertex"])("a model's name cannot lead to another path of %s", async (name) => {
  await using it = await route(name, () => ({ text: "Hello" }));
  await it.post(...CALLS.messages(false, { model: "../../../other?x=#", max_tokens: 9 }));
  expect(it.cloud.requests[0].url.pathname).toMatch(
    /\/models?\/\.\.%2F\.\.%2F\.\.%2Fother%3Fx%3D%23[:/]\w+$/,
  );
});

test("our own call to one of OpenAI's models works through a proxy, at the cost that it states", async () => {
  await using server = await modelServer(() => ({ text: "{}", stated: { cost: 0.25 } }));
  const access = modelAccess(server, {
    providers: { it: { baseUrl: `${server.url}/v1`, keyVariable: "OPENAI_API_KEY" } },
  });
  const question = { system: "s", prompt: "p", schema: z.object({}), replyCharacters: 9 };
  expect(
    await callModel(chooseModel("it/openai/gpt-6.2-sol", access, ""), question, { access }),
  ).toMatchObject({ cost: 0.25 });
});

test("extra headers are sent, and a secret one is never relayed", async () => {
  await using server = await modelServer(({ headers }) => ({ text: headers["x-proxy-key"] }));
  const env = {
    ...server.env,
    TEAM: SECRET,
    ANTHROPIC_CUSTOM_HEADERS: "anthropic-workspace-id: w1\nX-Team: old",
  };
  const headers = { "X-Team": "core", "X-Proxy-Key": "$TEAM" };
  await using gateway = await testGateway(server, {
    access: modelAccess({ env }, { providers: { anthropic: { headers } } }),
  });
  const { body } = await gateway.post(...CALLS.messages(false));
  expect(server.requests[0].headers).toMatchObject({
    "anthropic-workspace-id": "w1",
    "x-team": "core",
    "x-proxy-key": SECRET,
    "x-api-key": TEST_KEY,
  });
  expect(body).not.toContain(SECRET);
});

test("a secret variable is kept secret under any header's name", () => {
  const [anthropic] = listProviders(
    { anthropic: { headers: { "x-tenant": "a/$TEAM_TOKEN" } } },
    { TEAM_TOKEN: SECRET },
  );
  expect(anthropic.secrets).toEqual([SECRET]);
});

describe("settings", () => {
  const providerOf = (name, settings, env) => requireProvider(listProviders(settings, env), name, "It");
  const vertex = (CLOUD_ML_REGION) => ({
    CLAUDE_CODE_USE_VERTEX: "1",
    CLOUD_ML_REGION,
    ANTHROPIC_VERTEX_PROJECT_ID: "p",
  });
  const bedrock = { CLAUDE_CODE_USE_BEDROCK: "1", AWS_REGION: "us-east-1" };

  test.each([
    ["anthropic", bedrock, "https://bedrock-runtime.us-east-1.amazonaws.com"],
    ["anthropic", { ...bedrock, ANTHROPIC_API_KEY: "k" }, "https://api.anthropic.com"],
    [
      "anthropic",
      { CLAUDE_CODE_USE_MANTLE: "1", AWS_REGION: "us-east-1" },
      "https://bedrock-mantle.us-east-1.api.aws",
    ],
    ["anthropic", vertex("global"), "https://aiplatform.googleapis.com"],
    ["anthropic", vertex("eu"), "https://aiplatform.eu.rep.googleapis.com"],
    ["anthropic", vertex("us-east5"), "https://us-east5-aiplatform.googleapis.com"],
    [
      "anthropic",
      { CLAUDE_CODE_USE_FOUNDRY: "1", ANTHROPIC_FOUNDRY_RESOURCE: "r" },
      "https://r.services.ai.azure.com",
    ],
    [
      "openai",
      { AZURE_OPENAI_ENDPOINT: "https://r.openai.azure.com/openai/v1/" },
      "https://r.openai.azure.com",
    ],
  ])("%s under %j is at %s", (name, env, baseUrl) => {
    expect(providerOf(name, {}, env).baseUrl).toBe(baseUrl);
  });

  test("a proxy that is named like a cloud stays a proxy", () => {
    expect(
      providerOf("azure", { azure: { baseUrl: "https://llm.example.com/v1" } }, {}).cloud,
    ).toBeUndefined();
  });

  test.each([
    [{ cloud: "bedrock" }, /its region/],
    [{ cloud: "vertex", region: "global" }, /its project/],
    [{ cloud: "azure", api: "google" }, /does not serve/],
    [{ baseUrl: "https://llm.example.com", headers: { key: "$UNSET" } }, /UNSET/],
    [{ baseUrl: "https://llm.example.com", headers: { key: "a\nb" } }, /no header may/],
  ])("%j is refused", (it, message) => {
    expect(() => providerOf("it", { it }, {})).toThrow(message);
  });
});
