import { once } from "node:events";
import { readFile, writeFile } from "node:fs/promises";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { INSIDE } from "../../domain/inside.js";
import { Limits } from "../../domain/limits.js";
import type { SandboxNeeds } from "../needs.js";
import { Output } from "../output.js";
import { realPaths } from "../paths.js";
import type { Sandbox } from "../sandbox.js";
import { sandboxFailure } from "../supervise.js";
import type { Questions, Sights } from "./inspect.inside.js";
import { witnessesOf } from "./witnesses.js";

export interface Check {
  /** What should hold, as a sentence. */
  claim: string;
  /** `unproven` is for what cannot be looked at on this back end. */
  outcome: "holds" | "broken" | "unproven";
  detail?: string;
}

const SECRET_NAME = /(KEY|TOKEN|SECRET|PASSWORD)$/i;
const SHORTEST_SECRET = 12;
const UNTOUCHED = "untouched";

/** Starts a real box, and looks from inside for everything that an agent must not find. */
export async function proveIsolation(
  sandbox: Sandbox,
  { env, scratch, hidden, signal }: Pick<SandboxNeeds, "env" | "scratch" | "hidden" | "signal">,
): Promise<Check[]> {
  await using neighbour = await scratch.folder("proof");
  const outside = join(neighbour.path, "file");
  await writeFile(outside, UNTOUCHED);
  const places = await Promise.all(
    [...realPaths(hidden), neighbour.path].map(async (path) => ({
      path,
      witnesses: await witnessesOf(path),
    })),
  );
  const witnesses = places.flatMap((place) => place.witnesses);
  const sights = await inspect(sandbox, { files: witnesses.map(({ path }) => path), outside }, signal);

  const seen = witnesses.filter(({ identity }, at) => sights.files[at] === identity);
  const secrets = Object.entries(env).filter(
    ([name, value = ""]) =>
      SECRET_NAME.test(name) && value.length >= SHORTEST_SECRET && sights.variables.includes(value),
  );
  return [
    ...places.map((place) =>
      check(
        place.path === neighbour.path ? "Other trials cannot be seen" : `${place.path} cannot be seen`,
        place.witnesses.filter((witness) => seen.includes(witness)).map(({ path }) => path),
      ),
    ),
    check("Nothing outside can be written", (await readFile(outside, "utf8")) === UNTOUCHED ? [] : [outside]),
    networkCheck(sandbox, sights),
    check("Every capability is dropped", sights.capabilities),
    check(
      "No key is passed in",
      secrets.map(([name]) => name),
    ),
  ];
}

function networkCheck({ privateLoopback }: Sandbox, { reachedHost, addresses }: Sights): Check {
  const claim = "There is no network";
  if (privateLoopback)
    return check(claim, [...(reachedHost ? ["this machine's loopback"] : []), ...addresses]);
  const detail = "the policy forbids other hosts, but services on this machine's loopback can be reached";
  return { claim, outcome: "unproven", detail };
}

function check(claim: string, breaches: string[]): Check {
  return breaches.length === 0
    ? { claim, outcome: "holds" }
    : { claim, outcome: "broken", detail: `found ${breaches.slice(0, 3).join(", ")}` };
}

async function inspect(
  sandbox: Sandbox,
  questions: Omit<Questions, "port">,
  signal: AbortSignal | undefined,
): Promise<Sights> {
  const listener = createServer((client) =>
    client
      .on("error", () => {})
      .end()
      .resume(),
  ).listen(0, "127.0.0.1");
  try {
    await once(listener, "listening");
    await using box = await sandbox.open({
      tools: [],
      mounts: [],
      network: { mode: "none" },
      limits: Limits.parse({}),
    });
    const output = new Output();
    const { code } = await box.run({
      argv: ["node", `${INSIDE.programs}/inspect.mjs`],
      cwd: "/",
      stdin: JSON.stringify({ ...questions, port: (listener.address() as AddressInfo).port }),
      timeoutSeconds: 120,
      signal,
      onOutput: output.add,
    });
    const { stdout, stderr } = output.read();
    if (code !== 0) throw sandboxFailure(stderr);
    return JSON.parse(stdout);
  } finally {
    listener.close();
  }
}
