import type { Variables } from "../config/folders.js";
import type { Config } from "../config/schema.js";
import type { Emit } from "../domain/events.js";
import type { Scratch } from "../files/scratch.js";

/** What a sandbox must know of a language's programs. */
export interface LanguageTools {
  /** By program, the Dockerfile instructions that add it to an image. */
  inImage: Record<string, string>;
  /** Each marks a folder of the host that holds one installation, which is lent whole. */
  marks: string[];
  /** What such a folder holds that no box may see. */
  secrets: string[];
}

export interface SandboxNeeds {
  languages: LanguageTools[];
  config: Config;
  env: Variables;
  scratch: Scratch;
  /** Paths of the host that no box may see, even where they lie in a folder that is lent. */
  hidden: string[];
  /** The repository, whose devcontainer a back end with images uses. */
  root?: string | undefined;
  /** The other repositories that the command spans, whose programs are no more lent than its own. */
  neighbours?: string[] | undefined;
  /** Hears of slow steps, such as pulling an image. */
  emit?: Emit | undefined;
  signal?: AbortSignal | undefined;
}
