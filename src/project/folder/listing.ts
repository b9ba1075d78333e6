import { basename, dirname, relative, resolve } from "node:path";
import { homeFolder } from "../../config/folders.js";
import { repositoryFile } from "../../config/load.js";
import { Config } from "../../config/schema.js";
import { readSettings, type Settings } from "../../config/settings-file.js";
import { InputError } from "../../domain/errors.js";
import { groupBy } from "../../domain/group-by.js";
import { git } from "../../git/git.js";
import type { Repository } from "../../git/repository.js";
import type { Context } from "../context.js";

/** One entry of `repositories`. */
export interface Listed {
  /** What reports call it: the last part of its path, or more where two share that. */
  name: string;
  path: string;
  /** Its share of the team's work, relative to the others'. Undefined where no repository has one. */
  weight: number | undefined;
}

/** A file that lists repositories. */
export interface Listing {
  file: string;
  root: string;
  settings: Settings;
  repositories: Listed[];
}

/** The list that a command here spans, if there is one. `around` is the repository that the command is run in. */
export async function findListing(
  { directory, configFile, env }: Context,
  around: Repository | undefined,
): Promise<Listing | undefined> {
  const found = configFile ? await listIn(configFile) : await listNear(directory, around);
  if (!found) return undefined;
  const { file, settings } = found;
  if (around && configFile === undefined) await refuseCommitted(file);

  const root = dirname(file);
  const entries = (Config.parse(settings).repositories ?? []).map((entry) => {
    const { path, weight } = typeof entry === "string" ? { path: entry, weight: undefined } : entry;
    return { path: resolve(root, path.replace(/^~(?=\/|$)/, homeFolder(env))), weight };
  });
  const namesakes = groupBy(entries, ({ path }) => basename(path));
  const usual = entries.some(({ weight }) => weight !== undefined) ? 1 : undefined;
  const repositories = entries.map(({ path, weight = usual }) => ({
    name: namesakes.get(basename(path))?.length === 1 ? basename(path) : relative(root, path) || ".",
    path,
    weight,
  }));
  return { file, root, settings, repositories };
}

type Found = Pick<Listing, "file" | "settings"> | undefined;

async function listIn(file: string | undefined): Promise<Found> {
  if (file === undefined) return undefined;
  const settings = await readSettings(file);
  return "repositories" in settings ? { file, settings } : undefined;
}

async function listNear(directory: string, around: Repository | undefined): Promise<Found> {
  if (!around) return await listIn(repositoryFile(directory));
  // Below a repository's root, a file of that name may be anything, such as a test's fixture.
  const here = await (async () => listIn(repositoryFile(directory)))().catch((error: unknown) => {
    if (error instanceof InputError) return undefined;
    throw error;
  });
  return here ?? (await listIn(repositoryFile(around.root)));
}

/** Whoever can commit could otherwise have any repository on this machine sent to a model. */
async function refuseCommitted(file: string): Promise<void> {
  const tracked = await git(["ls-files", "--", `:(icase,literal)${basename(file)}`], { cwd: dirname(file) });
  if (tracked.length === 0) return;
  throw new InputError(
    `${file}: "repositories" names folders of your machine, so a committed file may not set it unasked.`,
    `If you trust its list, add --config ${basename(file)}. Otherwise keep the list in a folder that is no repository.`,
  );
}
