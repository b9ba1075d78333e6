import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { describe, expect, test } from "vitest";
import { BudgetExhausted } from "../../src/models/gateway/session.js";
import { listProviders, sendsBills } from "../../src/models/providers.js";
import { temporaryFolder } from "../support/folders.js";
import { CALLS, modelAccess, testGateway } from "../support/gateway.js";
import { modelServer } from "../support/model-server.js";

const PROTOCOLS = Object.keys(CALLS);
const hello = () => ({ text: "Hello to you, café." });

describe.each(PROTOCOLS)("%s", (protocol) => {
  test.each([true, false])("is metered in disjoint buckets and recorded (streaming: %s)", async (stream) => {
    const usage = { input: 11, cacheRead: 700, output: 52 };
    await using server = await modelServer(() => ({ ...hello(), shell: "ls -a", usage }));
    await using gateway = await testGateway(server);
    for (const _ of [1, 2]) expect((await gateway.post(...CALLS[protocol](stream))).status).toBe(200);
    const { meter } = gateway.session;
    expect(meter.usage).toMatchObject({ steps: 2, tokens: server.served });
    expect(meter.usage.tokens).toMatchObject({ input: 22, cacheRead: 1400, output: 104 });
    expect(meter.estimated).toBe(0);
    expect(meter.steps[0]).toMatchObject({ prompt: "Hello", ...hello(), calls: [{ name: "bash" }] });
    expect(JSON.parse(meter.steps[0].calls[0].input).command).toBe("ls -a");
  });

  test("usage of all zeros is estimated", async () => {
    const usage = { input: 0, cacheRead: 0, cacheWrite: 0, output: 0 };
    await using server = await modelServer(() => ({ text: "word ".repeat(80), usage }));
    await using gateway = await testGateway(server);
    await gateway.post(...CALLS[protocol](false));
    expect(gateway.session.meter).toMatchObject({ estimated: 1, usage: { tokens: { output: 100 } } });
    expect(gateway.session.meter.usage.cost).toBeGreaterThan(0);
  });

  test("a stream that the provider cuts is still paid for, and is the provider's failure", async () => {
    await using server = await modelServer(() => ({ text: "word ".repeat(80), cut: true }));
    await using gateway = await testGateway(server);
    expect((await gateway.post(...CALLS[protocol](true))).status).toBe("broken");
    const { meter, conversations } = gateway.session;
    expect(meter.usage.tokens.output).toBe(100);
    expect(meter.usage.tokens.input).toBeGreaterThan(0);
    expect(meter.estimated).toBe(1);
    expect(conversations.failure.detail).toContain("broke off");
  });
});

test("events reach the agent before the reply has ended", async () => {
  const release = new AbortController();
  await using server = await modelServer(() => ({
    ...hello(),
    beforeClosing: once(release.signal, "abort"),
  }));
  await using gateway = await testGateway(server);
  const response = await gateway.open(...CALLS.messages(true));
  await once(response, "readable");
  release.abort();
  expect(await text(response)).toMatch(/^event: message_start.*message_stop/s);
});

test("an agent that hangs up midway still pays, and the provider is not blamed", async () => {
  await using server = await modelServer(() => ({ ...hello(), beforeClosing: new Promise(() => {}) }));
  await using gateway = await testGateway(server);
  const response = await gateway.open(...CALLS.messages(true));
  await once(response, "readable");
  response.destroy();
  await gateway.close();
  expect(gateway.session.meter.usage.tokens).toMatchObject({ input: 120, cacheRead: 800, cacheWrite: 60 });
  expect(gateway.session.conversations.failure).toBeUndefined();
});

test("a chat stream is metered though the agent asks for no usage, and gets no event that it does not expect", async () => {
  await using server = await modelServer(hello);
  await using gateway = await testGateway(server);
  const { body } = await gateway.post(...CALLS.chat(true, { stream_options: { include_usage: false } }));
  expect(body).not.toContain("usage");
  expect(body).toContain("[DONE]");
  expect(gateway.session.meter.usage.tokens).toEqual(server.served);
});

test("a cache write kept for an hour costs its own rate", async () => {
  const usage = { input: 0, cacheRead: 0, cacheWrite: 100_000, cacheWriteHour: 40_000, output: 0 };
  await using server = await modelServer(() => ({ ...hello(), usage }));
  await using gateway = await testGateway(server);
  await gateway.post(...CALLS.messages(false));
  expect(gateway.session.meter.usage.cost).toBeCloseTo(0.06 * 6.25 + 0.04 * 10, 9);
});

test("one call of unknown price makes the cost unknown, until the user prices it under the name they call it", async () => {
  await using server = await modelServer(({ model }) => ({ ...hello(), model: `${model}-2026-01-01` }));
  for (const [prices, cost] of [
    [{}, null],
    [{ novel: { input: 1, output: 10 } }, 0.00138],
  ]) {
    await using gateway = await testGateway(server, { access: modelAccess(server, { prices }) });
    await gateway.post(...CALLS.chat(false, { model: "novel" }));
    expect(gateway.session.meter.usage).toMatchObject({ cost, models: ["novel-2026-01-01"] });
  }
});

test("counting tokens is no step and costs nothing", async () => {
  await using server = await modelServer(hello);
  await using gateway = await testGateway(server);
  const { body } = await gateway.post("/v1/messages/count_tokens", CALLS.messages(false)[1]);
  expect(JSON.parse(body).input_tokens).toBe(9);
  expect(gateway.session.meter.usage).toMatchObject({ steps: 0, cost: 0 });
});

describe("caps", () => {
  test("parallel calls cannot pass the step cap together", async () => {
    await using server = await modelServer(hello);
    await using gateway = await testGateway(server, { caps: { steps: 3 } });
    await Promise.all(Array.from({ length: 12 }, () => gateway.post(...CALLS.chat(false))));
    expect(server.requests.length).toBeLessThanOrEqual(3);
    expect(gateway.session.stopped).toMatchObject({ ending: "step-cap" });
  });

  test("no call leaves once the cost cap is reached", async () => {
    await using server = await modelServer(() => ({ ...hello(), usage: { output: 24_000 } }));
    await using gateway = await testGateway(server, { caps: { usd: 1 } });
    const statuses = [];
    for (const _ of [1, 2, 3]) statuses.push((await gateway.post(...CALLS.messages(false))).status);
    expect(statuses).toEqual([200, 200, 400]);
    expect(server.requests).toHaveLength(2);
    expect(gateway.session.stopped).toMatchObject({ ending: "cost-cap" });
  });

  test("a model with no known price is stopped at an assumed rate, unscored, and counts against the budget", async () => {
    const usage = { input: 0, cacheRead: 0, cacheWrite: 0, output: 12_000 };
    const spent = [];
    const budget = { spend: (call) => void spent.push(call), allows: () => true };
    await using server = await modelServer(() => ({ ...hello(), usage }));
    await using gateway = await testGateway(server, { caps: { usd: 1 }, budget });
    for (const _ of [1, 2, 3]) await gateway.post(...CALLS.chat(false, { model: "novel" }));
    expect(spent).toEqual(Array(2).fill({ known: 0, assumed: 0.6 }));
    expect(gateway.session.stopped).toEqual({ ending: "error", detail: expect.stringContaining('"novel"') });
    expect(gateway.session.meter.usage.cost).toBeNull();
  });

  test("only a server on this machine that takes no key is taken to charge nothing", () => {
    const providers = {
      local: { baseUrl: "http://localhost:11434/v1" },
      keyed: { baseUrl: "http://localhost:4000/v1", keyVariable: "PROXY_KEY" },
      remote: { baseUrl: "https://llm.example.com/v1" },
    };
    const free = listProviders(providers, {}).filter((provider) => !sendsBills(provider));
    expect(free.map(({ name }) => name)).toEqual(["local"]);
  });

  test("the scheduler sees each spend at once, and can refuse the next call", async () => {
    const spent = [];
    const budget = { spend: (call) => void spent.push(call), allows: async () => spent.length === 0 };
    await using server = await modelServer(hello);
    await using gateway = await testGateway(server, { budget });
    await gateway.post(...CALLS.messages(true));
    expect(spent).toEqual([{ known: gateway.session.meter.usage.cost, assumed: 0 }]);
    await gateway.post(...CALLS.messages(true));
    expect(server.requests).toHaveLength(1);
    expect(gateway.session.stopped).toBeInstanceOf(BudgetExhausted);
  });
});

test("an extra route answers the agent, and its cost counts", async () => {
  const tokens = { input: 5, cacheRead: 0, cacheWrite: 0, output: 2 };
  const answer = async (question, { charge }) => {
    await charge({ model: "user", tokens, cost: 0.25 });
    return `You asked: ${question}`;
  };
  await using server = await modelServer(hello);
  await using gateway = await testGateway(server, { routes: [{ path: "/ask", answer }] });
  expect(await gateway.post("/ask", "Why?")).toEqual({ status: 200, body: "You asked: Why?" });
  expect(gateway.session.meter.usage).toMatchObject({ tokens, cost: 0.25, steps: 0 });
});

test("the socket works from a folder whose path is too long for one", async () => {
  await using parent = temporaryFolder();
  const folder = join(parent.path, "é".repeat(60));
  mkdirSync(folder);
  await using server = await modelServer(hello);
  await using gateway = await testGateway(server, { folder });
  expect(Buffer.byteLength(gateway.socket)).toBeLessThan(104);
  expect((await gateway.post(...CALLS.chat(false))).status).toBe(200);
});

describe("what the gateway saw", () => {
  const tools = [{ name: "bash", input_schema: {} }];
  const headers = { "user-agent": "claude-cli/2.1.358 (external, sdk-cli)" };

  test.each([
    ["a title is not the work", ["title", "claude-opus-5", "title"], "claude-opus-5"],
    [
      "work that is handed out",
      ["claude-opus-5", "small", "small", "small", "claude-opus-5"],
      "claude-opus-5",
    ],
    ["a fallback", ["claude-opus-5", "claude-opus-4-8", "claude-opus-4-8"], "claude-opus-4-8"],
  ])("%s", async (_, models, main) => {
    await using server = await modelServer(hello);
    await using gateway = await testGateway(server, { model: "claude-opus-5" });
    for (const model of models) {
      const work = model !== "title" && { tools, output_config: { effort: "medium" } };
      await gateway.post(...CALLS.messages(false, { model, ...work }), { headers });
    }
    expect(gateway.session.conversations.seen).toEqual({
      model: main,
      effort: "medium",
      client: "claude-cli/2.1.358",
    });
  });

  test.each([
    ["responses", { reasoning: { effort: "low" } }, "low"],
    ["chat", { reasoning_effort: "high" }, "high"],
    ["gemini", { generationConfig: { thinkingConfig: { thinkingLevel: "HIGH" } } }, "high"],
    [
      "messages",
      { model: "claude-haiku-4-5", thinking: { type: "enabled", budget_tokens: 8000 } },
      "8000 tokens",
    ],
    ["messages", { thinking: { type: "adaptive" } }, undefined],
  ])("the effort in %s %j", async (protocol, extra, effort) => {
    await using server = await modelServer(() => ({ ...hello(), model: "answering-model" }));
    await using gateway = await testGateway(server);
    await gateway.post(...CALLS[protocol](false, extra));
    expect(gateway.session.conversations.seen).toEqual({ model: "answering-model", effort });
  });
});

test.each([
  ["chat", { cost: 0.25 }, {}, 0.25],
  ["responses", { cost: 0.01, is_byok: true, cost_details: { upstream_inference_cost: 0.2 } }, {}, 0.21],
  ["messages", { cost: 0.25 }, {}, 0.25],
  ["chat", {}, { "x-litellm-response-cost": "0.125" }, 0.125],
  ["chat", { cost: 0 }, {}, null],
])("a cost that the provider states is used: %s %j %j", async (protocol, stated, headers, cost) => {
  await using server = await modelServer(() => ({ ...hello(), stated, headers }));
  await using gateway = await testGateway(server);
  await gateway.post(...CALLS[protocol](false, { model: "novel" }));
  expect(gateway.session.meter.usage.cost).toEqual(cost && expect.closeTo(cost, 9));
});

const pass = (type) => ({ type, input_tokens: 100_000, output_tokens: 0 });
const twelveHours = { cache_write_tokens: 100_000, cache_write_tokens_details: { ttl_12h_tokens: 100_000 } };

test.each([
  ["messages", "claude-opus-5-6", { speed: "fast" }, 0.8],
  ["messages", "claude-opus-5-6", { speed: "standard", inference_geo: "us" }, 0.44],
  ["messages", "claude-opus-5-6", { iterations: [pass("compaction"), pass("message")] }, 0.8],
  ["responses", "gpt-6.2-sol", { input_tokens_details: twelveHours }, 0.5],
])("a rate that was opted into is charged: %s %s %j", async (protocol, model, stated, cost) => {
  const usage = { input: 100_000, cacheRead: 0, cacheWrite: 0, output: 0 };
  await using server = await modelServer(() => ({ ...hello(), usage, stated }));
  await using gateway = await testGateway(server);
  await gateway.post(...CALLS[protocol](false, { model }));
  expect(gateway.session.meter.usage.cost).toBeCloseTo(cost, 9);
});
