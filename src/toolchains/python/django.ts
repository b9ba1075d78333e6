import { posix } from "node:path";
import type { Step } from "../../domain/recipe.js";
import type { Snapshot } from "../../git/snapshot.js";
import { foldersWith } from "../folders.js";
import { quoted } from "../shell.js";
import { flagsIn, nameOf, statedCall } from "../stated-calls.js";
import type { Change } from "../toolchain.js";
import type { Project } from "./project.js";

const DEFAULT_SETTINGS = /DJANGO_SETTINGS_MODULE["'](?:,|\] =)\s*["']([\w.]+)/;
const NAMES_SETTINGS = /(?:--settings|DJANGO_SETTINGS_MODULE)["'\]]*\s*[\s=:,]\s*["']?([\w.]+)/g;
/** Where projects write down how they start Django. */
const STARTS_DJANGO =
  /(^|\/)([aw]sgi\.py|(Make|[Jj]ust)file|Taskfile\.ya?ml|[Gg](ulp|runt)file\.\w+|(nox|fab)file\.py|tasks\.py|tox\.ini|package\.json|run_?tests\.\w+)$/;
const MOST_FILES_READ = 50;

/** The project's own runner, which may patch or configure things, writing a report that Django's cannot. */
const DJANGO_RUNNER = `import os, xmlrunner
from django.conf import settings
from django.test.utils import get_runner
class Runner(get_runner(settings)):
    test_runner = xmlrunner.XMLTestRunner
    def get_test_runner_kwargs(self):
        return {"output": os.environ["MERGERATE_REPORTS"]}`;

/** Where CI runs `manage.py test`: a function from test files, by their paths in the tree, to the step that runs them. */
export function statedDjango(
  change: Change,
  folder: string,
): ((files: string[], areHidden: boolean) => Step) | undefined {
  const call = statedCall(change, /^(manage\.py|django(-admin)?) test\b/, folder);
  if (!call) return undefined;
  const [program = "", ...rest] = call.words;
  const isScript = program.endsWith(".py");
  const site = isScript ? posix.join(call.cwd, posix.dirname(program)) : call.cwd;
  const flags = flagsIn(rest, () => true);
  return (files, areHidden) => {
    const wanted = areHidden
      ? /^--(settings|configuration|pythonpath)$/
      : /^--(settings|configuration|pythonpath|exclude-tag)$/;
    const labels = files
      .map((path) => posix.relative(site, path))
      .filter((path) => !path.startsWith("../"))
      .map((path) => path.replace(/\.py$/, "").replaceAll("/", "."));
    const start = isScript ? quoted("python", program) : "python -m django";
    const words = [...flags.filter((flag) => wanted.test(nameOf(flag))).flat(), ...labels];
    const lines = [
      `runner=$(mktemp -d); echo ${quoted(DJANGO_RUNNER)} > "$runner/mergerate_runner.py"`,
      `PYTHONPATH="$PYTHONPATH:$runner" ${start} test --noinput --testrunner mergerate_runner.Runner ${quoted(...words)}`,
    ];
    return { command: lines.join("\n"), cwd: call.cwd };
  };
}

/** Django's tests need its settings and a test database, which unittest lacks. This is for a project whose CI is silent. */
export async function pytestForDjango(
  pytest: string,
  { tree, folder }: Project,
  test: string,
): Promise<string | undefined> {
  const [site] = foldersWith(["manage.py"], test, tree);
  const settings = site === undefined ? undefined : await settingsOf(site, tree);
  if (site === undefined || settings === undefined) return undefined;
  const path = quoted(posix.relative(folder, site) || ".");
  const variables = `DJANGO_SETTINGS_MODULE="\${DJANGO_SETTINGS_MODULE:-${settings}}" PYTHONPATH="$PYTHONPATH:$PWD/"${path}`;
  return `${variables} ${pytest} -o 'python_files=test*.py'`;
}

/** The settings for tests, if the project's scripts name some. Otherwise those of manage.py, or any that they name. */
async function settingsOf(site: string, tree: Snapshot): Promise<string | undefined> {
  const namedIn = async (path: string): Promise<string[]> =>
    [...((await tree.read(path)) ?? "").matchAll(NAMES_SETTINGS)].map(([, name = ""]) => name);
  const scripts = [...tree.files.keys()]
    .filter((path) => STARTS_DJANGO.test(path))
    .sort((a, b) => a.split("/").length - b.split("/").length)
    .slice(0, MOST_FILES_READ);
  const manage = posix.join(site, "manage.py");
  const exists = (name: string): boolean =>
    [".py", "/__init__.py"].some((ending) =>
      tree.files.has(posix.join(site, name.replaceAll(".", "/") + ending)),
    );
  const named = (await Promise.all(scripts.map(namedIn))).flat().filter(exists);
  const usual = DEFAULT_SETTINGS.exec((await tree.read(manage)) ?? "")?.[1];
  return named.find((name) => /(^|[._])test/.test(name)) ?? usual ?? named[0];
}
