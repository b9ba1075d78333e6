import { posix } from "node:path";
import type { Suite } from "../../domain/recipe.js";
import type { SuiteRun } from "../../grading/run-suite.js";
import type { TestTree } from "../../grading/run-tests.js";
import { checkOf } from "../../toolchains/checks.js";
import { isAside } from "../../toolchains/file-kinds.js";
import { languageOf } from "../../toolchains/registry.js";
import { quoted } from "../../toolchains/shell.js";

const MOST_FILES = 5;

/**
 * A script or a wrapper may run a linter under any name. These are the steps that pass with the human's fix, and fail
 * once blank lines are added to the ends of its files.
 */
export async function hiddenLinters(
  steps: SuiteRun[],
  fixFiles: string[],
  tree: TestTree,
): Promise<SuiteRun[]> {
  const sources: string[] = [];
  for (const path of fixFiles.filter((one) => languageOf(one) && !isAside(one)))
    if (sources.length < MOST_FILES && (await tree.site.staging.textOf(path))) sources.push(path);
  if (sources.length === 0) return [];
  const linters: SuiteRun[] = [];
  for (const step of steps.filter(({ exit }) => exit.code === 0)) {
    const { cases } = await tree.run(withUntidy(sources, step.suite));
    if (cases.some(({ status }) => status === "failed")) linters.push(step);
  }
  return linters;
}

/** No linter writes the TypeScript compiler's errors, so a step that hides one is still held to those. */
export function typeChecksIn(linters: SuiteRun[], fixFiles: string[]): Suite[] {
  if (!fixFiles.some(isTypeScript)) return [];
  return linters.map(({ suite: { command, cwd }, cases }) =>
    checkOf(
      { command: `! (\n${command}\n) 2>&1 | grep -E 'error.{0,12} TS[0-9]{4}'`, cwd },
      `no type error from ${cases[0]?.id.replace(/^.*? > /, "")}`,
    ),
  );
}

export function isTypeScript(path: string): boolean {
  return /\.([cm]?ts|tsx|vue|svelte)$/.test(path);
}

/** The shell edits the files and puts them back, since the host follows no path in a tree where code has run. */
function withUntidy(paths: string[], suite: Suite): Suite {
  const files = paths.map((path) => quoted(`./${posix.relative(suite.cwd, path)}`));
  const lines = [
    "tidy=$(mktemp -d) || exit",
    ...files.map((file, at) => `cat ${file} > "$tidy/${at}" && printf '\\n\\n  \\n\\n' >> ${file}`),
    `(\n${suite.command}\n)`,
    ...files.map((file, at) => `cat "$tidy/${at}" > ${file}`),
  ];
  return { ...suite, command: lines.join("\n") };
}
