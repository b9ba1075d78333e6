import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { git } from "../git/git.js";
import { Repository } from "../git/repository.js";
import { createGitFolder, ownGit } from "./git-folder.js";

/** What a copy of a repository must share with it before any bundle fits. */
export interface Shape {
  objectFormat: string;
  /** The commits at which a shallow clone ends, a line each. */
  shallow: string;
}

export function shapeOf({ shallow, objectFormat }: Repository): Shape {
  return { objectFormat, shallow: shallow.map((commit) => `${commit}\n`).join("") };
}

/** Those of `commits` that are not in the history of `held`. */
export async function beyond(source: Repository, commits: string[], held: string[]): Promise<string[]> {
  const listing = await source.git(["rev-list", "--stdin"], revisions(commits, held));
  const outside = new Set(listing.toString().split("\n"));
  return [...new Set(commits)].filter((commit) => outside.has(commit));
}

/** Bundles the history of `commits`, less that of `held`. A bundle needs refs, which go into `folder`, an empty one. */
export async function writeBundle(
  source: Repository,
  commits: string[],
  held: string[],
  folder: string,
): Promise<string> {
  const { shallow } = shapeOf(source);
  const path = join(folder, "sources.bundle");
  await createGitFolder(folder, source, "");
  if (shallow) await writeFile(join(folder, "shallow"), shallow);
  await mkdir(join(folder, "refs", "shared"));
  for (const commit of commits) await writeFile(join(folder, "refs", "shared", commit), `${commit}\n`);
  const refs = commits.map((commit) => `refs/shared/${commit}`);
  await ownGit(folder, source, ["bundle", "create", "--quiet", path, "--stdin"], {
    input: revisions(refs, held),
  });
  return path;
}

/** An empty repository in `folder`, for bundles to fill. Nothing is ever checked out in it. */
export async function createMirror(folder: string, { objectFormat, shallow }: Shape): Promise<Repository> {
  await git(["init", "--quiet", "--template=", `--object-format=${objectFormat}`], { cwd: folder });
  if (shallow) await writeFile(join(folder, ".git", "shallow"), shallow);
  return Repository.open(folder);
}

export async function addBundle(mirror: Repository, path: string): Promise<void> {
  const fetch = ["fetch", "--quiet", "--no-auto-gc", path, "refs/shared/*:refs/shared/*"];
  await ownGit(join(mirror.root, ".git"), mirror, fetch);
}

function revisions(wanted: string[], held: string[]): string {
  return [...wanted, ...held.map((commit) => `^${commit}`), ""].join("\n");
}
