import { execa } from "execa";
import { packagePath } from "../../src/files/package-root.js";

export const CLI = packagePath("dist", "cli.cjs");

const NEEDED_FOR_INSTALLS = /^(PATH|(https?|no)_proxy|.*_(CERT|CERTS|CERT_FILE|CA_BUNDLE)|SSL_CERT_DIR)$/i;

/** A scratch HOME and none of the machine's keys or provider addresses. No runtime is downloaded. */
export function cleanEnvironment(home, extra = {}) {
  const kept = Object.entries(process.env).filter(([name]) => NEEDED_FOR_INSTALLS.test(name));
  return { ...Object.fromEntries(kept), HOME: home, MERGERATE_DOWNLOADS: "off", ...extra };
}

/** Starts the built CLI in `place.path`. Await it for `exitCode`, `stdout` and `stderr`. */
export function mergerate(place, args, { env = {}, input = "", detached = false } = {}) {
  return execa(process.execPath, [CLI, ...args], {
    cwd: place.path,
    env: cleanEnvironment(place.home ?? place.path, env),
    extendEnv: false,
    input,
    detached,
    reject: false,
  });
}

/** The JSON of a command that is expected to succeed. */
export async function mergerateJson(place, args, options = {}) {
  const { exitCode, stdout, stderr } = await mergerate(place, [...args, "--json", "--yes"], options);
  // `mine` prints its result, and exits 1, when the environment has lost every commit.
  const isReported = args[0] === "mine" && exitCode === 1 && stdout !== "";
  if (exitCode !== 0 && !isReported)
    throw new Error(`mergerate ${args.join(" ")} exited with ${exitCode}:\n${stderr}`);
  return JSON.parse(stdout);
}
