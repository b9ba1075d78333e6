// `run ORDERS COMMAND...` starts the services, waits until each is ready, then runs the command.
// `create ORDERS` fills their templates.
import { spawn, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, openSync, readFileSync } from "node:fs";
import { constants, tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../domain/errors.js";
import { SERVICE_FAILED } from "../../domain/inside.js";
import type { CommandService } from "../../domain/service.js";
import { BuiltInServer, READY_MS } from "./built-in.js";
import { keepsData, notReady, type ServiceOrder } from "./order.js";

const POLL_MS = 100;

async function startByCommand(service: CommandService): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "service-"));
  const env = { ...process.env, SERVICE_DIR: join(folder, "data") };
  mkdirSync(env.SERVICE_DIR, { mode: 0o700 });
  const log = openSync(join(folder, "log"), "a");
  const server = spawn("sh", ["-c", service.start], { env, stdio: ["ignore", log, log] });

  const deadline = Date.now() + READY_MS;
  // A status of 0 is a server that has gone into the background.
  while (!server.exitCode && !server.signalCode && Date.now() < deadline) {
    if (
      spawnSync("sh", ["-c", service.ready], { env, stdio: ["ignore", log, log], timeout: READY_MS })
        .status === 0
    )
      return;
    await sleep(POLL_MS);
  }
  throw new Error(readFileSync(join(folder, "log"), "utf8"));
}

async function orExit<Result>({ name }: ServiceOrder, work: () => Promise<Result>): Promise<Result> {
  return await work().catch((error: unknown) => {
    process.stderr.write(notReady(name, messageOf(error)));
    process.exit(SERVICE_FAILED);
  });
}

const [mode, text = "[]", program = "true", ...args] = process.argv.slice(2);
const orders: ServiceOrder[] = JSON.parse(text);
// The built-in ones start together. The user's own follow in order, since they may need those before them.
const servers = await Promise.all(
  orders
    .filter((order) => "kind" in order)
    .map((order) =>
      orExit(order, async () => {
        const server = new BuiltInServer(order);
        await (mode === "create" ? server.fillTemplate() : server.start());
        return server;
      }),
    ),
);
for (const order of orders) if ("start" in order) await orExit(order, () => startByCommand(order));
const { status, signal } = spawnSync(program, args, { stdio: "inherit" });
if (keepsData(process.env)) await Promise.all(servers.map((server) => server.keep()));
// The sandbox ends the services with this process. The command must not pass its own failure off as theirs.
if (status === SERVICE_FAILED) process.exit(1);
process.exit(status ?? 128 + constants.signals[signal ?? "SIGKILL"]);
