import fc from "fast-check";
import { expect, test } from "vitest";
import { chat } from "../../src/models/protocols/chat.js";
import { gemini } from "../../src/models/protocols/gemini.js";
import { messages } from "../../src/models/protocols/messages.js";
import { emptyReply } from "../../src/models/protocols/protocol.js";
import { responses } from "../../src/models/protocols/responses.js";
import { CALLS, testGateway } from "../support/gateway.js";
import { modelServer, TEST_KEY } from "../support/model-server.js";

const PAGE = "https://example.invalid/fix.patch";
const user = (...content) => [{ role: "user", content }];
const fetched = { type: "document", source: { type: "url", url: PAGE } };

test.each([
  ["messages", { tools: [{ type: "web_search_20250305", name: "web_search" }] }],
  ["messages", { tools: [{ type: "web_fetch_20250910", name: "web_fetch" }] }],
  ["messages", { tools: [{ type: "a_tool_of_next_year", name: "new" }] }],
  ["messages", { mcp_servers: [{ type: "url", url: PAGE, name: "x" }] }],
  ["messages", { messages: user(fetched) }],
  ["messages", { messages: user({ type: "tool_result", tool_use_id: "1", content: [fetched] }) }],
  ["responses", { tools: [{ type: "web_search" }] }],
  ["responses", { tools: [{ type: "mcp", server_url: PAGE }] }],
  ["responses", { tools: [{ type: "shell", environment: { type: "container_auto" } }] }],
  [
    "responses",
    {
      input: [{ type: "additional_tools", tools: [{ type: "namespace", tools: [{ type: "web_search" }] }] }],
    },
  ],
  ["responses", { input: user({ type: "input_file", file_url: PAGE }) }],
  ["responses", { prompt: { id: "pmpt_1" } }],
  ["responses", { background: true }],
  ["responses", { model: "o3-deep-research" }],
  ["chat", { web_search_options: {} }],
  ["chat", { model: "gpt-4o-search-preview" }],
  ["chat", { model: "openai/gpt-5.5:online" }],
  ["chat", { plugins: [{ id: "web" }] }],
  ["chat", { messages: user({ type: "image_url", image_url: { url: PAGE } }) }],
  ["gemini", { tools: [{ googleSearch: {} }] }],
  ["gemini", { tools: { function_declarations: [], url_context: {} } }],
  ["gemini", { contents: [{ parts: [{ file_data: { file_uri: PAGE } }] }] }],
])("the provider is never asked to fetch: %s %j", async (protocol, extra) => {
  await using server = await modelServer(() => ({ text: "Hello" }));
  await using gateway = await testGateway(server);
  expect((await gateway.post(...CALLS[protocol](false, extra))).status).toBe(400);
  expect(server.requests).toEqual([]);
  expect([...gateway.session.notes]).toEqual([expect.stringContaining("refused")]);
});

test.each([
  [
    "messages",
    {
      messages: user(
        { type: "tool_use", id: "1", name: "edit", input: { ...fetched, tools: [{ type: "x" }] } },
        { type: "tool_result", tool_use_id: "1", content: "Done" },
      ),
    },
  ],
  [
    "messages",
    { tools: [{ name: "web_search", input_schema: { properties: { tools: { type: "array" } } } }] },
  ],
  ["responses", { input: user({ type: "input_image", image_url: "data:image/png;base64,AAAA" }) }],
  ["chat", { model: "nousresearch/hermes", messages: user({ type: "text", text: `See ${PAGE}` }) }],
  [
    "gemini",
    { contents: [{ parts: [{ functionResponse: { name: "read", response: { fileData: "x" } } }] }] },
  ],
])("ordinary work that only looks like fetching passes: %s %j", async (protocol, extra) => {
  await using server = await modelServer(() => ({ text: "Hello" }));
  await using gateway = await testGateway(server);
  expect((await gateway.post(...CALLS[protocol](false, extra))).status).toBe(200);
});

test("only model calls leave, and a body that is no JSON object does not", async () => {
  await using server = await modelServer(() => ({ text: "Hello" }));
  await using gateway = await testGateway(server);
  for (const path of ["/v1/files", "/v1/messages/batches", "/v1/messages/../organizations/api_keys", "//"])
    expect((await gateway.post(path, {})).status).toBe(404);
  expect((await gateway.post("/v1/responses", "", { method: "GET" })).status).toBe(404);
  expect((await gateway.post("/v1/responses", "[1,")).status).toBe(400);
  expect(server.requests).toEqual([]);
});

test.each([
  ["over 64 MB", () => " ".repeat(64 * 2 ** 20 + 1)],
  ["nested past the stack", () => `{"messages":${"[".repeat(100_000)}${"]".repeat(100_000)}}`],
])("a request %s does not leave, and is no failure of ours or the provider's", async (_, body) => {
  await using server = await modelServer(() => ({ text: "Hello" }));
  await using gateway = await testGateway(server);
  expect((await gateway.post("/v1/chat/completions", body())).status).toBeOneOf([400, 413, "broken"]);
  const { stopped, conversations } = gateway.session;
  expect([server.requests, stopped, conversations.failure]).toEqual([[], undefined, undefined]);
});

test("the provider gets the real key, and none of the agent's own credentials, routing headers or query", async () => {
  await using server = await modelServer(() => ({ text: "Hello" }));
  await using gateway = await testGateway(server);
  const headers = {
    "x-api-key": "dummy",
    authorization: "Bearer dummy",
    "x-forwarded-host": "dummy",
    "anthropic-beta": "b",
  };
  await gateway.post("/v1/messages?key=dummy&beta=true", CALLS.messages(false)[1], { headers });
  const [received] = server.requests;
  expect(received).toMatchObject({
    path: "/v1/messages?beta=true",
    headers: { "x-api-key": TEST_KEY, "anthropic-beta": "b" },
  });
  expect(JSON.stringify(received)).not.toContain("dummy");
});

test.each([
  [{ status: 400, message: `Bad request from ${TEST_KEY}` }, false],
  [{ status: 401, message: `Incorrect key: ${TEST_KEY}` }, false],
  [{ streamError: { type: "invalid_request_error", message: TEST_KEY } }, true],
  [{ text: `Your key is ${TEST_KEY}` }, false],
])("a key that the provider echoes goes no further: %j", async (turn, stream) => {
  await using server = await modelServer(() => turn);
  await using gateway = await testGateway(server);
  const { body } = await gateway.post(...CALLS.messages(stream));
  const told = JSON.stringify([body, gateway.session.stopped, ...gateway.session.notes]);
  expect(told).toContain("[redacted]");
  expect(told).not.toContain(TEST_KEY);
});

test("a redirect is not followed with the key", async () => {
  await using elsewhere = await modelServer(() => ({ text: "Hello" }));
  await using server = await modelServer(() => ({
    status: 307,
    headers: { location: `${elsewhere.url}/v1/messages` },
  }));
  await using gateway = await testGateway(server);
  await gateway.post(...CALLS.messages(false));
  expect(elsewhere.requests).toEqual([]);
  expect(gateway.session.stopped).toMatchObject({ ending: "error" });
});

test("no shape of request or reply breaks a protocol's reader, or gives a count that is not a number", () => {
  const keys = fc.constantFrom(
    ...[
      "type",
      "role",
      "content",
      "messages",
      "input",
      "contents",
      "parts",
      "tools",
      "source",
      "usage",
      "text",
    ],
    ...[
      "message",
      "delta",
      "choices",
      "tool_calls",
      "response",
      "output",
      "candidates",
      "usageMetadata",
      "item",
    ],
    ...["input_tokens", "prompt_tokens", "output_tokens", "promptTokenCount", "functionCall", "image_url"],
  );
  const { shape } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      fc.jsonValue({ maxDepth: 0 }),
      tie("shape"),
      fc.array(tie("value"), { maxLength: 3 }),
    ),
    shape: fc.dictionary(keys, tie("value"), { maxKeys: 6 }),
  }));
  const property = fc.property(
    fc.constantFrom(messages, responses, chat, gemini),
    shape,
    (protocol, body) => {
      const reply = emptyReply();
      protocol.reachesOut(body);
      protocol.absorb(reply, body);
      expect(protocol.news(body).prompt).toBeTypeOf("string");
      for (const tokens of Object.values(reply.tokens ?? {})) expect(tokens).toBeGreaterThanOrEqual(0);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 400 });
});
