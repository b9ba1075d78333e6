// Starts the services in its first argument, waits until each is ready, then runs the rest of its arguments.
import { spawn, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, openSync, readFileSync } from "node:fs";
import { constants, tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { SERVICE_FAILED } from "../domain/inside.js";
import type { Service } from "../domain/recipe.js";

const READY_MS = 120_000;
const POLL_MS = 100;

async function start(name: string, service: Service): Promise<void> {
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
  const output = readFileSync(join(folder, "log"), "utf8").slice(-4000);
  process.stderr.write(`The service ${JSON.stringify(name)} did not become ready:\n${output}\n`);
  process.exit(SERVICE_FAILED);
}

const [services = "{}", program = "true", ...args] = process.argv.slice(2);
for (const [name, service] of Object.entries(JSON.parse(services) as Record<string, Service>))
  await start(name, service);
const { status, signal } = spawnSync(program, args, { stdio: "inherit" });
// The sandbox ends the services with this process. The command must not pass its own failure off as theirs.
if (status === SERVICE_FAILED) process.exit(1);
process.exit(status ?? 128 + constants.signals[signal ?? "SIGKILL"]);
