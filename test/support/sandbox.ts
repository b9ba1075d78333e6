// needs: sandbox

import { join } from "node:path";
import { Config } from "../../src/config/schema.js";
import { Limits } from "../../src/domain/limits.js";
import { Scratch } from "../../src/files/scratch.js";
import { chooseSandbox } from "../../src/sandbox/choose.js";
import { runtimes } from "../../src/toolchains/registry.js";
import { cleanEnvironment } from "./cli.js";
import { temporaryFolder, writeFiles } from "./folders.js";

export const PLANTED_KEY = "sk-planted-0123456789abcdef";

/** A sandbox with a scratch HOME that holds a secret, and a key among the variables. */
export async function testSandbox({
  settings = {},
  env = {},
  hidden = [],
  root = undefined,
  start = chooseSandbox,
} = {}) {
  const top = temporaryFolder();
  const home = join(top.path, "home");
  writeFiles(home, { ".npmrc": "secret" });
  const scratch = await Scratch.open(join(home, "scratch"));
  const dispose = async () => {
    await scratch[Symbol.asyncDispose]();
    await top[Symbol.asyncDispose]();
  };
  const events = [];
  const needs = {
    config: Config.parse(settings),
    env: cleanEnvironment(home, { ANTHROPIC_API_KEY: PLANTED_KEY, ...env }),
    languages: runtimes,
    scratch,
    hidden: [home, ...hidden],
    root,
    emit: (event) => events.push(event),
  };
  const sandbox = await start(needs).catch(async (error) => {
    await dispose();
    throw error;
  });

  return {
    sandbox,
    needs,
    events,
    home,
    open: ({ limits = {}, ...spec } = {}) =>
      sandbox.open({
        tools: [],
        mounts: [],
        network: { mode: "none" },
        limits: Limits.parse(limits),
        ...spec,
      }),
    async folder(files = {}) {
      const { path } = await scratch.folder("source");
      writeFiles(path, files);
      return path;
    },
    [Symbol.asyncDispose]: dispose,
  };
}

/** Runs a line of shell, or a list of arguments, and adds its output to its exit. */
export async function runIn(box, command, options = {}) {
  const output = { stdout: [], stderr: [] };
  const exit = await box.run({
    argv: Array.isArray(command) ? command : ["sh", "-c", command],
    cwd: "/",
    timeoutSeconds: 300,
    onOutput: (chunk, stream) => output[stream].push(chunk),
    ...options,
  });
  const bytes = Buffer.concat(output.stdout);
  return { ...exit, bytes, stdout: bytes.toString(), stderr: Buffer.concat(output.stderr).toString() };
}
