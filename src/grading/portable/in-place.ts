import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { killProcess } from "../../sandbox/kill.js";
import type { Box } from "../../sandbox/sandbox.js";
import { hostLines, withServices } from "../../sandbox/services/command.js";
import { FIXED_VARIABLES } from "../../sandbox/variables.js";

/** A process that has left its group may hold the output open for ever. */
const DRAIN_MS = 2000;

/**
 * Runs commands right here, for a grader that is already inside another tool's container. `places` gives the real
 * folder for each path that a recipe expects.
 */
export function inPlace(places: Record<string, string>, home: string): Box {
  const real = (text: string): string =>
    Object.entries(places).reduce(
      (result, [inside, folder]) => result.replaceAll(inside, () => folder),
      text,
    );
  return {
    gatewayUrl: undefined,
    asInside: (text) => text,
    async run({ argv, services, cwd, env = {}, path = [], timeoutSeconds, onOutput }) {
      const started = performance.now();
      // Only root may, and other tools' containers usually run as root.
      await appendFile("/etc/hosts", hostLines(services)).catch(() => {});
      const [program = "", ...args] = withServices({ argv, services }).map(real);
      const variables = Object.fromEntries(Object.entries(env).map(([name, value]) => [name, real(value)]));
      const PATH = [...path, process.env.PATH].join(":");
      const child = spawn(program, args, {
        cwd,
        env: { ...process.env, ...FIXED_VARIABLES, HOME: home, ...variables, PATH },
        stdio: ["ignore", "pipe", "pipe"],
        detached: true,
      });
      for (const stream of ["stdout", "stderr"] as const)
        child[stream].on("data", (chunk) => onOutput?.(chunk, stream));
      const closed = new Promise((resolve) => child.on("close", resolve));
      const timer = setTimeout(() => child.kill("SIGKILL"), timeoutSeconds * 1000);
      const [code] = await once(child, "exit").finally(() => clearTimeout(timer));
      const seconds = (performance.now() - started) / 1000;
      if (child.pid !== undefined) killProcess(-child.pid);
      await Promise.race([closed, sleep(DRAIN_MS, undefined, { ref: false })]);
      child.stdout.destroy();
      child.stderr.destroy();
      return { code, seconds, ...(child.killed && { stoppedAt: "time" as const }) };
    },
    [Symbol.asyncDispose]: async () => {},
  };
}
