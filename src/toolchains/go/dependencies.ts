import { digest } from "../../domain/digest.js";
import { INSIDE, toolchainHome } from "../../domain/inside.js";
import type { DependencySet, Step } from "../../domain/recipe.js";
import type { Snapshot } from "../../git/snapshot.js";
import { BASE_MANIFESTS, blobsOf, forBase, pathsWithin } from "../folders.js";
import type { Change } from "../toolchain.js";

/** Folders that the go command passes over. */
export const NOT_A_PACKAGE = /(^|\/)(vendor|testdata|[._][^/]*)\//;

const HOME = toolchainHome("go");
/** Compiling these takes longer than most test suites, so every environment starts with them built. */
const COMMON_PACKAGES = "testing testing/internal/testdeps encoding/json text/template os/exec log";
/** This one takes as long again, so a small project that does not use it is spared the wait. */
const HTTP_PACKAGE = "net/http/httptest";
const MOST_FILES_READ = 200;
const DIRECT_MODULES = "$(go list -m -f '{{if not (or .Main .Indirect .Replace)}}{{.Path}}{{end}}' all)";

export async function dependenciesOf(modules: string[], { before, after }: Change): Promise<DependencySet> {
  const files = blobsOf(manifestsIn(after), after);
  const changed = digest(blobsOf(manifestsIn(before), before)) !== digest(files);
  const baseFiles = changed ? blobsOf(manifestsIn(before), before, BASE_MANIFESTS) : {};
  const packages = (await mayUseHttp(after)) ? `${COMMON_PACKAGES} ${HTTP_PACKAGE}` : COMMON_PACKAGES;
  const install = [precompiled(packages, modules[0] ?? ".")];
  for (const cwd of modules) {
    install.push({ command: "go mod download", cwd });
    install.push({
      command: `for module in ${DIRECT_MODULES}; do go build "$module" 2>/dev/null; done; true`,
      cwd,
    });
    if (changed) install.push(forBase("go mod download", cwd));
  }
  return {
    toolchain: "go",
    key: digest([modules, files, baseFiles, packages]),
    tools: ["go"],
    files: { ...files, ...baseFiles },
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

/** The standard library is compiled once for each version of Go, and copied into every environment's cache. */
function precompiled(packages: string, cwd: string): Step {
  const shared = `"${INSIDE.downloads}/$(go env GOVERSION)"`;
  return { command: `GOCACHE=${shared} go build ${packages} && cp -R ${shared}/. "$GOCACHE" || true`, cwd };
}

async function mayUseHttp(tree: Snapshot): Promise<boolean> {
  const paths = pathsWithin(".", tree).filter((path) => /\.go$|(^|\/)go\.mod$/.test(path));
  if (paths.length > MOST_FILES_READ) return true;
  const texts = await Promise.all(paths.map((path) => tree.read(path)));
  // What a dependency imports cannot be seen from here.
  return texts.some((text = "") => /"net\/http|^require\b/m.test(text));
}
