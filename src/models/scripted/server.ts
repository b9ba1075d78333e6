import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text as readText } from "node:stream/consumers";
import { readRequest, type ScriptedRequest } from "./request.js";
import { framed, type ScriptedCall, WIRE } from "./wire.js";

export interface ScriptedTurn {
  text?: string;
  call?: ScriptedCall;
}

const USAGE = { input: 10, cacheRead: 0, cacheWrite: 0, cacheWriteHour: 0, output: 10 };

/** A model on loopback that answers as `script` says, in whichever protocol it is asked. */
export async function startScriptedModel(
  script: (request: ScriptedRequest) => ScriptedTurn,
): Promise<{ url: string } & AsyncDisposable> {
  let replies = 0;
  function answer(request: ScriptedRequest): [type: string, body: string] {
    if (request.counts || !request.protocol)
      return ["application/json", '{"input_tokens":10,"totalTokens":10}'];
    const { text = "", call } = script(request);
    const reply = { id: String(++replies), model: request.model, text, call, usage: USAGE };
    const { whole, body, closing } = WIRE[request.protocol](reply, request.body);
    return request.streams
      ? ["text/event-stream", framed([...body, ...closing])]
      : ["application/json", JSON.stringify(whole)];
  }
  const server = createServer(async (incoming, response) => {
    const [type, body] = answer(readRequest(incoming.url ?? "", await readText(incoming).catch(() => "")));
    response.writeHead(200, { "content-type": type }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async [Symbol.asyncDispose]() {
      server.close();
      server.closeAllConnections();
      await once(server, "close");
    },
  };
}
