import { existsSync, realpathSync, statSync } from "node:fs";
import { isAbsolute, join, resolve } from "node:path";
import { cacheFolder, homeFolder, userConfigFile } from "../config/folders.js";
import type { Grants } from "../domain/agent.js";
import { splitWithout } from "../domain/agent-setup.js";
import { InputError } from "../domain/errors.js";
import { splitRemedy } from "../domain/remedy.js";
import { STORE_FOLDER } from "../domain/store-folder.js";
import { secretsOf } from "../models/providers.js";
import { UNMISTAKABLE_KEY } from "../models/redact.js";
import { isWithin, realPaths } from "../sandbox/paths.js";
import type { AgentHost } from "./host.js";

/** A remedy added to an agent's name, or a part taken away, leaves its grants as they are. */
export function grantSettings(name: string, { config: { grants } }: AgentHost): Partial<Grants> {
  const { whole } = splitWithout(name);
  return grants[name] ?? grants[whole] ?? grants[splitRemedy(whole).plain] ?? {};
}

/** What the user's own configuration lets the agent of this name see, checked and with `~` expanded. */
export function grantedTo(name: string, host: AgentHost): Grants {
  const { paths = [], variables = [] } = grantSettings(name, host);
  const refusal = (value: string, reason: string): InputError =>
    new InputError(
      `${JSON.stringify(value)} cannot be granted to ${name}: ${reason}.`,
      `Mend grants.${name} in ${userConfigFile(host.env)}.`,
    );
  for (const variable of variables) {
    const value = host.env[variable];
    if (value === undefined) throw refusal(variable, "that variable is not set");
    if (host.models.providers.flatMap(secretsOf).some((key) => holdsKey(value, key)))
      throw refusal(variable, "it holds a provider's key, which the gateway adds outside the sandbox");
  }
  const expanded = paths.map((path) => path.replace(/^~(?=\/|$)/, () => homeFolder(host.env)));
  for (const path of expanded) {
    const reason = objection(path, host);
    if (reason) throw refusal(path, reason);
  }
  return { paths: expanded.map((path) => resolve(path)), variables };
}

function holdsKey(value: string, key: string): boolean {
  return key.length >= UNMISTAKABLE_KEY ? value.includes(key) : value.trim() === key;
}

function objection(
  path: string,
  { env, root, checkouts = root ? [root] : [] }: AgentHost,
): string | undefined {
  if (!isAbsolute(path)) return "the path must start with / or ~/";
  if (!existsSync(path)) return "there is no such file or folder";
  const real = realpathSync(path);
  if (realPaths([homeFolder(env)]).some((home) => isWithin(real, home))) return "it holds your whole HOME";
  // One file of the working tree, such as the agent's script, is the user's own choice.
  const inRepository = statSync(real).isFile() ? [".git", STORE_FOLDER] : ["."];
  const answers = [
    cacheFolder(env),
    ...checkouts.flatMap((checkout) => inRepository.map((part) => join(checkout, part))),
  ];
  const shown = realPaths(answers).find((folder) => isWithin(real, folder) || isWithin(folder, real));
  return shown && `the agent could find the fix in ${shown}`;
}
