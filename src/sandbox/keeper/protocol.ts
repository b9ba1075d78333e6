import type { Limits } from "../../domain/limits.js";

/**
 * The keeper runs one command in a sandbox that we reach only through its standard streams. It speaks HTTP/2 over
 * them, as the client, which gives each of these a stream of its own with flow control.
 */
export type Route =
  /** Answered with a `KeeperOrder`. */
  | "/order"
  | "/stdin"
  /** Opening this one says that set-up is over. */
  | "/stdout"
  | "/stderr"
  /** One for each connection made to the gateway's port inside. */
  | "/gateway"
  /** Carries the command's ending, as JSON. We answer by closing the keeper's input, which always ends it. */
  | "/ending";

export interface KeeperOrder {
  argv: string[];
  cwd: string;
  env: Record<string, string>;
  /** Folders put first on PATH. */
  path: string[];
  /** A folder for the keeper's own files. */
  temporary: string;
  gatewayPort: number | undefined;
  /** Set in a container: the image's variables are kept, and the keeper watches memory and processes. */
  container: { limits: Limits } | undefined;
}
