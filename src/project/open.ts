import { loadConfig } from "../config/load.js";
import type { Config } from "../config/schema.js";
import { InputError } from "../domain/errors.js";
import { Repository } from "../git/repository.js";
import { type CommonOptions, type Context, contextOf } from "./context.js";
import { findListing, type Listing } from "./folder/listing.js";
import { openFolder, settingsOfFolder } from "./folder/open-folder.js";
import { openMember } from "./open-member.js";
import type { Member, Project } from "./project.js";

/** The repositories that a mergerate.yaml here lists, or else the one that the command is run in. */
export async function openProject(options: CommonOptions): Promise<Project> {
  const { context, around, listing } = await lookAround(options);
  return listing ? await openFolder(context, listing) : await openOne(context, around);
}

/** For a command that works on one repository at a time. */
export async function openAlone(options: CommonOptions): Promise<Member> {
  const { context, around, listing } = await lookAround(options);
  if (listing && !listing.repositories.some(({ path }) => path === around?.root)) {
    throw new InputError(
      `This command works on one repository at a time, and ${listing.file} lists several.`,
      `Name one, as in -C ${listing.repositories[0]?.path}.`,
    );
  }
  return await openOne(context, around);
}

/** The settings alone, for a command that needs no store and also works outside a repository. */
export async function findSettings(
  options: CommonOptions,
): Promise<{ config: Config; repository: Repository | undefined; listing: Listing | undefined }> {
  const { context, around, listing } = await lookAround(options);
  const config = await (listing
    ? settingsOfFolder(context, listing)
    : loadConfig({ root: around?.root, file: context.configFile, env: context.env }));
  return { config, repository: around, listing };
}

async function lookAround(
  options: CommonOptions,
): Promise<{ context: Context; around: Repository | undefined; listing: Listing | undefined }> {
  const context = contextOf(options);
  const around = await Repository.find(context.directory);
  return { context, around, listing: await findListing(context, around) };
}

async function openOne(context: Context, around: Repository | undefined): Promise<Member> {
  // Where there is none, opening it says why.
  const repository = around ?? (await Repository.open(context.directory));
  const config = await loadConfig({ root: repository.root, file: context.configFile, env: context.env });
  return await openMember(context, repository, config);
}
