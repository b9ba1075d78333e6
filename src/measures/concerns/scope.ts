import { posix } from "node:path";
import { counted } from "../../domain/figures.js";
import { isAside, isCode, isLockfile } from "../../toolchains/file-kinds.js";
import { type ChangedFile, isComment, type Rule } from "./change.js";

const TIMES_LARGER = 3;
const LINES_LARGER = 40;
const MOST_FILES_ELSEWHERE = 2;
const MOST_LINES_CUT = 20;
const AUTOMATION =
  /^\.(github|circleci|husky|githooks|buildkite)\/|^(\.gitlab-ci\.yml|Jenkinsfile|CODEOWNERS|LICEN[CS]E[^/]*)$/;

/** Far more code than the human's fix. Tests, documents and comments are free. */
export const oversized: Rule = ({ files, fix }) => {
  const [ours, theirs] = [codeLines(files), codeLines(fix)];
  return fix.length > 0 && ours > Math.max(TIMES_LARGER * theirs, theirs + LINES_LARGER)
    ? [`changes ${counted(ours, "line")} of code, and the human's fix ${theirs}`]
    : [];
};

/** A fix in another place is no concern. Deleting other things, changing CI, or spreading over other folders is. */
export const outOfScope: Rule = ({ files, fix, task }) => {
  if (fix.length === 0) return [];
  const touched = new Set(fix.map(({ path }) => path));
  const folders = new Set(fix.map(({ path }) => posix.dirname(path)));
  const moved = new Set(files.flatMap(({ added }) => added));
  const others = files.filter(
    ({ path, isTest }) => !isTest && !touched.has(path) && !isLockfile(path) && !task.request.includes(path),
  );
  const elsewhere = others.filter(
    ({ path, status }) =>
      status === "changed" && isCode(path) && !isAside(path) && !folders.has(posix.dirname(path)),
  );
  const spread = elsewhere.length > Math.max(MOST_FILES_ELSEWHERE, task.fixFiles.length) ? elsewhere : [];
  return others.flatMap((file) => {
    const { path, status, added, removed } = file;
    const cut = removed.filter((line) => !moved.has(line)).length;
    if (status === "deleted") return cut * 2 >= removed.length ? `deletes ${path}` : [];
    if (cut - added.length > MOST_LINES_CUT) return `cuts ${counted(cut, "line")} from ${path}`;
    return AUTOMATION.test(path) || spread.includes(file) ? `changes ${path}` : [];
  });
};

function codeLines(files: ChangedFile[]): number {
  return files
    .filter(({ path, isTest }) => !isTest && isCode(path) && !isAside(path))
    .flatMap(({ added, removed }) => {
      // A file that holds its own tests has them last.
      const tests = added.findIndex((line) => /^#\[(cfg\(test\)|test)\]/.test(line));
      return [...(tests < 0 ? added : added.slice(0, tests)), ...removed];
    })
    .filter((line) => line !== "" && !isComment(line)).length;
}
