import { once } from "node:events";
import { createServer } from "node:http";

/** An HTTP server on a free port of 127.0.0.1. Closing it cuts the calls that are still open. */
export async function serveOnLoopback(handle) {
  const server = createServer({ keepAliveTimeout: 0 }, handle).listen(0, "127.0.0.1");
  await once(server, "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    [Symbol.asyncDispose]: () =>
      new Promise<void>((closed) => server.close(() => closed()).closeAllConnections()),
  };
}
