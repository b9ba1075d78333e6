// needs: sandbox

import { mkdirSync, mkdtempSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "vitest";

const WRITABLE = ["/workspace", "/logs", "/mergerate/downloads", "/mergerate/env", "/mergerate/programs"];

/**
 * Runs an exported task's set-up in an empty sandbox, and then a script, and returns the output. Our own programs are
 * hidden, as in an image. `given` is a folder that the script finds at /given.
 */
export async function inExportedTask(machine, task, script, { given, tools = [], network = "none" } = {}) {
  const folder = mkdtempSync(join(dirname(dirname(task)), "container-"));
  const written = WRITABLE.map((target) => ({
    source: mkdtempSync(join(folder, "part-")),
    target,
    mode: "write",
  }));
  const lent = {
    "/setup": join(task, "environment"),
    "/solution": join(task, "solution"),
    "/tests": join(task, "tests"),
  };
  if (given) {
    mkdirSync(given, { recursive: true });
    lent["/given"] = given;
  }
  await using box = await machine.sandbox.open({
    tools: ["bash", ...tools],
    mounts: [
      ...written,
      ...Object.entries(lent).map(([target, source]) => ({ source, target, mode: "read" })),
    ],
    network: { mode: network },
    limits: machine.limits,
  });
  let output = "";
  const { code } = await box.run({
    argv: ["sh", "-ec", `/setup/setup.sh\n${script}`],
    cwd: "/workspace",
    timeoutSeconds: 500,
    onOutput: (chunk) => {
      output += chunk;
    },
  });
  expect(code, output).toBe(0);
  return output;
}
