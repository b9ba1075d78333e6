import { posix } from "node:path";
import { digest } from "../../domain/digest.js";
import { INSIDE, toolchainHome } from "../../domain/inside.js";
import type { DependencySet, Step } from "../../domain/recipe.js";
import { blobsOf, pathsWithin } from "../folders.js";
import { quoted } from "../shell.js";
import { listAt, stringsAt, tableAt, valueAt } from "../toml.js";
import type { Detection } from "../toolchain.js";
import { COMPILE_PACKAGES } from "./bytecode.js";
import { MEND_OLD_PYTEST } from "./old-pytest.js";
import { importRoots, normalName, type Project, pyprojectIn } from "./project.js";
import { requirementsOf } from "./requirements.js";
import { forTests } from "./test-groups.js";

const HOME = toolchainHome("python");
const VENV = `${HOME}/venv`;
const ANY = ">=3";
const POETRY = ["uv", "tool", "run", "poetry@2"];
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

/** A project whose tests are run, with the packages that run them. */
export interface Tested {
  project: Project;
  runnerPackages: string[];
}

/**
 * A virtualenv for each project, made by uv. No project is installed in one: they are imported from the workspace.
 * The first project's is on PATH, and each other's is the `.venv` of its folder.
 */
export async function dependenciesOf(
  first: Project,
  tested: Tested[],
  date: string,
): Promise<Pick<Detection, "dependencies" | "tooling" | "finishing" | "build">> {
  const packages = [...new Set(tested.flatMap(({ project }) => project.packages))];
  const whole = { ...first, packages };
  const builders = await buildRequirements(whole);
  const parts = await Promise.all(
    tested.map(async ({ project, runnerPackages }) => {
      const tools = [...runnerPackages, ...(project === first ? builders : [])];
      const finishing = [
        `uv pip install --no-config ${quoted(...tools)}`,
        ...(runnerPackages.includes("pytest") ? [MEND_OLD_PYTEST] : []),
        COMPILE_PACKAGES,
      ];
      const own = (step: Step): Step => cached(inVirtualenv(step, project, first));
      const request = pythonRequest(project);
      const install = await installOf(
        project,
        tested.map((one) => one.project),
        date,
      );
      return {
        ...install,
        request,
        source: posix.join(project.folder, "pyproject.toml"),
        create: own(
          atRoot(
            `uv venv --allow-existing --no-project --no-config --python ${quoted(request)} "$VIRTUAL_ENV"`,
          ),
        ),
        step: own(install.step),
        finishing: finishing.map(atRoot).map(own),
        identity: [install.identity, request, finishing, virtualenvOf(project, first)],
      };
    }),
  );
  const tooling = [cached(atRoot(provideUv())), ...parts.map(({ create }) => create)];
  const finishing = parts.flatMap((part) => part.finishing);
  const roots = [...packages.flatMap((folder) => importRoots(folder, first.tree)), PROJECT_SITE];
  const dependencies: DependencySet = {
    toolchain: "python",
    key: digest([parts.map(({ identity }) => identity), UV_VERSION]),
    tools: ["python3"],
    optionalTools: ["uv"],
    versions: parts
      .filter(({ request }) => request !== ANY)
      .map(({ request, source }) => ({ version: request, source })),
    files: Object.assign({}, ...parts.map(({ files }) => files)),
    install: [...tooling, ...parts.map(({ step }) => step), ...finishing],
    inventory: atRoot(
      tested.map(({ project }) => inVirtualenv(atRoot("uv pip freeze"), project, first).command).join("; "),
    ),
    folders: tested.flatMap(({ project }) => virtualenvOf(project, first) ?? []),
    env: { VIRTUAL_ENV: VENV, UV_PROJECT_ENVIRONMENT: VENV, UV_PYTHON_INSTALL_DIR: `${HOME}/python` },
    path: [`${HOME}/uv/bin`, `${VENV}/bin`, `${INSIDE.workspace}/${PROJECT_SITE}/bin`],
    offlineEnv: {
      PYTHONPATH: roots.map((root) => posix.join(INSIDE.workspace, root)).join(":"),
      UV_OFFLINE: "1",
      UV_NO_SYNC: "1",
    },
  };
  // A configured install usually calls pip, which uv leaves out of a virtualenv.
  const pip = cached(atRoot("uv pip install --no-config pip"));
  return { dependencies, tooling: [...tooling, pip], finishing, build: await buildOf(whole) };
}

/** The step, with the virtualenv of `project` in place of that of `first`. */
export function inVirtualenv<Kind extends Step>(step: Kind, project: Project, first: Project): Kind {
  const folder = virtualenvOf(project, first);
  if (folder === undefined) return step;
  const variables = `VIRTUAL_ENV=${quoted(posix.join(INSIDE.workspace, folder))}; export UV_PROJECT_ENVIRONMENT="$VIRTUAL_ENV" PATH="$VIRTUAL_ENV/bin:$PATH"`;
  return { ...step, command: `${variables}; ${step.command}` };
}

/** Undefined for the first project's, which the members of its workspace share. */
function virtualenvOf({ folder, lock }: Project, first: Project): string | undefined {
  const isShared = lock ? lock.folder === first.lock?.folder : folder === first.folder;
  return isShared ? undefined : posix.join(lock?.folder ?? folder, ".venv");
}

function atRoot(command: string): Step {
  return { command, cwd: "." };
}

/** Installs uv, with the machine's uv or pip. */
function provideUv(): string {
  const wanted = `--quiet --target "${HOME}/uv" uv==${UV_VERSION}`;
  const [own, kept] = [`"${HOME}/uv/bin"`, `"${INSIDE.downloads}/uv-${UV_VERSION}"`];
  const fetch = `uv pip install --python python3 ${wanted} 2>/dev/null || python3 -m pip install --disable-pip-version-check --cache-dir "${INSIDE.downloads}/pip" ${wanted}`;
  const keep = `part=$(mktemp ${kept}.XXXXXX) && cp ${own}/uv "$part" && chmod 755 "$part" && mv "$part" ${kept}`;
  // pip takes longer over uv than uv takes over most projects, so later installs copy it.
  return `if ${kept} --version 2>/dev/null; then mkdir -p ${own} && cp ${kept} ${own}/uv; else { ${fetch}; } && { ${keep} || true; }; fi`;
}

function cached({ command, cwd }: Step): Step {
  return { command: `export UV_CACHE_DIR="${INSIDE.downloads}/uv" UV_LINK_MODE=copy; ${command}`, cwd };
}

/** Gives the project the metadata, scripts and extensions of an installed package, without a copy of its code. */
async function buildOf(project: Project): Promise<Step[]> {
  const folders = await buildable(project);
  if (folders.length === 0) return [];
  const version = VERSION_OVERRIDES.map((name) => `${name}=9999`).join(" ");
  const editable = folders.map((folder) => `-e ${quoted(`./${folder}`)}`).join(" ");
  const fresh = `rm -rf ${PROJECT_SITE} && mkdir ${PROJECT_SITE} && echo '*' > ${PROJECT_SITE}/.gitignore`;
  const build = `${version} uv pip install --no-config --no-deps --no-build-isolation --target ${PROJECT_SITE} ${editable}`;
  // Most tests import the sources and need none of this, so a package that cannot be built loses no task.
  return [{ command: `${fresh} && ${build} || true`, cwd: "." }];
}

async function installOf(project: Project, all: Project[], date: string): Promise<Install> {
  const { lock, tree, pyproject } = project;
  const poetry = tableAt(pyproject, "tool", "poetry");
  if (!lock && poetry.dependencies === undefined)
    return unlocked(await requirementsAmong(project, all), project.folder, date);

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
          ...["uv", "sync", "--frozen", "--inexact", "--all-packages", "--no-install-local"],
          ...(groups.length > 0 ? ["--no-default-groups", ...flags("--group", groups)] : []),
          ...flags("--extra", extras),
        ]
      : [
          ...[...POETRY, "install", "--no-root", "--no-directory", "--no-interaction"],
          ...flags("--with", named("tool", "poetry", "group")),
          ...flags("--extras", [...extras, ...named("tool", "poetry", "extras")]),
        ];
  // The project's own entry changes with each release and installs nothing, but its requirements do matter.
  const locked = listAt(lock?.contents, "package").map((entry) => ({
    ...tableAt(entry),
    version: valueAt(entry, "source", "editable") === undefined ? valueAt(entry, "version") : undefined,
  }));
  const command = lock?.manager === "poetry" ? despiteStaleLock(quoted(...words)) : quoted(...words);
  return { files, step: { command, cwd }, identity: [words, lock ? locked : poetry] };
}

/** Poetry once only warned of a lock that lagged behind pyproject.toml. Locking anew keeps the versions that still fit. */
function despiteStaleLock(install: string): string {
  const isStale = `${install} --dry-run 2>&1 | grep -q 'changed significantly'`;
  return `${install} || { ${isStale} && ${quoted(...POETRY, "lock", "--no-interaction")} && ${install}; }`;
}

/** Another project of the repository is imported from the workspace, so only its own requirements are installed. */
async function requirementsAmong(project: Project, all: Project[]): Promise<string[]> {
  const others = all.filter((other) => other !== project);
  const lines = (await requirementsOf(project)).map((line) => {
    const sibling = others.find(
      ({ pyproject }) => normalName(`${valueAt(pyproject, "project", "name")}`) === normalName(line),
    );
    return sibling ? requirementsAmong(sibling, others) : [line];
  });
  return [...new Set((await Promise.all(lines)).flat())];
}

/** Commits of one month with the same requirements share an install, resolved as of that month's end. */
function unlocked(requirements: string[], folder: string, date: string): Install {
  const day = new Date(date);
  const until = new Date(Date.UTC(day.getUTCFullYear(), day.getUTCMonth() + 1)).toISOString();
  const list = posix.join(folder, "requirements.txt");
  return {
    files: { [list]: { text: `${requirements.join("\n")}\n` } },
    step: {
      command: `uv pip install --exclude-newer ${until} -r ${quoted(`./${list}`)}`,
      cwd: ".",
    },
    identity: requirements.length > 0 ? [requirements, until] : [],
  };
}

/** uv takes the first interpreter on PATH that meets this. */
function pythonRequest({ pyproject }: Project): string {
  const declared =
    valueAt(pyproject, "project", "requires-python") ??
    valueAt(pyproject, "tool", "poetry", "dependencies", "python");
  const request = String(declared)
    .replace(/\s/g, "")
    .replace(/^(\^|~(?!=))/, ">=");
  return /^[<>=!~]/.test(request) ? request : ANY;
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
