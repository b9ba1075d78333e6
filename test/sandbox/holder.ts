// Holds a box with a long command in it, for a test to kill this process. With `at-once` it kills itself, as
// soon as the command's sandbox is spawned.
import { subscribe } from "node:diagnostics_channel";
import { Config } from "../../src/config/schema.js";
import { Scratch } from "../../src/files/scratch.js";
import { startBackEnd } from "../../src/sandbox/back-ends.js";

const [settings, command, when] = process.argv.slice(2);
const config = Config.parse(JSON.parse(settings));
const scratch = await Scratch.open(`${process.env.HOME}/scratch`);
const { sandbox } = await startBackEnd({ config, env: process.env, scratch, hidden: [] });
const box = await sandbox.open({ tools: [], mounts: [], network: { mode: "none" }, limits: config.limits });
if (when === "at-once") {
  subscribe("child_process", ({ process: child }) =>
    setImmediate(() => child.spawnargs.includes(command) && process.kill(process.pid, "SIGKILL")),
  );
}
await box.run({ argv: ["sh", "-c", command], cwd: "/", timeoutSeconds: 300 });
