import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { git } from "../../git/git.js";
import { BUGS, type Bug } from "./bugs.js";

export const SOURCE_FILE = "src/index.js";
const TEST_FILE = "test/index.test.js";
const FIRST_COMMIT_AT = Date.UTC(2025, 0, 6, 9);
const DAY_MS = 86_400_000;

const MANIFEST = { name: "odds-and-ends", private: true, type: "module", scripts: { test: "node --test" } };
const README = "# odds-and-ends\n\nA small library that `mergerate demo` generated, history included.\n";

/** Writes a small library into an empty folder, with a history in which each bug is fixed and gets a test. */
export async function writeDemoRepository(folder: string): Promise<void> {
  let commits = 0;
  async function commit(message: string, files: Record<string, string>): Promise<void> {
    for (const [path, text] of Object.entries(files)) {
      await mkdir(dirname(join(folder, path)), { recursive: true });
      await writeFile(join(folder, path), text);
    }
    const env = gitVariables(folder, new Date(FIRST_COMMIT_AT + commits++ * DAY_MS));
    await git(["add", "--all"], { cwd: folder, env });
    await git(["commit", "--quiet", "--file=-"], { cwd: folder, env, input: message });
  }

  await git(["init", "--quiet", "--initial-branch=main"], { cwd: folder, env: gitVariables(folder) });
  await commit("Start the library", {
    "package.json": `${JSON.stringify(MANIFEST, null, 2)}\n`,
    "README.md": README,
    ...libraryAfter(0),
  });
  for (const [at, bug] of BUGS.entries()) await commit(reportOf(bug), libraryAfter(at + 1));
}

/** The user's own git configuration, with its hooks and signing, stays out, so the hashes are the same everywhere. */
function gitVariables(folder: string, date = new Date()): Record<string, string> {
  const name = "mergerate demo";
  const email = "demo@example.invalid";
  return {
    HOME: folder,
    XDG_CONFIG_HOME: folder,
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_AUTHOR_NAME: name,
    GIT_AUTHOR_EMAIL: email,
    GIT_AUTHOR_DATE: date.toISOString(),
    GIT_COMMITTER_NAME: name,
    GIT_COMMITTER_EMAIL: email,
    GIT_COMMITTER_DATE: date.toISOString(),
  };
}

function reportOf({ name, title, desired, fails }: Bug): string {
  return `${title}\n\nTo reproduce, call \`${name}(${fails[0]})\`.\n\n${desired}\n`;
}

function libraryAfter(fixes: number): Record<string, string> {
  const functions = BUGS.map(
    (bug, at) =>
      `export function ${bug.name}(${bug.parameters}) {\n  return ${at < fixes ? bug.fixed : bug.buggy};\n}\n`,
  );
  const tests = BUGS.flatMap((bug, at) => [
    testOf(`${bug.name} handles plain input`, bug.name, bug.works),
    ...(at < fixes ? [testOf(`${bug.name}: ${bug.desired}`, bug.name, bug.fails)] : []),
  ]);
  const imports = [
    'import assert from "node:assert/strict";',
    'import { test } from "node:test";',
    `import * as library from "../${SOURCE_FILE}";\n`,
  ];
  return { [SOURCE_FILE]: functions.join("\n"), [TEST_FILE]: [...imports, ...tests].join("\n") };
}

function testOf(title: string, name: string, [input, expected]: [string, string]): string {
  return `test(${JSON.stringify(title)}, () => {\n  assert.deepEqual(library.${name}(${input}), ${expected});\n});\n`;
}
