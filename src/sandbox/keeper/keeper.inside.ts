// Runs one command as protocol.ts describes, and ends it when our input closes, as it does when the host dies.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { type ClientHttp2Stream, connect } from "node:http2";
import { createServer, type Socket } from "node:net";
import { Duplex } from "node:stream";
import { buffer, json } from "node:stream/consumers";
import { setImmediate, setTimeout as sleep } from "node:timers/promises";
import { joinStreams } from "../join-streams.js";
import { killProcess } from "../kill.js";
import { watch } from "../limits/gauge.js";
import { namespaceExcess } from "../limits/namespace.js";
import { standardStreams } from "../streams.js";
import type { CommandEnd } from "../supervise.js";
import { PROXY } from "../variables.js";
import type { KeeperOrder, Route } from "./protocol.js";

/** How long a process that has left the command's group may keep its output open. */
const LINGER_MS = 200;

// Agents stop their own servers by the name `node`.
process.title = "keeper";
process.stdin.on("end", () => process.exit());

const host = connect("http://host", {
  createConnection: () => Duplex.from({ readable: process.stdin, writable: process.stdout }),
});
const open = (route: Route): ClientHttp2Stream => host.request({ ":method": "POST", ":path": route });

const order = (await json(open("/order").end())) as KeeperOrder;
const { stdout, stderr, handOver } = await standardStreams(
  order.temporary,
  await buffer(open("/stdin").end()),
);
if (order.gatewayPort !== undefined) {
  const server = createServer({ allowHalfOpen: true, noDelay: true }, (client) =>
    joinStreams(client, open("/gateway")),
  );
  await once(server.listen(order.gatewayPort, "127.0.0.1"), "listening");
}

// Container engines add the host's proxies unasked.
const image = Object.entries(order.container ? process.env : {}).filter(([name]) => !PROXY.test(name));
const env = { ...Object.fromEntries(image), ...order.env };
env.PATH = [...order.path, env.PATH].join(":");

const outputs = [relay(stdout, open("/stdout")), relay(stderr, open("/stderr"))];
const child = handOver((stdio) =>
  spawn("/bin/sh", ["-c", 'cd "$0" && unset OLDPWD && exec "$@"', order.cwd, ...order.argv], {
    env,
    stdio,
    detached: true,
  }),
);
const endGroup = (): void => void (child.pid && killProcess(-child.pid));
process.on("exit", endGroup);

const endings = [once(child, "exit").then(([code]): CommandEnd => ({ code }))];
if (order.container) {
  const { limits } = order.container;
  const past = watch(async () => namespaceExcess("/", limits), new AbortController().signal);
  endings.push(past.then((stoppedAt) => ({ code: null, stoppedAt })));
}
const ending = await Promise.race(endings);
endGroup();
await Promise.all(outputs.map((finish) => finish()));
open("/ending").end(JSON.stringify(ending));

/** Returns the function that sends what is left, once the command has ended. */
function relay(from: Socket, to: ClientHttp2Stream): () => Promise<void> {
  const drained = once(from, "close");
  from.pipe(to.resume(), { end: false });
  return async () => {
    from
      .unpipe(to)
      .on("data", (chunk) => to.write(chunk))
      .resume();
    await Promise.race([drained, sleep(LINGER_MS).then(() => setImmediate())]);
    from.destroy();
    await once(to.end(), "close");
  };
}
