import { posix } from "node:path";
import type { Suite } from "../../domain/recipe.js";
import type { Snapshot } from "../../git/snapshot.js";
import { TEST_SUPPORT } from "../file-kinds.js";
import { foldersAbove, foldersWith, pathsWithin } from "../folders.js";
import { showingFailures } from "../reports/failure-output.js";
import { layMatches } from "../sections.js";
import { quoted } from "../shell.js";
import type { Change, Detection, FileRole, Toolchain } from "../toolchain.js";
import { dependenciesOf, NOT_A_PACKAGE } from "./dependencies.js";
import { goTest } from "./go-test.js";

export const go: Toolchain = { name: "go", runners: [goTest], roleOf, detect, layTests };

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
  const changed = new Set(
    change.testPaths
      .filter((path) => roleOf(path) === "test" && tree.files.has(path))
      .flatMap((path) => foldersAbove(path).find((folder) => packages.has(folder)) ?? []),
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
        tree,
      ),
    );
  return {
    dependencies: await dependenciesOf(modules, change),
    build: [],
    changedSuites: suites([...changed]),
    otherSuites: suites([...packages].filter((folder) => !changed.has(folder))),
    testPaths: [],
  };
}

function suiteOf(module: string, folders: string[], tree: Snapshot): Suite[] {
  if (folders.length === 0) return [];
  // Both modes pass over vendor/, which a patch can edit. `mod`, which no workspace allows, also takes from the cache
  // a module that the hidden tests alone import, and that no patch could have known to require.
  const mode = foldersWith(["go.work"], posix.join(module, "file"), tree).length > 0 ? "readonly" : "mod";
  const packages = folders.map((folder) => `./${posix.relative(module, folder)}`);
  const run = `go test -json -count=1 -vet=off -mod=${mode} ${quoted(...packages)} > "$MERGERATE_REPORTS/go.json"`;
  return [{ runner: goTest.name, command: showingFailures(run), cwd: module }];
}
