import fc from "fast-check";
import { expect, test } from "vitest";
import { relayStream } from "../../src/models/gateway/relay.js";
import { chat } from "../../src/models/protocols/chat.js";
import { TEST_KEY } from "../support/model-server.js";

const call = { protocol: chat, provider: { key: TEST_KEY }, addedUsage: false };
const WORDS = ["café ", "😀", "\n\n", `${TEST_KEY} `, "data: done"];
const EVENTS = [
  ...WORDS.map((content) => ({ choices: [{ delta: { content } }] })),
  { choices: [{ delta: {}, finish_reason: "stop" }], usage: { prompt_tokens: 3, completion_tokens: 5 } },
];
const STREAM = Buffer.from(EVENTS.map((event) => `data: ${JSON.stringify(event)}\r\n\r\n`).join(""));
const place = fc.nat({ max: STREAM.length });

async function relay(bytes, cuts) {
  const ends = [...cuts.toSorted((a, b) => a - b), bytes.length];
  const body = ends.map((end, at) => bytes.subarray(ends[at - 1] ?? 0, end));
  const written = [];
  const response = { writeHead: () => ({ flushHeaders() {} }), write: (text) => written.push(text) };
  return { reply: await relayStream(call, { body }, response), relayed: written.join("") };
}

test("a stream reads the same however its bytes are chunked, and the key is never relayed", async () => {
  const whole = await relay(STREAM, []);
  expect(whole.reply).toMatchObject({
    text: WORDS.join(""),
    complete: true,
    tokens: { input: 3, output: 5 },
  });
  expect(whole.relayed).not.toContain(TEST_KEY);
  const property = fc.asyncProperty(fc.array(place), async (cuts) => {
    expect(await relay(STREAM, cuts)).toEqual(whole);
  });
  await fc.assert(property, { seed: 1 });
});

test("a stream that ends at any byte before its last event is incomplete, and relays whole events alone", async () => {
  const property = fc.asyncProperty(fc.nat({ max: STREAM.lastIndexOf("}") }), async (length) => {
    const { reply, relayed } = await relay(STREAM.subarray(0, length), []);
    expect(reply.complete).toBe(false);
    expect(WORDS.join("").startsWith(reply.text)).toBe(true);
    expect(relayed).not.toContain(TEST_KEY.slice(0, 10));
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
