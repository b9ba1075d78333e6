import { existsSync } from "node:fs";
import { realpath } from "node:fs/promises";
import { join, resolve, sep } from "node:path";
import { InputError } from "../domain/errors.js";
import { isRecord } from "../domain/is-record.js";
import { userConfigFile, type Variables } from "./folders.js";
import { Config, UserSettings } from "./schema.js";
import { readSettings, type Settings } from "./settings-file.js";

export interface ConfigSources {
  /** The repository's root, where there is one. */
  root: string | undefined;
  /** `--config`, which stands in for the repository's mergerate.yaml. */
  file: string | undefined;
  env: Variables;
}

/** The user's own configuration with the repository's laid over it; named agents and other maps are merged. */
export async function loadConfig({ root, file, env }: ConfigSources): Promise<Config> {
  const projectFile = file ?? (root === undefined ? undefined : repositoryFile(root));
  const merged = existsSync(userConfigFile(env)) ? await readSettings(userConfigFile(env)) : {};
  if ("repositories" in merged)
    throw new InputError(
      `${userConfigFile(env)}: "repositories" would apply in every folder.`,
      "Move it to a mergerate.yaml in the folder from which you work on them.",
    );
  if (projectFile !== undefined) {
    const settings = await readSettings(projectFile);
    if (root !== undefined && (await isInside(root, projectFile)))
      refuseUserSettings(settings, projectFile, env);
    for (const [key, value] of Object.entries(settings)) {
      const earlier = merged[key];
      merged[key] = isRecord(earlier) && isRecord(value) ? { ...earlier, ...value } : value;
    }
  }
  return Config.parse(merged);
}

export function repositoryFile(root: string): string | undefined {
  const [file, other] = ["mergerate.yaml", "mergerate.yml"]
    .map((name) => join(root, name))
    .filter(existsSync);
  if (other === undefined) return file;
  throw new InputError(`There is both ${file} and ${other}.`, "Keep one of them.");
}

function refuseUserSettings(settings: Settings, path: string, env: Variables): void {
  const key = Object.keys(settings).find((name) => name in UserSettings.shape);
  if (key === undefined) return;
  throw new InputError(
    `${path}: ${JSON.stringify(key)} concerns your machine or your keys, so no file in the repository may set it.`,
    `Move it to ${userConfigFile(env)}.`,
  );
}

async function isInside(root: string, path: string): Promise<boolean> {
  return [resolve(path), await realpath(path)].some((form) => form.startsWith(root + sep));
}
