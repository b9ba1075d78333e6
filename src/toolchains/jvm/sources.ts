import { posix } from "node:path";
import type { DependencySet } from "../../domain/recipe.js";
import type { Snapshot } from "../../git/snapshot.js";
import { isNamedIn, withUsers } from "../test-users.js";

export const TEST_SOURCE = /(^|\/)src\/(test|testFixtures)\//;
export const CODE = /\.(java|kt|scala|groovy)$/;
/** A file whose outermost type cannot be run by itself. */
const INHERITED = /^(public\s+)?(abstract\s+(public\s+)?class|interface)\s/m;

/**
 * The simple names of the test classes that are among `paths` or use one of them, by the naming that build tools look
 * for. None where one is abstract, since its tests run under the names of other classes.
 */
export async function testClasses(paths: string[], tree: Snapshot): Promise<string[]> {
  const names: string[] = [];
  const sources = [...tree.files.keys()].filter((path) => TEST_SOURCE.test(path) && CODE.test(path));
  for (const path of (await withUsers(paths, sources, tree, isUsedBy)).filter((test) => CODE.test(test))) {
    const name = posix.basename(path).replace(CODE, "");
    const source = (await tree.read(path)) ?? "";
    if (INHERITED.test(source) && /@\w*Test\b|\bvoid test/.test(source)) return [];
    if (/^Test|(Tests?|TestCase|Spec)$/.test(name)) names.push(name);
  }
  return names;
}

function isUsedBy(path: string, text: string): boolean {
  return CODE.test(path) ? isNamedIn(path, text) : text.includes(posix.basename(path));
}

/**
 * A build tool fetches its compiler and test runner only once there is something to compile and to run. The classes
 * have a package, because OSGi's bundle plugins refuse any without one.
 */
export function placeholderSources(modules: string[]): DependencySet["files"] {
  const files: DependencySet["files"] = {};
  for (const module of modules) {
    for (const [kind, name] of Object.entries({ main: "Placeholder", test: "PlaceholderTest" })) {
      const path = posix.join(module, `src/${kind}/java/placeholder/${name}.java`);
      files[path] = { text: `package placeholder;\n\npublic class ${name} {}\n` };
    }
  }
  return files;
}

/** Build tools write reports inside the tree, where a patch could have put some beforehand. */
export function withReportsFrom(folder: string, command: string): string {
  const reports = `find . -path '*/${folder}/*' -name 'TEST-*.xml'`;
  const collect = `${reports} -exec sh -c 'for file; do cp "$file" "$(mktemp -d "$MERGERATE_REPORTS/XXXXXX")"; done' sh {} +`;
  return `${reports} -delete; ${command}; status=$?; ${collect}; exit $status`;
}
