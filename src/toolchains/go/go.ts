import { posix } from "node:path";
import type { Suite } from "../../domain/recipe.js";
import type { Snapshot } from "../../git/snapshot.js";
import { checkOf } from "../checks.js";
import { TEST_SUPPORT } from "../file-kinds.js";
import { foldersAbove, foldersWith, pathsWithin } from "../folders.js";
import { showingFailures } from "../reports/failure-output.js";
import { layMatches } from "../sections.js";
import { quoted } from "../shell.js";
import { withUsers } from "../test-users.js";
import type { Change, Detection, FileRole, Toolchain } from "../toolchain.js";
import { dependenciesOf, NOT_A_PACKAGE } from "./dependencies.js";
import { goFlags } from "./flags.js";
import { goTest } from "./go-test.js";
import { language } from "./language.js";
import { golang } from "./runtime.js";

export const go: Toolchain = {
  name: "go",
  runtime: golang,
  language,
  runners: [goTest],
  installsInTurn: true,
  roleOf,
  detect,
  layTests,
};

const REPLACE_DIRECTIVE = /^[ \t]*replace[ \t]*(\([^)]*\)|.*)\r?\n?/gm;

function roleOf(path: string): FileRole | undefined {
  const name = posix.basename(path);
  if (/(^|\/)vendor\//.test(path)) return /\.go$|^modules\.txt$/.test(name) ? "manifest" : undefined;
  if (name.endsWith("_test.go") || /(^|\/)testdata\//.test(path)) return "test";
  if (name.endsWith(".go") && TEST_SUPPORT.test(path)) return "test";
  if (name === "go.work") return "test-config";
  if (name === "go.mod") return "mixed";
  if (name === "go.sum" || name === "go.work.sum") return "manifest";
  return name.endsWith(".go") ? "source" : undefined;
}

/** A `replace` directive could swap an assertion library for a folder of the patch. */
function layTests(_path: string, patched: string | undefined, fixed: string | undefined): string | undefined {
  return patched === undefined ? undefined : layMatches(REPLACE_DIRECTIVE, patched, fixed);
}

async function detect(change: Change): Promise<Detection | undefined> {
  const tree = change.after;
  const tests = pathsWithin(".", tree).filter(
    (path) => path.endsWith("_test.go") && !NOT_A_PACKAGE.test(path),
  );
  const packages = new Set(tests.map((path) => posix.dirname(path)));
  const own = change.testPaths.filter((path) => roleOf(path) === "test" && tree.files.has(path));
  const support = pathsWithin(".", tree).filter((path) => path.endsWith(".go") && roleOf(path) === "test");
  const isShared = own.some((path) => !path.endsWith("_test.go"));
  const changed = new Set(
    (isShared ? await withUsers(own, support, tree, isUsedBy) : own).flatMap(
      (path) => foldersAbove(path).find((folder) => packages.has(folder)) ?? [],
    ),
  );
  const moduleOf = (folder: string): string | undefined =>
    foldersWith(["go.mod"], posix.join(folder, "file"), tree)[0];
  const modules = [...new Set([...changed].flatMap((folder) => moduleOf(folder) ?? []))];
  if (modules.length === 0) return undefined;

  const suites = (folders: string[]): Suite[] =>
    modules.flatMap((module) =>
      suiteOf(
        module,
        folders.filter((folder) => moduleOf(folder) === module),
        change,
      ),
    );
  return {
    dependencies: await dependenciesOf(modules, change),
    build: [],
    changedSuites: suites([...changed]),
    otherSuites: [
      ...suites([...packages].filter((folder) => !changed.has(folder))),
      // `go test ./...` also compiles the packages that have no tests.
      ...modules.map((cwd) =>
        checkOf(
          {
            command: `go list -export -mod=${modeOf(cwd, tree)} ${quoted(...goFlags(change, cwd).build, "./...")} > /dev/null`,
            cwd,
          },
          "go build ./...",
        ),
      ),
    ],
    testPaths: [],
  };
}

/** Another package imports a helper by its folder, and reads a data file by its name or by a path up to its folder. */
function isUsedBy(path: string, text: string): boolean {
  if (path.endsWith("_test.go")) return false;
  if (path.endsWith(".go") && !NOT_A_PACKAGE.test(path))
    return text.includes(`/${posix.basename(posix.dirname(path))}"`);
  return text.includes(posix.basename(path)) || text.includes(`../${posix.dirname(path)}`);
}

/**
 * Both modes pass over vendor/, which a patch can edit. `mod`, which no workspace allows, also takes from the cache
 * a module that the hidden tests alone import, and that no patch could have known to require.
 */
function modeOf(module: string, tree: Snapshot): string {
  return foldersWith(["go.work"], posix.join(module, "file"), tree).length > 0 ? "readonly" : "mod";
}

function suiteOf(module: string, folders: string[], change: Change): Suite[] {
  if (folders.length === 0) return [];
  const packages = folders.map((folder) => `./${posix.relative(module, folder)}`);
  const flags = goFlags(change, module);
  const run = `go test -json -count=1 -vet=off -mod=${modeOf(module, change.after)} ${quoted(...flags.build, ...flags.run, ...packages)} > "$MERGERATE_REPORTS/go.json"`;
  return [{ runner: goTest.name, command: showingFailures(run), cwd: module }];
}
