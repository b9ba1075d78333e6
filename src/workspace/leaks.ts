import { INSIDE } from "../domain/inside.js";
import type { Task } from "../domain/task.js";
import { GitError } from "../git/git.js";
import type { Repository } from "../git/repository.js";
import { listsPackages } from "../toolchains/manifest-entries.js";
import { toolchainNamed } from "../toolchains/registry.js";
import { roleFinder } from "../toolchains/roles.js";
import type { Environment } from "./environments.js";
import { runOffline } from "./offline.js";
import type { WorkspacePorts } from "./ports.js";
import { describeExit } from "./step-log.js";
import { withTree } from "./workspace.js";

/** Shorter lines turn up in unrelated code. */
const SHORTEST_LINE = 24;
const LINES_PER_FILE = 20;
const MOST_FILES = 10;
/** Fewer lines with nothing around them, such as a script's usual ending, may be in any file. */
const FEWEST_ALONE = 3;
const SEARCH_SECONDS = 900;

/** The longest lines that a fix adds to one file, and the longest that were there already. */
export interface Fingerprint {
  path: string;
  added: string[];
  surrounding: string[];
}

export interface LeakSearch {
  fingerprints: Fingerprint[];
  folders: string[];
  programs: string[];
}

/**
 * Searches what an agent can read for the fix, as a later release of the project would hold it: the installed
 * dependencies, the language's own library, and the packages of npm, pip and `programs`. Returns a file that has it.
 */
export async function findLeak(
  task: Pick<Task, "base" | "commit" | "fixFiles" | "recipe">,
  environment: Pick<Environment, "image" | "tools" | "mounts">,
  ports: WorkspacePorts,
  programs: string[] = [],
): Promise<string | undefined> {
  const roleOf = roleFinder(
    task.recipe.dependencies.map((set) => toolchainNamed(set.toolchain)),
    [],
  );
  // A file of the fix that is named as a test is shipped code.
  const code = task.fixFiles.filter(
    (path) => ["source", "mixed", "test"].includes(roleOf(path)?.role ?? "") && !isDataFile(path),
  );
  const fingerprints = mostTelling(
    await Promise.all(code.map((path) => fingerprintOf(path, task, ports.repository))),
  ).slice(0, MOST_FILES);
  if (fingerprints.length === 0) return undefined;

  await using tree = await ports.scratch.folder("leaks");
  const folders = environment.mounts.map(({ target }) => target);
  const search: LeakSearch = { fingerprints, folders, programs };
  const { stdout, stderr, ...exit } = await runOffline(
    { ...environment, mounts: withTree(tree.path, environment) },
    {
      argv: ["node", `${INSIDE.programs}/find-leak.mjs`],
      cwd: INSIDE.workspace,
      stdin: JSON.stringify(search),
      timeoutSeconds: SEARCH_SECONDS,
    },
    ports,
  );
  if (exit.code !== 0) throw new Error(`The search for the fix ended with ${describeExit(exit)}: ${stderr}`);
  return stdout || undefined;
}

/** A release holds every file of the fix, so a slight one is searched for only where there is no better. */
function mostTelling(fingerprints: Fingerprint[]): Fingerprint[] {
  const usable = fingerprints.filter(({ added }) => added.length > 0);
  const telling = usable.filter(
    ({ added, surrounding }) => surrounding.length > 0 || added.length >= FEWEST_ALONE,
  );
  return telling.length > 0 ? telling : usable;
}

/** Manifests repeat each other's lines, and their text is not the fix. */
function isDataFile(path: string): boolean {
  return /\.(json|toml|xml|ya?ml|cfg|ini)$/.test(path) || listsPackages(path);
}

async function fingerprintOf(
  path: string,
  task: Pick<Task, "base" | "commit">,
  repository: Repository,
): Promise<Fingerprint> {
  const linesAt = async (commit: string): Promise<Set<string>> => {
    const content = await repository.blob(`${commit}:${path}`).catch(asAbsent);
    return new Set(
      content
        .toString()
        .split("\n")
        .map((line) => line.trim())
        .filter(isDistinctive),
    );
  };
  const [before, after] = await Promise.all([linesAt(task.base), linesAt(task.commit)]);
  const longestFirst = [...after].sort((a, b) => b.length - a.length);
  return {
    path,
    added: longestFirst.filter((line) => !before.has(line)).slice(0, LINES_PER_FILE),
    surrounding: longestFirst.filter((line) => before.has(line)).slice(0, LINES_PER_FILE),
  };
}

/** Any other failure must not pass for a fix that adds nothing, or the search would be skipped. */
function asAbsent(error: unknown): string {
  if (error instanceof GitError) return "";
  throw error;
}

/** Licence headers and imports are shared by unrelated files, and a build drops comments anyway. */
function isDistinctive(line: string): boolean {
  return (
    line.length >= SHORTEST_LINE && line.length < 400 && !/^(\/\/|\/?\*|#|import |from |use )|\0/.test(line)
  );
}
