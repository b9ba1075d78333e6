// Reads today's files for an agent, on the user's machine. They then travel with it, to a worker too.

import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync, realpathSync } from "node:fs";
import { basename, join, posix, relative, resolve } from "node:path";
import { userConfigFile } from "../../config/folders.js";
import type { AgentSettings } from "../../domain/agent.js";
import type { CarriedFiles } from "../../domain/agent-setup.js";
import { InputError } from "../../domain/errors.js";
import { STORE_FOLDER } from "../../domain/store-folder.js";
import { git, nulSeparated } from "../../git/git.js";
import { Repository } from "../../git/repository.js";
import { FILE_MODE } from "../../git/snapshot.js";
import { isWithin, realPaths } from "../../sandbox/paths.js";
import { filesRunBy } from "../command.js";
import { grantedTo } from "../grants.js";
import type { AgentHost } from "../host.js";
import { harnessOf } from "../registry.js";
import {
  isAgentFile,
  isInstructions,
  type Listing,
  linkTarget,
  settingsAt,
  skillOf,
  throughLinks,
} from "./files.js";
import { commandsOf, lineOf } from "./named.js";
import { withoutTokens } from "./needs.js";
import { SettingsDocument } from "./settings-file.js";

const SKILL_FILE = "SKILL.md";
const LARGEST_MB = 20;
/** One person's own, which the team does not share. */
const PERSONAL = /\.local\.\w+$|(^|\/)(worktrees|node_modules|\.env[^/]*)(\/|$)/;

/** By the path that it gets in the workspace, each file's path on this machine. */
type Sources = Map<string, string>;

/** The setting may come from the repository, so it cannot name just any file and have it sent to a model. */
export function readInstructions(
  name: string,
  file: string | undefined,
  host: AgentHost,
): string | undefined {
  if (!file || file === "none") return undefined;
  const path = resolve(host.root ?? ".", file);
  const subject = `The instructions of ${JSON.stringify(name)}, ${JSON.stringify(file)},`;
  if (!existsSync(path))
    throw new InputError(`${subject} do not exist.`, "Give a path relative to the repository's root.");
  const real = realpathSync(path);
  const isOwn =
    host.root !== undefined && isWithin(host.root, real) && /\.(md|mdc|markdown|txt)$/i.test(real);
  if (isOwn || isGranted(name, real, host)) return readFileSync(real, "utf8");
  throw new InputError(
    `${subject} are not a Markdown or .txt file in the repository.`,
    moveOrGrant(name, path, host),
  );
}

/** The agent's skills, the scripts of its servers and hooks, and the repository's agent files if it takes today's. */
export async function carriedFiles(
  name: string,
  settings: AgentSettings,
  host: AgentHost,
): Promise<CarriedFiles | undefined> {
  const skills = Array.isArray(settings.skills) ? settings.skills : [];
  const commands = commandsOf(settings);
  const isToday = settings.agentFiles === "today";
  if (!isToday && skills.length === 0 && commands.length === 0) return undefined;

  if (isToday && host.spansSeveral)
    throw new InputError(
      `The agent ${JSON.stringify(name)} takes today's agent files, which would make it another agent in each repository.`,
      "Remove `agentFiles`, and give it `instructions` and `skills` from this folder, or run it in one repository with -C.",
    );

  const root = host.root ?? ".";
  const isPlainFolder = host.spansSeveral && !(await Repository.find(root));
  const listing = isPlainFolder ? besideRepositories(root, host) : await workingTree(root);
  const find = (isWanted: (path: string) => boolean): [string, string][] =>
    [...throughLinks(listing, isWanted)].map(([path, real]) => [path, join(root, real)]);

  const folder = harnessOf({ harness: settings.harness ?? "" })?.reads?.skills?.[0];
  const named = skills.flatMap((path) => skillFiles(name, path, listing, host));
  const replaced = new Set(named.map(([path]) => path.split("/")[0]));
  const today: Sources = new Map(
    isToday ? find((path) => isAgentFile(path) && !replaced.has(skillOf(path))) : [],
  );
  const used = new Set([...commands.flatMap(filesRunBy), ...[...today].flatMap(filesUsedBy)]);
  const sources: Sources = new Map([
    ...today,
    ...find((path) => used.has(path)),
    ...named.map(([path, source]): [string, string] => [`${folder}/${path}`, source]),
  ]);
  return read(name, sources, host);
}

/** What git tracks or would track, so that nothing is read which the team keeps out of the repository. */
async function workingTree(root: string): Promise<Listing> {
  const listed = await git(["ls-files", "-z", "--cached", "--others", "--exclude-standard"], { cwd: root });
  const found = [...new Set(nulSeparated(listed))].filter((path) => !PERSONAL.test(path));
  return listingOf(root, found);
}

/** The files of a folder that lists repositories, without any of theirs. */
function besideRepositories(root: string, { checkouts = [] }: AgentHost): Listing {
  const [real, theirs] = [realpathSync(root), new Set(realPaths(checkouts))];
  const walk = (folder: string): string[] =>
    readdirSync(join(real, folder), { withFileTypes: true }).flatMap((entry) => {
      const path = posix.join(folder, entry.name);
      if (PERSONAL.test(path) || path === STORE_FOLDER) return [];
      if (!entry.isDirectory()) return [path];
      return theirs.has(join(real, path)) || existsSync(join(real, path, ".git")) ? [] : walk(path);
    });
  return listingOf(root, walk(""));
}

function listingOf(root: string, names: string[]): Listing {
  const listing: Listing = { paths: [], links: new Map() };
  const realRoot = realpathSync(root);
  for (const path of names) {
    const file = join(realRoot, path);
    // A folder above it may have become a link since git recorded it.
    if (realPaths([posix.dirname(file)])[0] !== posix.dirname(file)) continue;
    const stats = lstatSync(file, { throwIfNoEntry: false });
    if (stats?.isSymbolicLink()) listing.links.set(path, linkTarget(path, readlinkSync(file)));
    if (stats?.isSymbolicLink() || stats?.isFile()) listing.paths.push(path);
  }
  return listing;
}

/** The files of the skill or skills in a folder, each under `SKILL/`. */
function skillFiles(name: string, written: string, repository: Listing, host: AgentHost): [string, string][] {
  const subject = `The skills of ${JSON.stringify(name)}, ${JSON.stringify(written)},`;
  const path = resolve(
    host.root ?? ".",
    written.replace(/^~(?=\/)/, host.env.HOME ?? "~").replace(/\/SKILL\.md$/, ""),
  );
  if (!existsSync(path))
    throw new InputError(`${subject} do not exist.`, "Give a folder relative to the repository's root.");
  const real = realpathSync(path);
  const isOwn = host.root !== undefined && isWithin(host.root, real);
  if (!isOwn && !isGranted(name, real, host))
    throw new InputError(`${subject} are not in the repository.`, moveOrGrant(name, path, host));

  const root = isOwn ? (host.root ?? "") : real;
  const prefix = real === root ? "" : `${relative(root, real)}/`;
  const listing = isOwn ? repository : listingOf(real, everyFile(real));
  const files = [...throughLinks(listing, (file) => file.startsWith(prefix))].map(
    ([file, source]): [string, string] => [file.slice(prefix.length), join(root, source)],
  );
  const has = (file: string): boolean => files.some(([other]) => other === file);
  const skills = has(SKILL_FILE)
    ? files.map(([file, source]): [string, string] => [`${basename(path)}/${file}`, source])
    : files.filter(([file]) => has(`${file.split("/")[0]}/${SKILL_FILE}`));
  if (skills.length > 0) return skills;
  throw new InputError(
    `${subject} hold no ${SKILL_FILE}.`,
    "Name a skill's folder, or a folder of them. Files that git ignores are not read.",
  );
}

function everyFile(folder: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: "utf8" }).filter(
    (path) => !PERSONAL.test(path) && !/(^|\/)\.git(\/|$)/.test(path),
  );
}

/** The scripts that a settings file runs, and the Markdown that instructions take in with `@path`. */
function filesUsedBy([path, source]: [string, string]): string[] {
  if (isInstructions(path))
    return [...readFileSync(source, "utf8").matchAll(/(?<!\S)@([\w./-]+\.md)\b/g)].map(([, file = ""]) =>
      posix.join(posix.dirname(path), file),
    );
  const settings = settingsAt(path);
  const document = settings && SettingsDocument.read(path, readFileSync(source, "utf8"));
  if (!settings || !document) return [];
  const commands = settings.servers
    ? document.takeServers(settings.servers).map(([, server]) => lineOf(server))
    : [];
  document.filterHooks(({ command = "" }) => commands.push(command) > 0);
  return commands.flatMap(filesRunBy);
}

function read(name: string, sources: Sources, host: AgentHost): CarriedFiles {
  const sizes = [...sources.values()].map((source) => ({ source, size: lstatSync(source).size }));
  if (sizes.reduce((sum, { size }) => sum + size, 0) > LARGEST_MB * 2 ** 20)
    throw new InputError(
      `The skills and agent files of ${JSON.stringify(name)} take over ${LARGEST_MB} MB.`,
      `The largest is ${sizes.sort((a, b) => b.size - a.size)[0]?.source}. Move it, or have git ignore it.`,
    );
  const entries = [...sources].map(([path, source]) => {
    // Latin-1 carries every byte through as it is.
    const text = readFileSync(source, "latin1");
    const content = Buffer.from(
      text.includes("\0") ? text : withoutTokens(text, host.models.secrets),
      "latin1",
    );
    const mode = lstatSync(source).mode & 0o100 ? FILE_MODE.executable : FILE_MODE.file;
    return [path, { mode, base64: content.toString("base64") }];
  });
  return Object.fromEntries(entries);
}

function isGranted(name: string, real: string, host: AgentHost): boolean {
  return realPaths(grantedTo(name, host).paths).some((granted) => isWithin(granted, real));
}

function moveOrGrant(name: string, path: string, { env }: AgentHost): string {
  return `Move them there, or add ${path} to grants.${name}.paths in ${userConfigFile(env)}.`;
}
