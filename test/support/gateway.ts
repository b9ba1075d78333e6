import { once } from "node:events";
import { request } from "node:http";
import { text } from "node:stream/consumers";
import { Config } from "../../src/config/schema.js";
import { Caps } from "../../src/domain/limits.js";
import { ModelAccess } from "../../src/models/access.js";
import { openGateway } from "../../src/models/gateway/gateway.js";
import { temporaryFolder } from "./folders.js";

export function modelAccess(server, settings = {}, emit = () => {}) {
  return new ModelAccess(Config.parse(settings), { HOME: "/nonexistent", ...server.env }, emit);
}

/** A gateway in front of a scripted server, with a client that calls it as an agent would. */
export async function testGateway(server, { access = modelAccess(server), caps = {}, ...options } = {}) {
  const folder = temporaryFolder();
  const { providers } = access;
  const gateway = await openGateway({
    access,
    providers,
    caps: Caps.parse(caps),
    folder: folder.path,
    ...options,
  });

  async function open(path, body, { method = "POST", headers = {} } = {}) {
    const sent = request({ socketPath: gateway.socket, path, method, agent: false, headers });
    sent.end(typeof body === "string" ? body : JSON.stringify(body));
    return (await once(sent, "response"))[0];
  }

  return {
    ...gateway,
    open,
    /** The status is "broken" when the connection was cut. */
    post: (...args) =>
      open(...args)
        .then(async (response) => ({ status: response.statusCode, body: await text(response) }))
        .catch(() => ({ status: "broken", body: "" })),
    close: gateway[Symbol.asyncDispose],
    async [Symbol.asyncDispose]() {
      await gateway[Symbol.asyncDispose]();
      await folder[Symbol.asyncDispose]();
    },
  };
}

const said = [{ role: "user", content: "Hello" }];

/** For each protocol, the path and body of a first call. */
export const CALLS = {
  messages: (stream, extra) => ["/v1/messages", { model: "claude-opus-5", messages: said, stream, ...extra }],
  responses: (stream, extra) => ["/v1/responses", { model: "gpt-5.5", input: said, stream, ...extra }],
  chat: (stream, extra) => ["/v1/chat/completions", { model: "gpt-5.5", messages: said, stream, ...extra }],
  gemini: (stream, extra) => [
    `/v1beta/models/gemini-2.5-pro:${stream ? "streamGenerateContent?alt=sse" : "generateContent"}`,
    { contents: [{ role: "user", parts: [{ text: "Hello" }] }], ...extra },
  ],
};
