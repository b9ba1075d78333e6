import { posix } from "node:path";
import { digest } from "../../domain/digest.js";
import { INSIDE, toolchainHome } from "../../domain/inside.js";
import type { DependencySet, Step } from "../../domain/recipe.js";
import { blobsOf, pathsWithin } from "../folders.js";
import { quoted } from "../shell.js";
import { listAt, stringsAt, tableAt, valueAt } from "../toml.js";
import { MEND_OLD_PYTEST } from "./old-pytest.js";
import { pythonInPipfile } from "./pipfile.js";
import { importRoots, type Project, pyprojectIn } from "./project.js";
import { requirementsOf } from "./requirements.js";
import { forTests } from "./test-groups.js";

const HOME = toolchainHome("python");
const VENV = `${HOME}/venv`;
const UV_VERSION = "0.14.0";

/** The project's own metadata and scripts are built per task, into this folder of the tree. */
const PROJECT_SITE = ".venv-project";

/** Tools that read a version from git tags would find none in a tree for grading. */
const VERSION_OVERRIDES = [
  "SETUPTOOLS_SCM_PRETEND_VERSION",
  "PDM_BUILD_SCM_VERSION",
  "POETRY_DYNAMIC_VERSIONING_BYPASS",
  "UV_DYNAMIC_VERSIONING_BYPASS",
  "PBR_VERSION",
];

interface Install {
  files: DependencySet["files"];
  step: Step;
  /** What decides the installed packages. */
  identity: unknown;
}

/** One virtualenv, made by uv. The project is never installed in it: it is imported from the workspace. */
export async function dependenciesOf(
  project: Project,
  date: string,
  runnerPackages: string[],
): Promise<DependencySet> {
  const { tree, packages } = project;
  const install = await installOf(project, date);
  const versions = await pythonVersions(project);
  const tools = [...runnerPackages, ...(await buildRequirements(project))];
  const extra = { command: `uv pip install --no-config --compile-bytecode ${quoted(...tools)}`, cwd: "." };
  const mends = runnerPackages.includes("pytest") ? [{ command: MEND_OLD_PYTEST, cwd: "." }] : [];
  const roots = [...packages.flatMap((folder) => importRoots(folder, tree)), PROJECT_SITE];
  return {
    toolchain: "python",
    key: digest([install.identity, versions, tools, mends, UV_VERSION]),
    tools: ["python3"],
    optionalTools: ["uv", ...versions.programs],
    files: install.files,
    install: [...(await toolingOf(project)), ...[install.step, extra, ...mends].map(cached)],
    inventory: { command: "uv pip freeze", cwd: "." },
    folders: [],
    env: { VIRTUAL_ENV: VENV, UV_PROJECT_ENVIRONMENT: VENV, UV_PYTHON_INSTALL_DIR: `${HOME}/python` },
    path: [`${HOME}/uv/bin`, `${VENV}/bin`, `${INSIDE.workspace}/${PROJECT_SITE}/bin`],
    offlineEnv: {
      PYTHONPATH: roots.map((root) => posix.join(INSIDE.workspace, root)).join(":"),
      UV_OFFLINE: "1",
      UV_NO_SYNC: "1",
    },
  };
}

/** Installs uv, with the machine's uv or pip, and makes the empty virtualenv. */
export async function toolingOf(project: Project): Promise<Step[]> {
  const { request } = await pythonVersions(project);
  const wanted = `--quiet --target "${HOME}/uv" uv==${UV_VERSION}`;
  const [own, kept] = [`"${HOME}/uv/bin"`, `"${INSIDE.downloads}/uv-${UV_VERSION}"`];
  const fetch = `uv pip install --python python3 ${wanted} 2>/dev/null || python3 -m pip install --disable-pip-version-check --cache-dir "${INSIDE.downloads}/pip" ${wanted}`;
  const keep = `part=$(mktemp ${kept}.XXXXXX) && cp ${own}/uv "$part" && chmod 755 "$part" && mv "$part" ${kept}`;
  return [
    // pip takes longer over uv than uv takes over most projects, so later installs copy it.
    `if ${kept} --version 2>/dev/null; then mkdir -p ${own} && cp ${kept} ${own}/uv; else { ${fetch}; } && { ${keep} || true; }; fi`,
    `uv venv --no-project --no-config --python ${quoted(request)} "$VIRTUAL_ENV"`,
  ].map((command) => cached({ command, cwd: "." }));
}

function cached({ command, cwd }: Step): Step {
  return { command: `export UV_CACHE_DIR="${INSIDE.downloads}/uv" UV_LINK_MODE=copy; ${command}`, cwd };
}

/** Gives the project the metadata, scripts and extensions of an installed package, without a copy of its code. */
export async function buildOf(project: Project): Promise<Step[]> {
  const folders = await buildable(project);
  if (folders.length === 0) return [];
  const version = VERSION_OVERRIDES.map((name) => `${name}=9999`).join(" ");
  const editable = folders.map((folder) => `-e ${quoted(`./${folder}`)}`).join(" ");
  const fresh = `rm -rf ${PROJECT_SITE} && mkdir ${PROJECT_SITE} && echo '*' > ${PROJECT_SITE}/.gitignore`;
  const build = `${version} uv pip install --no-config --no-deps --no-build-isolation --target ${PROJECT_SITE} ${editable}`;
  // Most tests import the sources and need none of this, so a package that cannot be built loses no task.
  return [{ command: `${fresh} && ${build} || true`, cwd: "." }];
}

async function installOf(project: Project, date: string): Promise<Install> {
  const { lock, tree, pyproject } = project;
  const poetry = tableAt(pyproject, "tool", "poetry");
  if (!lock && poetry.dependencies === undefined) return unlocked(await requirementsOf(project), date);

  const cwd = lock?.folder ?? project.folder;
  const manifests = pathsWithin(".", tree).filter((path) => /(^|\/)(pyproject\.toml|uv\.toml)$/.test(path));
  const files = blobsOf([...manifests, posix.join(cwd, `${lock?.manager}.lock`)], tree);
  const tables = [pyproject, await pyprojectIn(cwd, tree)];
  const named = (...keys: string[]): string[] =>
    forTests([...new Set(tables.flatMap((table) => Object.keys(tableAt(table, ...keys))))]);
  const extras = named("project", "optional-dependencies");
  const flags = (flag: string, names: string[]): string[] => names.flatMap((name) => [flag, name]);
  const groups = named("dependency-groups");
  const words =
    lock?.manager === "uv"
      ? [
          ...["uv", "sync", "--frozen", "--all-packages", "--no-install-local", "--compile-bytecode"],
          ...(groups.length > 0 ? ["--no-default-groups", ...flags("--group", groups)] : []),
          ...flags("--extra", extras),
        ]
      : [
          ...[
            "uv",
            "tool",
            "run",
            "poetry@2",
            "install",
            "--no-root",
            "--no-directory",
            "--no-interaction",
            "--compile",
          ],
          ...flags("--with", named("tool", "poetry", "group")),
          ...flags("--extras", [...extras, ...named("tool", "poetry", "extras")]),
        ];
  // The project's own entry changes with each release and installs nothing, but its requirements do matter.
  const locked = listAt(lock?.contents, "package").map((entry) => ({
    ...tableAt(entry),
    version: valueAt(entry, "source", "editable") === undefined ? valueAt(entry, "version") : undefined,
  }));
  return { files, step: { command: quoted(...words), cwd }, identity: [words, lock ? locked : poetry] };
}

/** Commits of one month with the same requirements share an install, resolved as of that month's end. */
function unlocked(requirements: string[], date: string): Install {
  const day = new Date(date);
  const until = new Date(Date.UTC(day.getUTCFullYear(), day.getUTCMonth() + 1)).toISOString();
  return {
    files: { "requirements.txt": { text: `${requirements.join("\n")}\n` } },
    step: {
      command: `uv pip install --compile-bytecode --exclude-newer ${until} -r requirements.txt`,
      cwd: ".",
    },
    identity: requirements.length > 0 ? [requirements, until] : [],
  };
}

/** The interpreter to ask uv for, and the programs of this machine that may be it. */
async function pythonVersions({
  tree,
  folder,
  pyproject,
}: Project): Promise<{ request: string; programs: string[] }> {
  const declared =
    valueAt(pyproject, "project", "requires-python") ??
    valueAt(pyproject, "tool", "poetry", "dependencies", "python");
  const asked =
    (await tree.read(posix.join(folder, ".python-version"))) ??
    pythonInPipfile(await tree.read(posix.join(folder, "Pipfile")));
  const pinned = /^3\.\d+/.exec(asked ?? "")?.[0];
  const request =
    typeof declared === "string"
      ? declared.replace(/\s/g, "").replace(/^(\^|~(?!=))/, ">=")
      : `>=${pinned ?? "3"}`;
  const lowest = Number(/3\.(\d+)/.exec(request)?.[1] ?? 0);
  const programs = lowest < 9 ? [] : [lowest, lowest + 1, lowest + 2].map((minor) => `python3.${minor}`);
  return { request: /^[<>=!~]/.test(request) ? request : ">=3", programs };
}

async function buildable({ tree, packages }: Project): Promise<string[]> {
  const found: string[] = [];
  for (const folder of packages) {
    const declares = (await pyprojectIn(folder, tree))["build-system"] !== undefined;
    if (declares || tree.files.has(posix.join(folder, "setup.py"))) found.push(folder);
  }
  return found;
}

async function buildRequirements(project: Project): Promise<string[]> {
  const requirements: string[] = [];
  for (const folder of await buildable(project)) {
    const declared = stringsAt(await pyprojectIn(folder, project.tree), "build-system", "requires");
    requirements.push(...(declared.length > 0 ? declared : ["setuptools"]), "wheel", "editables");
  }
  return [...new Set(requirements)];
}
