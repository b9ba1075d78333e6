import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Variables } from "../config/folders.js";
import type { Approve } from "../domain/approval.js";
import { InputError } from "../domain/errors.js";
import type { Emit } from "../domain/events.js";

/** What every command takes besides its own options. */
export interface CommonOptions {
  /** Where to work; relative paths start there. The default is the current folder. */
  directory?: string | undefined;
  /** A configuration file, in place of the repository's mergerate.yaml. */
  config?: string | undefined;
  /** Where keys, provider addresses and HOME are read. The default is `process.env`. */
  env?: Variables | undefined;
  signal?: AbortSignal | undefined;
  onEvent?: Emit | undefined;
  /** Asked before anything is spent. Without it, nothing is. */
  approve?: Approve | undefined;
}

export interface Context {
  directory: string;
  configFile: string | undefined;
  env: Variables;
  signal: AbortSignal | undefined;
  emit: Emit;
  approve: Approve;
}

export function contextOf(options: CommonOptions): Context {
  const directory = resolve(options.directory ?? ".");
  if (!existsSync(directory)) {
    throw new InputError(`There is no folder ${JSON.stringify(directory)}.`, "Check the path given to -C.");
  }
  return {
    directory,
    configFile: options.config === undefined ? undefined : resolve(directory, options.config),
    env: options.env ?? process.env,
    signal: options.signal,
    emit: options.onEvent ?? (() => {}),
    approve: options.approve ?? refuse,
  };
}

async function refuse(): Promise<void> {
  throw new InputError("This needs your approval, and nothing was spent.", "Pass an `approve` function.");
}
