import { MergerateError } from "../domain/errors.js";
import type { InstallPorts } from "./install-ports.js";
import { runOffline } from "./offline.js";

// Go has no --version, and prints its own with `go version`.
const PRINT_VERSIONS = 'for tool; do { "$tool" --version || "$tool" version; } 2>/dev/null | head -n 1; done';

/** The versions of tools as a sandbox finds them. An install made with other versions is not reused. */
export async function toolVersions(
  tools: string[],
  image: string | undefined,
  ports: InstallPorts,
): Promise<string> {
  const command = { argv: ["sh", "-c", PRINT_VERSIONS, "sh", ...tools], cwd: "/", timeoutSeconds: 300 };
  return (await runOffline({ image, tools, mounts: [] }, command, ports)).stdout;
}

/** A back end that lends the host's programs refuses to open a box for a missing one; in an image it prints nothing. */
export function hasTool(tool: string, image: string | undefined, ports: InstallPorts): Promise<boolean> {
  return toolVersions([tool], image, ports).then(
    (version) => version !== "",
    (error: unknown) => {
      if (error instanceof MergerateError && !ports.signal?.aborted) return false;
      throw error;
    },
  );
}
