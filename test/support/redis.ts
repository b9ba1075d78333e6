// needs: redis

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { temporaryFolder } from "./folders.js";

const PORTS_PER_WORKER = 500;
let asked = 0;

/** Below the ports that the system hands out, and apart from other test workers', so it stays free while unused. */
export async function freePort() {
  const port =
    20_000 + Number(process.env.VITEST_POOL_ID ?? 0) * PORTS_PER_WORKER + (asked++ % PORTS_PER_WORKER);
  const server = createServer().listen(port, "127.0.0.1");
  try {
    await once(server, "listening");
  } catch (error) {
    if (error.code !== "EADDRINUSE") throw error;
    return freePort();
  }
  await new Promise((closed) => server.close(closed));
  return port;
}

/** A real Redis on loopback. `settings(port)` gives further arguments; by default it keeps an append-only file. */
export async function redisServer(settings = () => ["--appendonly", "yes"]) {
  const folder = temporaryFolder();
  const port = await freePort();
  let child = null;
  async function start() {
    const args = [
      "--port",
      port,
      "--bind",
      "127.0.0.1",
      "--dir",
      folder.path,
      "--save",
      "",
      ...settings(port),
    ];
    child = spawn("redis-server", args.map(String), { stdio: ["ignore", "pipe", "inherit"] });
    let log = "";
    await new Promise((ready, failed) => {
      child.stdout.on("data", (chunk) => {
        log += chunk;
        if (log.includes("Ready to accept connections")) ready();
      });
      child.on("error", failed).on("exit", () => failed(new Error(log)));
    });
  }
  async function kill() {
    if (child.kill("SIGKILL")) await once(child, "exit");
  }
  await start();
  return {
    port,
    url: `redis://127.0.0.1:${port}`,
    start,
    kill,
    async [Symbol.asyncDispose]() {
      await kill();
      await folder[Symbol.asyncDispose]();
    },
  };
}
