import type { Limits } from "../domain/limits.js";
import type { Services } from "../domain/service.js";

export interface Mount {
  /** A folder of the host. A `read` mount may also be a file. */
  source: string;
  /** Where it appears inside. Mounts apply in order, so a later one may sit inside an earlier one. */
  target: string;
  /** `overlay` can be written inside, lasts as long as the box, and never changes the source. */
  mode: "read" | "write" | "overlay";
}

export type Network =
  | { mode: "host" }
  /** A private loopback and nothing else. */
  | { mode: "none" }
  /** As `none`, plus one way out: `Box.gatewayUrl` leads to this Unix socket of the host. */
  | { mode: "gateway"; socket: string };

export interface BoxSpec {
  /** For back ends that run containers; without it they use their default. */
  image?: string;
  /** Programs that must be on PATH inside. A back end without images lends the host's copies, read-only. */
  tools: string[];
  mounts: Mount[];
  network: Network;
  limits: Limits;
}

export interface Command {
  argv: string[];
  cwd: string;
  /** Added to the box's own few variables: PATH, a fresh HOME, TMPDIR, and a fixed locale and time zone. */
  env?: Record<string, string>;
  /** Folders put first on PATH. */
  path?: string[];
  /** Servers that are ready before it starts. It exits with `SERVICE_FAILED` if one never is. */
  services?: Services | undefined;
  stdin?: string | Uint8Array;
  timeoutSeconds: number;
  /** Output arrives here as it is written, and is kept nowhere else. */
  onOutput?: (chunk: Buffer, stream: "stdout" | "stderr") => void;
  /** Ends the command and everything that it started; `run` then rejects with the signal's reason. */
  signal?: AbortSignal | undefined;
}

export interface Exit {
  /** Null when a signal ended the command. */
  code: number | null;
  /** The limit at which we stopped it. */
  stoppedAt?: "time" | "memory" | "disk" | "output" | "processes";
  seconds: number;
}

/** One private machine. Its commands share HOME and the overlays; no process outlives its command. */
export interface Box extends AsyncDisposable {
  /** Where the gateway is reached from inside, when the network is `gateway`. */
  readonly gatewayUrl: string | undefined;
  /** Rejects only when the sandbox itself fails, so that a fault of ours never looks like the command's. */
  run(command: Command): Promise<Exit>;
  /** What a command wrote, with the real paths put back to those inside, where a back end cannot remap them. */
  asInside(text: string): string;
}

export interface Sandbox {
  /** The back end, with whatever else decides if an install made in it can be reused. */
  readonly identity: string;
  /** False where boxes share the host's loopback, so that tests must run one at a time. */
  readonly privateLoopback: boolean;
  /** Whether programs come from an image. Otherwise they are the host's, unless a box names an image. */
  readonly hasImages: boolean;
  open(spec: BoxSpec): Promise<Box>;
}
