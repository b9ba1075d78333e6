// needs: time
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { CALLS, modelAccess, testGateway } from "../support/gateway.js";
import { modelServer } from "../support/model-server.js";

const inTurn =
  (...turns) =>
  () =>
    turns.shift() ?? { text: "Hello" };
const impatient = (server) => ({ access: modelAccess(server, { outageSeconds: 0 }) });

test.concurrent.each([429, 500, 529])(
  "a passing %i is tried again unseen, and the wait is not the agent's time",
  async (status) => {
    await using server = await modelServer(inTurn({ status, headers: { "retry-after": "2" } }));
    await using gateway = await testGateway(server, { caps: { steps: 1 } });
    using clock = gateway.session.startClock();
    const began = performance.now();
    expect((await gateway.post(...CALLS.responses(true))).status).toBe(200);
    expect(clock.pausedSeconds).toBeGreaterThan(1.9);
    expect(clock.seconds).toBeLessThan((performance.now() - began) / 1000 - 1.5);
    expect(gateway.session).toMatchObject({ stopped: undefined, conversations: { failure: undefined } });
    expect(gateway.session.meter.usage).toMatchObject({ steps: 1, tokens: server.served });
  },
);

test.concurrent("one trial's rate limit holds back every trial of that provider, and no other provider's", async () => {
  const arrivals = [];
  const script = inTurn({ status: 429, headers: { "retry-after": "2" } });
  await using server = await modelServer(({ protocol }) => {
    arrivals.push({ protocol, at: performance.now() });
    return script();
  });
  const told = new EventTarget();
  const access = modelAccess(server, {}, () => told.dispatchEvent(new Event("notice")));
  await using first = await testGateway(server, { access });
  await using second = await testGateway(server, { access });
  await using third = await testGateway(server, { access });
  const limited = first.post(...CALLS.messages(false));
  await once(told, "notice");
  await Promise.all([limited, second.post(...CALLS.messages(false)), third.post(...CALLS.chat(false))]);
  const [start, ...later] = arrivals.filter(({ protocol }) => protocol === "messages").map(({ at }) => at);
  expect(later.map((at) => at - start >= 1990)).toEqual([true, true]);
  expect(third.session.clock.pausedSeconds).toBe(0);
});

test.concurrent("the time cap does not run while the provider is down", async () => {
  await using server = await modelServer(inTurn());
  await using gateway = await testGateway(server, { caps: { seconds: 0.2 } });
  {
    using _down = gateway.session.clock.exclude(performance.now());
    gateway.session.startClock();
    await sleep(500);
    expect(gateway.session.stopped).toBeUndefined();
  }
  await once(gateway.session.signal, "abort");
  expect(gateway.session.stopped).toMatchObject({ ending: "time-cap" });
});

test.concurrent("an outage that lasts ends the trial in an error, however often the agent asks anew", async () => {
  await using server = await modelServer(() => ({
    streamError: { type: "overloaded_error", message: "Overloaded" },
  }));
  await using gateway = await testGateway(server, { access: modelAccess(server, { outageSeconds: 0.5 }) });
  while (!gateway.session.stopped) await gateway.post(...CALLS.messages(true));
  expect(gateway.session.stopped).toMatchObject({
    ending: "error",
    detail: expect.stringContaining("Overloaded"),
  });
});

test.concurrent("a broken stream is forgiven once the agent has asked again and been answered", async () => {
  await using server = await modelServer(inTurn({ text: "Hel", cut: true }));
  await using gateway = await testGateway(server, { caps: { steps: 1 } });
  await gateway.post(...CALLS.messages(true));
  expect((await gateway.post(...CALLS.messages(true))).status).toBe(200);
  expect(gateway.session).toMatchObject({ stopped: undefined, conversations: { failure: undefined } });
});

test.concurrent("a provider that never answers has failed", async () => {
  const asked = new AbortController();
  await using server = await modelServer(() => new Promise(() => asked.abort()));
  await using gateway = await testGateway(server, { caps: { seconds: 0.2 } });
  const call = gateway.post(...CALLS.chat(false));
  await once(asked.signal, "abort");
  await sleep(300);
  await Promise.all([gateway.close(), call]);
  expect(gateway.session.conversations.failure.detail).toContain("gave no answer");
});

test.each([
  [401, "Invalid key"],
  [402, "Payment required"],
  [403, "Forbidden"],
  [404, "No such model"],
  [400, "Your credit balance is too low"],
  [429, "insufficient_quota"],
  [429, "enforced_spend_limit_reached"],
  [429, "credit_balance_exhausted"],
  [429, "Your prepayment credits are depleted."],
  [429, "Quota exceeded: GenerateRequestsPerDayPerProjectPerModel"],
  [400, "Budget has been exceeded! Current cost: 50.02"],
  [400, "Model Not Exist"],
])("%i %s is an error at once", async (status, message) => {
  await using server = await modelServer(() => ({ status, message }));
  await using gateway = await testGateway(server);
  await gateway.post(...CALLS.messages(false));
  expect(server.requests).toHaveLength(1);
  expect(gateway.session.stopped).toMatchObject({
    ending: "error",
    detail: expect.stringContaining(message),
  });
});

test.each([
  [400, "claude-opus-5", "prompt is too long"],
  [413, "claude-opus-5", "request too large"],
  [400, "claude-opus-5", "Input is too long for requested model."],
  [400, "claude-opus-5", "The input token count (1200000) exceeds the maximum number of tokens allowed"],
])(
  "a %i for %s that the agent caused is passed to it, and is not our error",
  async (status, model, message) => {
    await using server = await modelServer(inTurn({ text: "Hello" }, { status, message }));
    await using gateway = await testGateway(server, impatient(server));
    await gateway.post(...CALLS.messages(false));
    expect(await gateway.post(...CALLS.messages(false, { model }))).toEqual({
      status,
      body: expect.stringContaining(message),
    });
    expect(gateway.session).toMatchObject({ stopped: undefined, conversations: { failure: undefined } });
  },
);

test("a provider that drops the connection has failed", async () => {
  await using server = await modelServer(() => ({ hangUp: true }));
  await using gateway = await testGateway(server, impatient(server));
  await gateway.post(...CALLS.chat(false));
  expect(gateway.session.stopped).toMatchObject({
    ending: "error",
    detail: expect.stringContaining("could not be reached"),
  });
});

test("a harness that drops the effort it was given is stopped before anything is spent", async () => {
  await using server = await modelServer(inTurn());
  await using gateway = await testGateway(server, { effort: "high" });
  await gateway.post(...CALLS.chat(false));
  expect(server.requests).toEqual([]);
  expect(gateway.session.stopped).toMatchObject({
    ending: "error",
    detail: expect.stringContaining('"high"'),
  });
});

const TOOLS = { tools: [{ name: "bash", input_schema: {} }] };
const SIDE = { model: "claude-haiku-5-5" };
const named = (server) => ({ ...impatient(server), model: "claude-opus-5" });

test.each([
  [400, "Unsupported parameter"],
  [400, "The response was filtered by a content_filter"],
  [413, "413 Request Entity Too Large"],
  [413, "Request too large on tokens per minute"],
  [422, "Extra inputs are not permitted"],
])(
  "%i %s is the provider's failure, until the agent has asked again and been answered",
  async (status, message) => {
    await using server = await modelServer(inTurn({ shell: "ls" }, { status, message }));
    await using gateway = await testGateway(server, { model: "claude-opus-5" });
    const ask = async () => (await gateway.post(...CALLS.messages(false, TOOLS))).status;
    expect([await ask(), await ask()]).toEqual([200, status]);
    expect(gateway.session.conversations.failure).toEqual({
      detail: expect.stringContaining(message),
      aside: false,
    });
    expect(await ask()).toBe(200);
    expect(gateway.session).toMatchObject({ stopped: undefined, conversations: { failure: undefined } });
  },
);

test.each([
  ["another model", { shell: "ls" }, SIDE],
  ["the main model without tools", { shell: "ls" }, {}],
  ["the main model after its last word", { text: "Done." }, TOOLS],
])("no failure of a call to %s stops the agent", async (_, first, side) => {
  const statuses = [400, 401, 404, 529];
  await using server = await modelServer(inTurn(first, ...statuses.map((status) => ({ status }))));
  await using gateway = await testGateway(server, named(server));
  await gateway.post(...CALLS.messages(false, TOOLS));
  for (const status of statuses) {
    expect((await gateway.post(...CALLS.messages(false, side))).status).toBe(status);
    expect(gateway.session).toMatchObject({
      stopped: undefined,
      conversations: { failure: { aside: true } },
    });
  }
});

test("a failure after a subagent's last word is no side call's, where the agent sends a tool's result", async () => {
  await using server = await modelServer(inTurn({ text: "Found it." }, { status: 401 }));
  await using gateway = await testGateway(server, named(server));
  await gateway.post(...CALLS.messages(false, TOOLS));
  const messages = [
    { role: "user", content: "Mend it" },
    { role: "assistant", content: [{ type: "tool_use", id: "one", name: "Agent", input: {} }] },
    { role: "user", content: [{ type: "tool_result", tool_use_id: "one", content: "Found it." }] },
  ];
  await gateway.post(...CALLS.messages(false, { ...TOOLS, messages }));
  expect(gateway.session.stopped).toMatchObject({ ending: "error", detail: expect.stringContaining("401") });
});

test("a missing main model is an error though a side call came first", async () => {
  await using server = await modelServer(inTurn({ text: "A title" }, { status: 404 }));
  await using gateway = await testGateway(server, named(server));
  await gateway.post(...CALLS.messages(false, SIDE));
  await gateway.post(...CALLS.messages(false, TOOLS));
  expect(gateway.session.stopped).toMatchObject({ ending: "error" });
});

test.concurrent.each([false, true])(
  "a stalled stream is the provider's failure and time, unless the agent asks again (%s)",
  async (again) => {
    await using server = await modelServer(inTurn({ text: "Let me", beforeClosing: new Promise(() => {}) }));
    await using gateway = await testGateway(server);
    const response = await gateway.open(...CALLS.messages(true));
    await once(response, "readable");
    await sleep(1200);
    response.destroy();
    if (again) await gateway.post(...CALLS.messages(true));
    await gateway.close();
    expect(gateway.session.conversations.failure?.detail).toEqual(
      again ? undefined : expect.stringContaining("stalled"),
    );
    expect(gateway.session.clock.pausedSeconds).toBeGreaterThan(1);
  },
);
