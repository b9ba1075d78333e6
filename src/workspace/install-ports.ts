import type { Variables } from "../config/folders.js";
import type { Config } from "../config/schema.js";
import type { Emit } from "../domain/events.js";
import type { Limits } from "../domain/limits.js";
import type { Scratch } from "../files/scratch.js";
import type { Repository } from "../git/repository.js";
import type { Sandbox } from "../sandbox/sandbox.js";

/** The user's own settings and variables, and where to tell of slow steps. */
export interface Host {
  config: Config;
  env: Variables;
  emit: Emit;
}

/** What the machine that does the work supplies. A spec stays plain JSON because all of this comes apart. */
export interface InstallPorts {
  sandbox: Sandbox;
  /** Holds the task's commits. It is read on the host and never mounted. */
  repository: Repository;
  scratch: Scratch;
  limits: Limits;
  signal: AbortSignal | undefined;
}
