import { InputError } from "../domain/errors.js";
import type { Config } from "./schema.js";
import type { Settings } from "./settings-file.js";

/** What only a repository's own file can know. */
const OF_ONE_REPOSITORY: string[] = [
  "install",
  "build",
  "setup",
  "test",
  "testPaths",
  "testReports",
  "testSeconds",
  "repeats",
  "installFiles",
  "installFolders",
  "env",
  "envFile",
  "services",
  "image",
  "requests",
] satisfies (keyof Config)[];

/** A repository's settings as one of a folder's: its own file says how it is tested, and the folder's says the rest. */
export function settingsInFolder(own: Config, folder: Config): Config {
  const kept = Object.entries(own).filter(([key]) => OF_ONE_REPOSITORY.includes(key));
  const shared = Object.entries(folder).filter(([key]) => !OF_ONE_REPOSITORY.includes(key));
  return {
    ...(Object.fromEntries([...shared, ...kept]) as Config),
    public: own.public ?? folder.public,
    liveAgents: { ...own.liveAgents, ...folder.liveAgents },
  };
}

/** They would be ignored, and the tests run in another way than the user believes. */
export function refuseSettingsOfOne(settings: Settings, file: string): void {
  const key = Object.keys(settings).find((name) => OF_ONE_REPOSITORY.includes(name));
  if (key === undefined) return;
  throw new InputError(
    `${file}: ${JSON.stringify(key)} concerns one repository, and this file lists several.`,
    "Move it to the mergerate.yaml of the repository that it is for.",
  );
}
