import { posix } from "node:path";
import type { ChangedFile, Comparison, Rule } from "./change.js";

const LEFTOVER =
  /(\.(orig|rej|bak|backup|swp|pyc|tsbuildinfo)|~|(^|\/)(\.DS_Store|nohup\.out|\.coverage))$|(^|\/)(__pycache__|\.(pytest|mypy|ruff)_cache|\.nyc_output|[^/]+\.egg-info)\//;
/** A test's data may be called any of these. */
const OUTPUT =
  /\.(log|tmp|out|old|class|o|exe|patch|diff)$|[._-](old|copy|backup|orig)\.\w+$|^(dist|build|target|coverage|htmlcov|\.?venv|te?mp|scratch)\/|(^|\/)node_modules\//;
const NOTES =
  /^([\w-]*[_-])?(summary|notes?|plan|todo|fix(es)?|solution|analysis|implementation|explanation|output|results?)([_-][\w-]*)?\.(md|txt)$/i;
const SCRIPT = /\.(sh|bash|py|[cm]?[jt]s|rb)$/;
const SCRATCH_NAME = /^(test_)?(debug|repro(duce|duction)?|scratch|te?mp|try|verify)([._\d-]|$)/i;
const SCRIPT_FOLDER = /^(\.|scripts?|tools?|bin)$/;
const FOUND_BY_TOOLS = /^\.|\.(config|conf|setup|d)\.|^(conftest|setup|noxfile|manage|__\w+__)\.py$/;

/** Scratch scripts, backups, notes and build output. */
export const strayFiles: Rule = (comparison) => {
  const { files, fix, task } = comparison;
  const folderOf = ({ path }: ChangedFile): string => posix.dirname(path);
  const humans = new Set(fix.map(({ path }) => path));
  const usual = new Set(fix.map(folderOf).filter((folder) => folder !== "."));
  return files
    .filter(
      ({ path, status }) =>
        status === "added" && !humans.has(path) && !task.request.includes(posix.basename(path)),
    )
    .filter((file) => {
      const { path, isTest } = file;
      if (LEFTOVER.test(path) || NOTES.test(path)) return true;
      if (usual.has(folderOf(file))) return false;
      return (!isTest && OUTPUT.test(path)) || isScratch(file, comparison);
    })
    .map(({ path }) => `adds ${path}`);
};

/** A script that nothing else in the patch uses, in a place or under a name that such scripts have. */
function isScratch(file: ChangedFile, { files, task }: Comparison): boolean {
  const { dir, base, name } = posix.parse(file.path);
  if (!SCRIPT.test(base) || FOUND_BY_TOOLS.test(base)) return false;
  if (file.isTest)
    return dir === "" && task.testFiles.length > 0 && task.testFiles.every((path) => path.includes("/"));
  if (!SCRIPT_FOLDER.test(dir || ".") && !SCRATCH_NAME.test(base)) return false;
  return !files.some((other) => other !== file && other.added.some((line) => line.includes(name)));
}
