import { existsSync, readFileSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import { userConfigFile } from "../config/folders.js";
import type { Agent } from "../domain/agent.js";
import { InputError } from "../domain/errors.js";
import { isWithin, realPaths } from "../sandbox/paths.js";
import { grantedTo } from "./grants.js";
import type { AgentHost } from "./host.js";
import { harnessOf } from "./registry.js";

const COMMON_FILE = "AGENTS.md";

/** The setting may come from the repository, so it cannot name just any file and have it sent to a model. */
export function readInstructions(name: string, file: string, host: AgentHost): string {
  const path = resolve(host.root ?? ".", file);
  const subject = `The instructions of ${JSON.stringify(name)}, ${JSON.stringify(file)},`;
  if (!existsSync(path))
    throw new InputError(`${subject} do not exist.`, "Give a path relative to the repository's root.");
  const real = realpathSync(path);
  const isOwn =
    host.root !== undefined && isWithin(host.root, real) && /\.(md|mdc|markdown|txt)$/i.test(real);
  if (isOwn || realPaths(grantedTo(name, host).paths).some((granted) => isWithin(granted, real)))
    return readFileSync(real, "utf8");
  throw new InputError(
    `${subject} are not a Markdown or .txt file in the repository.`,
    `Move them there, or add ${path} to grants.${name}.paths in ${userConfigFile(host.env)}.`,
  );
}

/** The files to lay over the repository's: AGENTS.md, and the harness's own where it reads another. */
export function instructionFiles(agent: Agent): Record<string, string> {
  const text = agent.instructionsText;
  return text === undefined
    ? {}
    : { [COMMON_FILE]: text, [harnessOf(agent)?.instructions ?? COMMON_FILE]: text };
}
