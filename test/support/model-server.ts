import { text as readText } from "node:stream/consumers";
import { readRequest, shellCall } from "../../src/models/scripted/request.js";
import { framed, WIRE } from "../../src/models/scripted/wire.js";
import { serveOnLoopback } from "./loopback.js";
import { ruledTurn } from "./model-rules.js";

export const TEST_KEY = "scripted-key-5f0c1d7e9a4b";

const USAGE = { input: 120, cacheRead: 800, cacheWrite: 60, cacheWriteHour: 0, output: 40 };

/**
 * A model provider on loopback that speaks Messages, Responses, chat and Gemini, streaming or not.
 * It refuses what the real ones do: see `model-rules.ts`.
 *
 * `script(request)` is given `{protocol, path, headers, body, raw, model, tools, turn}`, where `tools` are the names
 * on offer and `turn` counts the model's earlier replies in that conversation. It returns, or resolves to:
 *
 *     { text }                          an answer
 *     { shell }                         a call of whichever shell tool is on offer
 *     { call: { name, input } }         a call of any tool
 *     { ..., usage, model }             other token counts, or another answering model
 *     { ..., stated, headers }          further fields in the usage of a whole reply, and its headers
 *     { ..., cut: true }                a stream that breaks before its closing events
 *     { ..., streamError }              a stream that ends in this error
 *     { ..., beforeClosing }            a stream that waits for this promise before its closing events
 *     { status, message, headers }      an HTTP error
 *     { hangUp: true }                  a connection that is dropped
 */
export async function modelServer(script) {
  const requests = [];
  const served = { input: 0, cacheRead: 0, cacheWrite: 0, output: 0 };
  function answer(request, turn, id, response) {
    const usage = { ...USAGE, ...(request.protocol === "gemini" && { cacheWrite: 0 }), ...turn.usage };
    for (const bucket of Object.keys(served)) served[bucket] += usage[bucket];
    const call = turn.shell === undefined ? turn.call : runOf(request, turn.shell);
    const reply = { id, model: turn.model ?? request.model, text: turn.text ?? "", call, usage };
    const wire = WIRE[request.protocol](reply, request.body);
    if (request.streams) return stream(response, wire, turn);
    Object.assign(wire.whole.usage ?? {}, turn.stated);
    return json(response, 200, wire.whole, turn.headers);
  }
  const server = await serveOnLoopback(async (incoming, response) => {
    const request = describe(incoming, await readText(incoming));
    const id = String(requests.push(request));
    if (request.counts) return json(response, 200, { input_tokens: 9, totalTokens: 9 });
    const turn = hasKey(request.headers)
      ? (ruledTurn(request) ?? (await script(request)))
      : { status: 401, message: "Wrong key." };
    if (turn.hangUp) return response.destroy();
    if (turn.status) {
      const error = { type: "scripted_error", message: turn.message ?? `Scripted ${turn.status}.` };
      return json(response, turn.status, { type: "error", error }, turn.headers);
    }
    return answer(request, turn, id, response);
  });
  const { url } = server;
  return {
    url,
    requests,
    /** The tokens of all replies so far. */
    served,
    /** Points every built-in provider here. */
    env: {
      ANTHROPIC_BASE_URL: url,
      OPENAI_BASE_URL: `${url}/v1`,
      GOOGLE_GEMINI_BASE_URL: url,
      ANTHROPIC_API_KEY: TEST_KEY,
      OPENAI_API_KEY: TEST_KEY,
      GEMINI_API_KEY: TEST_KEY,
    },
    [Symbol.asyncDispose]: server[Symbol.asyncDispose],
  };
}

/** A script that runs each command in turn, and then says that it is done. */
export function runsCommands(...commands) {
  return ({ turn }) => (turn < commands.length ? { shell: commands[turn] } : { text: "Done." });
}

function describe({ url: path, headers }, raw) {
  const request = readRequest(path, raw);
  return { ...request, path, headers, raw, tools: request.offered.map(({ name }) => name) };
}

function hasKey(headers) {
  return [headers["x-api-key"], headers["x-goog-api-key"], headers.authorization?.slice(7)].includes(
    TEST_KEY,
  );
}

function runOf({ offered }, command) {
  const call = shellCall(offered, command);
  // Tests of the gateway offer no tool, or one with no schema.
  return call && Object.keys(call.input).length > 0 ? call : { name: "bash", input: { command } };
}

function json(response, status, body, headers = {}) {
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
}

async function stream(response, { body, closing }, turn) {
  response.writeHead(200, { "content-type": "text/event-stream" });
  await new Promise((written) => response.write(framed(body), written));
  await turn.beforeClosing;
  if (turn.cut) response.socket?.end();
  else response.end(framed(turn.streamError ? [{ type: "error", error: turn.streamError }] : closing));
}
