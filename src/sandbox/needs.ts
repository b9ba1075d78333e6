import type { Variables } from "../config/folders.js";
import type { Config } from "../config/schema.js";
import type { Emit } from "../domain/events.js";
import type { Scratch } from "../files/scratch.js";

export interface SandboxNeeds {
  config: Config;
  env: Variables;
  scratch: Scratch;
  /** Paths of the host that no box may see, even where they lie in a folder that is lent. */
  hidden: string[];
  /** The repository, whose devcontainer a back end with images uses. */
  root?: string | undefined;
  /** Hears of slow steps, such as pulling an image. */
  emit?: Emit | undefined;
  signal?: AbortSignal | undefined;
}
