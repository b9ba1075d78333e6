import { parsePatch } from "diff";
import type { Task } from "../../domain/task.js";
import { GitError } from "../../git/git.js";
import type { Repository } from "../../git/repository.js";
import type { Setup } from "./setup.js";

/** In characters other than white space. One long line is no coincidence, and short ones count only together. */
const LONG_LINE = 24;
const SHORTEST_LINE = 8;
const MOST_OF_FIX = 0.6;
/** An example may well share one line with a test. */
const FEWEST_TEST_LINES = 2;
const SHORTEST_TITLE = 20;
const SHORT_HASH = 7;
const COMMON_LINE = /^(\/\/|\/?\*|#|import |from |use |(const|let|var) .*require\()/;
const DATA_FILE = /\.(json|toml|xml|ya?ml|cfg|ini|lock|sum)$/;

/**
 * Searches the files that an agent is given from after the base for a task's fix: its new lines, its hidden tests'
 * lines, its commit and its title. Returns a file that has it. A description in other words is not found.
 */
export async function findFixInSetup(
  { overlay }: Setup,
  task: Pick<Task, "base" | "commit" | "title" | "fixFiles" | "testFiles">,
  repository: Repository,
): Promise<string | undefined> {
  const texts = Object.entries(overlay).flatMap(([path, file]) =>
    file && !file.blob ? [{ path, text: squeezed(file.content.toString()) }] : [],
  );
  if (texts.length === 0) return undefined;
  const [fix, tests] = await Promise.all([
    addedLines(task, task.fixFiles, repository),
    addedLines(task, task.testFiles, repository),
  ]);
  const marks = [
    task.commit.slice(0, SHORT_HASH),
    ...(task.title.length >= SHORTEST_TITLE ? [task.title] : []),
  ];
  for (const { path, text } of texts) {
    const held = (lines: string[]): Promise<string[]> =>
      newSince(
        task.base,
        lines.filter((line) => text.includes(squeezed(line))),
        repository,
      );
    const ofFix = await held(fix);
    const holdsFix = ofFix.some(isLong) || (ofFix.length > 0 && ofFix.length >= MOST_OF_FIX * fix.length);
    if (
      holdsFix ||
      (await held(tests.filter(isLong))).length >= FEWEST_TEST_LINES ||
      (await held(marks)).length > 0
    )
      return path;
  }
  return undefined;
}

/** Prose quotes code with other spacing, and without its last semicolon. */
function squeezed(text: string): string {
  return text.replace(/[\s;]+/g, "");
}

function isLong(line: string): boolean {
  return squeezed(line).length >= LONG_LINE;
}

async function addedLines(
  { base, commit }: Pick<Task, "base" | "commit">,
  paths: string[],
  repository: Repository,
): Promise<string[]> {
  const patch = await repository.diff(
    base,
    commit,
    paths.filter((path) => !DATA_FILE.test(path)),
  );
  const lines = parsePatch(patch.toString())
    .flatMap(({ hunks }) => hunks.flatMap((hunk) => hunk.lines))
    .flatMap((line) => (line.startsWith("+") ? [line.slice(1).trim()] : []));
  return [...new Set(lines)].filter(
    (line) => squeezed(line).length >= SHORTEST_LINE && !COMMON_LINE.test(line),
  );
}

/** Those that the base holds nowhere, since the agent can read the others anyway. */
async function newSince(base: string, lines: string[], repository: Repository): Promise<string[]> {
  if (lines.length === 0) return [];
  const known = await repository
    .git(["grep", "-hIF", "-f", "-", base], `${lines.join("\n")}\n`)
    .catch((error: unknown) => {
      // Git fails where nothing matches.
      if (error instanceof GitError) return "";
      throw error;
    });
  return lines.filter((line) => !known.includes(line));
}
