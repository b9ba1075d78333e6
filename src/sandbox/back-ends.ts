import { userConfigFile } from "../config/folders.js";
import type { Config } from "../config/schema.js";
import { InputError, isDiskFull, MergerateError, messageOf } from "../domain/errors.js";
import type { SandboxNeeds } from "./needs.js";
import type { Sandbox } from "./sandbox.js";

type BackEnd = Exclude<Config["sandbox"], "auto">;

const STARTERS: Record<BackEnd, (needs: SandboxNeeds) => Promise<Sandbox>> = {
  bubblewrap: async (needs) => (await import("./bubblewrap/start.js")).startBubblewrap(needs),
  podman: async (needs) => (await import("./container/start.js")).startContainers("podman", needs),
  docker: async (needs) => (await import("./container/start.js")).startContainers("docker", needs),
  "sandbox-runtime": async (needs) => (await import("./runtime/start.js")).startRuntime(needs),
};

const WITH_IMAGES: BackEnd[] = ["podman", "docker"];

/** Bubblewrap is the quickest. Seatbelt must be asked for, because its boxes share the machine's loopback. */
const PREFERRED: Partial<Record<NodeJS.Platform, BackEnd[]>> = {
  linux: ["bubblewrap", ...WITH_IMAGES],
  darwin: WITH_IMAGES,
};

export interface Started {
  name: BackEnd;
  sandbox: Sandbox;
}

/** The first back end that starts here. Where none does, the error says how to get one. */
export async function startBackEnd(needs: SandboxNeeds): Promise<Started> {
  const failures: { name: BackEnd; error: unknown }[] = [];
  for (const name of candidates(needs.config)) {
    try {
      return { name, sandbox: await STARTERS[name](needs) };
    } catch (error) {
      needs.signal?.throwIfAborted();
      if (error instanceof InputError || isDiskFull(error)) throw error;
      failures.push({ name, error });
    }
  }
  const remedies = failures.map(
    ({ name, error }) =>
      `For ${name}: ${error instanceof MergerateError ? error.next : "see docs/security.md."}`,
  );
  if (process.platform === "darwin" && needs.config.sandbox === "auto") {
    remedies.push(
      `For macOS's own sandbox: set \`sandbox: sandbox-runtime\` in ${userConfigFile(needs.env)}. Tests and agents can then reach every service on this machine, such as your own database.`,
    );
  }
  throw new MergerateError(
    [
      "No sandbox can start, and nothing runs without one.",
      ...failures.map(({ name, error }) => `${name}: ${messageOf(error)}`),
    ].join("\n"),
    [...(remedies.length > 1 ? ["Any one of them will do."] : []), ...remedies].join("\n"),
  );
}

function candidates({ sandbox, image }: Config): BackEnd[] {
  const preferred = PREFERRED[process.platform];
  if (!preferred) {
    throw new MergerateError(
      `There is no sandbox for ${JSON.stringify(process.platform)}.`,
      "Use Linux or macOS. On Windows, work inside WSL 2.",
    );
  }
  if (sandbox !== "auto") return [sandbox];
  return image === undefined ? preferred : WITH_IMAGES;
}
