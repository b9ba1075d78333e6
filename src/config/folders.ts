import { homedir } from "node:os";
import { join } from "node:path";

export type Variables = Readonly<Record<string, string | undefined>>;

export function homeFolder(env: Variables): string {
  return env.HOME || homedir();
}

export function cacheFolder(env: Variables): string {
  return join(env.XDG_CACHE_HOME || join(homeFolder(env), ".cache"), "mergerate");
}

export function userConfigFile(env: Variables): string {
  return join(env.XDG_CONFIG_HOME || join(homeFolder(env), ".config"), "mergerate", "config.yaml");
}
