// Prints the shell command that starts a program under sandbox-runtime. This alone runs outside any sandbox: the
// library keeps global state and guards files of the current folder, so it gets a process and an empty folder.
import { json } from "node:stream/consumers";
import type { SandboxRuntimeConfig } from "@anthropic-ai/sandbox-runtime";

export interface Wrapping {
  /** The library's URL. */
  library: string;
  command: string;
  config: SandboxRuntimeConfig;
  offline: boolean;
}

const { library, command, config, offline } = (await json(process.stdin)) as Wrapping;
const { SandboxManager }: typeof import("@anthropic-ai/sandbox-runtime") = await import(library);

// It is never initialised, so it starts no proxy: an empty list of domains then means no network, and no list means the host's.
SandboxManager.updateConfig(config);
if (!offline) Reflect.deleteProperty(SandboxManager.getConfig()?.network ?? {}, "allowedDomains");
process.stdout.write(await SandboxManager.wrapWithSandbox(command, "sh"));
