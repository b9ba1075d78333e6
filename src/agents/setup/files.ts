import { posix } from "node:path";
import picomatch from "picomatch";
import type { Repository } from "../../git/repository.js";
import { FILE_MODE } from "../../git/snapshot.js";
import type { SettingsFile } from "../harness.js";
import { HARNESSES } from "../registry.js";

export interface AgentFile {
  mode: string;
  content: Buffer;
  /** Where it is a file of a commit, unchanged. `content` is then good for text alone. */
  blob?: string;
}
export type AgentFiles = Map<string, AgentFile>;

export const COMMON_INSTRUCTIONS = "AGENTS.md";

const READERS = HARNESSES.flatMap(({ reads }) => reads ?? []);
const SKILL_FOLDERS = [...new Set(READERS.flatMap(({ skills }) => skills ?? []))];
/** Editors' files, which no harness here reads. They hold tokens all the same. */
const EDITORS: SettingsFile[] = [
  { path: ".cursor/mcp.json", servers: "mcpServers" },
  { path: ".vscode/mcp.json", servers: "servers" },
];
const SETTINGS = [...READERS.flatMap(({ settings }) => settings ?? []), ...EDITORS];

export function matcher(globs: string[]): (path: string) => boolean {
  return picomatch(globs, { dot: true });
}

const INSTRUCTIONS = READERS.flatMap(({ instructions }) => instructions ?? []);
const FOLDERS = [...SKILL_FOLDERS, ...READERS.flatMap(({ folders }) => folders ?? [])];
const isNamedLikeInstructions = matcher(INSTRUCTIONS);

export const AGENT_FILE_GLOBS = [
  ...new Set([
    ...INSTRUCTIONS,
    ...SETTINGS.map(({ path }) => path),
    ...FOLDERS.map((folder) => `${folder}/**`),
  ]),
];

/** Whether any harness reads the repository's file at this path. */
export const isAgentFile = matcher(AGENT_FILE_GLOBS);

export function isInstructions(path: string): boolean {
  return isNamedLikeInstructions(path) && skillOf(path) === undefined;
}

/** The skill that a file belongs to, by its folder's name. */
export function skillOf(path: string, folders = SKILL_FOLDERS): string | undefined {
  const folder = folders.find((candidate) => path.startsWith(`${candidate}/`));
  const [name, ...within] = folder ? path.slice(folder.length + 1).split("/") : [];
  return within.length > 0 ? name : undefined;
}

export function settingsAt(path: string, known = SETTINGS): SettingsFile | undefined {
  return known.find((file) => matcher([file.path])(path));
}

/** The files of a commit or of the working tree. */
export interface Listing {
  paths: string[];
  /** By path, where each link points, from the root. */
  links: Map<string, string>;
}

/**
 * The files that `isWanted`, each with the path where it really is. Teams link their agents' folders to each other.
 * Links are followed within the listing alone, so none leads out of the repository or to a file that it ignores.
 */
export function throughLinks(
  { paths, links }: Listing,
  isWanted: (path: string) => boolean,
): Map<string, string> {
  const found = new Map<string, string>();
  const visit = (shown: string, real: string, followed: string[]): void => {
    const link = [...links.keys()].find((path) => real === path || real.startsWith(`${path}/`));
    if (link !== undefined) {
      if (!followed.includes(link))
        visit(shown, links.get(link) + real.slice(link.length), [...followed, link]);
      return;
    }
    for (const path of paths.filter((path) => path === real || path.startsWith(`${real}/`))) {
      const seen = shown + path.slice(real.length);
      if (links.has(path)) visit(seen, path, followed);
      else if (isWanted(seen)) found.set(seen, path);
    }
  };
  for (const path of paths) {
    if (!links.has(path)) {
      if (isWanted(path)) found.set(path, path);
    } else if (isWanted(path) || path.startsWith(".")) visit(path, path, []);
  }
  return found;
}

export function linkTarget(link: string, written: string): string {
  return posix.isAbsolute(written) ? written : posix.join(posix.dirname(link), written).replace(/\/$/, "");
}

export interface CommittedFiles {
  /** The agent files, seen through links. */
  files: AgentFiles;
  /** The links among them, and those that lead to them. */
  links: string[];
  /** Every path of the commit. */
  paths: string[];
}

export async function agentFilesAt(commit: string, repository: Repository): Promise<CommittedFiles> {
  const entries = [...(await repository.snapshot(commit)).files];
  const byPath = new Map(entries.filter(([, { mode }]) => mode !== FILE_MODE.submodule));
  const linked = entries
    .filter(([, { mode }]) => mode === FILE_MODE.symlink)
    .map(async ([path, { blob }]) => [path, linkTarget(path, await repository.texts.read(blob))] as const);
  const listing = { paths: [...byPath.keys()], links: new Map(await Promise.all(linked)) };
  const found = [...throughLinks(listing, isAgentFile)];
  const files = found.map(async ([path, real]): Promise<[string, AgentFile]> => {
    const { mode = "", blob = "" } = byPath.get(real) ?? {};
    return [path, { mode, blob, content: Buffer.from(await repository.texts.read(blob)) }];
  });
  const links = [...listing.links.keys()].filter(
    (link) => isAgentFile(link) || found.some(([path]) => path.startsWith(`${link}/`)),
  );
  return { files: new Map(await Promise.all(files)), links, paths: listing.paths };
}
