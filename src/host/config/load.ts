import { existsSync } from "node:fs";
import { readFile, realpath } from "node:fs/promises";
import { join, resolve, sep } from "node:path";
import { parse } from "yaml";
import type { z } from "zod";
import { InputError, messageOf } from "../../domain/errors.js";
import { isRecord } from "../../domain/is-record.js";
import { unknownName } from "../../domain/unknown-name.js";
import { userConfigFile, type Variables } from "./folders.js";
import { Config, UserSettings } from "./schema.js";

export interface ConfigSources {
  /** The repository's root, where there is one. */
  root: string | undefined;
  /** `--config`, which stands in for the repository's mergerate.yaml. */
  file: string | undefined;
  env: Variables;
}

type Settings = Record<string, unknown>;

const REFERENCE = "docs/configuration.md lists every setting.";

/** The user's own configuration with the repository's laid over it; named agents and other maps are merged. */
export async function loadConfig({ root, file, env }: ConfigSources): Promise<Config> {
  const inRepository = root === undefined ? [] : [join(root, "mergerate.yaml"), join(root, "mergerate.yml")];
  const projectFile = file ?? inRepository.find((path) => existsSync(path));
  const merged = existsSync(userConfigFile(env)) ? await readSettings(userConfigFile(env)) : {};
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

async function readSettings(path: string): Promise<Settings> {
  let document: unknown;
  try {
    document = parse(await readFile(path, "utf8"), { merge: true }) ?? {};
  } catch (error) {
    throw new InputError(
      `Cannot read ${JSON.stringify(path)}: ${messageOf(error)}`,
      `Mend the file. ${REFERENCE}`,
    );
  }
  // A key with nothing after it, such as `agents:` above lines that are commented out, says nothing.
  const settings = isRecord(document)
    ? Object.fromEntries(Object.entries(document).filter(([, value]) => value !== null))
    : document;
  const [issue] = Config.safeParse(settings, { reportInput: true }).error?.issues ?? [];
  if (issue) throw explain(issue, path);
  return settings as Settings;
}

function explain(issue: z.core.$ZodIssue, path: string): InputError {
  const place = issue.path.join(".");
  if (issue.code === "unrecognized_keys") {
    const key = issue.keys[0] ?? "";
    return new InputError(
      `${path}: unknown setting ${JSON.stringify(place ? `${place}.${key}` : key)}.`,
      place ? REFERENCE : unknownName("setting", key, Object.keys(Config.shape)).next,
    );
  }
  return new InputError(
    `${path}: ${place || "the file"} is ${JSON.stringify(issue.input) ?? "missing"}. ${issue.message}.`,
    `Mend that value. ${REFERENCE}`,
  );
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
