import { parseEnv } from "node:util";
import { z } from "zod";
import { type Config, RepositorySettings } from "../config/schema.js";
import { digest } from "../domain/digest.js";
import { InputError } from "../domain/errors.js";
import { Service, servicesSetIn } from "../domain/service.js";
import type { Repository } from "../git/repository.js";

/** Raise this when a change to mining can turn a rejected commit into a task. */
const MINER_REVISION = 3;

/** The settings that can change a commit's verdict. */
export const MiningSettings = RepositorySettings.pick({
  install: true,
  installFiles: true,
  installFolders: true,
  build: true,
  setup: true,
  test: true,
  testReports: true,
  testPaths: true,
  testSeconds: true,
  repeats: true,
})
  .extend({ env: z.record(z.string(), z.string()), services: z.record(z.string(), Service) })
  .strip();
export type MiningSettings = z.infer<typeof MiningSettings>;

export async function miningSettings(config: Config, repository: Repository): Promise<MiningSettings> {
  const fromFile = config.envFile === undefined ? {} : await readEnvFile(config.envFile, repository);
  const env = Object.fromEntries(Object.entries(config.env).map(([name, value]) => [name, String(value)]));
  return MiningSettings.parse({
    ...config,
    env: { ...fromFile, ...env },
    services: servicesSetIn(config.services),
  });
}

/** Agents see these variables, and a file that is kept out of git usually is so because it holds real secrets. */
async function readEnvFile(path: string, repository: Repository): Promise<object> {
  const text = await (await repository.snapshot("HEAD")).read(path.replace(/^\.\//, ""));
  if (text !== undefined) return parseEnv(text);
  throw new InputError(
    `envFile is ${JSON.stringify(path)}, which is not a committed file.`,
    "Agents see these variables, so commit a file with values for tests alone, or list them under `env`.",
  );
}

export function settingsDigest(settings: MiningSettings): string {
  return digest([MINER_REVISION, settings]);
}
