import { posix } from "node:path";
import { digest } from "../../domain/digest.js";
import { INSIDE, toolchainHome } from "../../domain/inside.js";
import type { DependencySet, Step } from "../../domain/recipe.js";
import type { Snapshot } from "../../git/snapshot.js";
import { BASE_MANIFESTS, blobsOf, forBase, pathsWithin } from "../folders.js";
import { quoted } from "../shell.js";
import type { Change } from "../toolchain.js";
import { goFlags } from "./flags.js";
import { IMPORTS, moduleNameIn } from "./syntax.js";

/** Folders that the go command passes over. */
export const NOT_A_PACKAGE = /(^|\/)(vendor|testdata|[._][^/]*)\//;

const HOME = toolchainHome("go");
/** Every test binary is built from these. */
const TESTING = ["testing", "testing/internal/testdeps"];
const MOST_FILES_READ = 3000;
const IMPORT_LIST = ".imports";

export async function dependenciesOf(modules: string[], change: Change): Promise<DependencySet> {
  const { before, after } = change;
  const files = blobsOf(manifestsIn(after), after);
  const changed = digest(blobsOf(manifestsIn(before), before)) !== digest(files);
  const baseFiles = changed ? blobsOf(manifestsIn(before), before, BASE_MANIFESTS) : {};
  const flags = (module: string): string[] => goFlags(change, module).build;
  const install: Step[] = [];
  const lists: DependencySet["files"] = {};
  for (const cwd of modules) {
    // The base's imports, so that the cache holds no hint of the fix. They decide no version, so the key omits them.
    lists[posix.join(cwd, IMPORT_LIST)] = { text: (await importsOf(cwd, before)).join("\n") };
    install.push({ command: "go mod download", cwd }, { command: precompiling(flags(cwd)), cwd });
    if (changed) install.push(forBase("go mod download", cwd));
  }
  return {
    toolchain: "go",
    key: digest([modules, files, baseFiles, modules.map(flags)]),
    tools: ["go"],
    files: { ...files, ...baseFiles, ...lists },
    install,
    folders: [],
    env: { GOPATH: `${HOME}/path`, GOCACHE: `${HOME}/cache`, GOFLAGS: "-modcacherw -buildvcs=false" },
    path: [],
    // The module cache serves as the proxy, so `go get` and `go mod tidy` work offline for what is installed.
    offlineEnv: { GOPROXY: `file://${HOME}/path/pkg/mod/cache/download`, GONOSUMDB: "*" },
  };
}

function manifestsIn(tree: Snapshot): string[] {
  return pathsWithin(".", tree).filter(
    (path) => /(^|\/)go\.(mod|sum|work|work\.sum)$/.test(path) && !NOT_A_PACKAGE.test(path),
  );
}

/**
 * Compiles the imported packages, all at once, in a cache that every install shares. Only their own entries are copied
 * from it, since another project may have compiled a later release of this one there. An entry is a file of output,
 * `ID-d`, and a small file, `*-a`, that names it.
 */
function precompiling(flags: string[]): string {
  const list = `go list -e -export -deps ${quoted("-mod=readonly", ...flags)} -f '{{.Export}}' $(cat ${IMPORT_LIST})`;
  return [
    `shared="${INSIDE.downloads}/built-$(go env GOVERSION)"; outputs=$(mktemp); mkdir -p "$GOCACHE"`,
    `GOCACHE="$shared" ${list} | sed -n 's|.*/\\(../.*-d\\)$|\\1|p' > "$outputs"`,
    `cd "$shared" && cut -c 4-67 "$outputs" > "$outputs.ids" && grep -rlFf "$outputs.ids" --include='*-a' . >> "$outputs" &&`,
    'tar -cf - -T "$outputs" | tar -xf - -C "$GOCACHE" || true',
  ].join("\n");
}

/** The packages from outside the repository that a module's files import. */
async function importsOf(module: string, tree: Snapshot): Promise<string[]> {
  const read = (paths: string[]): Promise<string[]> =>
    Promise.all(paths.map(async (path) => (await tree.read(path)) ?? ""));
  const own = (await read(manifestsIn(tree).filter((path) => path.endsWith("go.mod")))).flatMap(
    (text) => moduleNameIn(text) ?? [],
  );
  const sources = pathsWithin(module, tree).filter(
    (path) => path.endsWith(".go") && !NOT_A_PACKAGE.test(path),
  );
  const imports = (await read(sources.slice(0, MOST_FILES_READ)))
    .flatMap((text) => text.match(IMPORTS) ?? [])
    .flatMap((block) => block.match(/(?<=")[a-z\d][\w./~-]*(?=")/g) ?? [])
    .filter((name) => !name.includes("...") && !own.some((path) => `${name}/`.startsWith(`${path}/`)));
  return [...new Set([...TESTING, ...imports])].sort();
}
