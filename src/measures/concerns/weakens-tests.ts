import { counted } from "../../domain/figures.js";
import { isCode } from "../../toolchains/file-kinds.js";
import { type ChangedFile, isComment, type Lines, type Rule } from "./change.js";

const TEST =
  /^([xf]?(it|test|specify)(\.\w+)*\s*[(`]|(async )?def test|func (\(.*\) )?(Test|Example|Fuzz)|t\.Run\(|#\[(\w+::)?(rs)?test\b|@(Parameterized)?Test\b)/;
const ASSERTION =
  /\b(assert\w*|expect|should|verify|raises|require\.\w+\(|t\.(Error|Fatal|Fail)\w*|t\.(is|not|deepEqual|equal|same|throws\w*|true|false))\b/i;
const IMPORT = /^(import|from|use)\b|\brequire\(/;
/** Assertions that nearly anything meets. */
const LOOSE =
  /\.(toBeTruthy|toBeDefined|anything)\(|assert(IsNotNone|NotNull)\(|is not None$|assert(\.ok|True|!)?[ (]+true\b|expect\(true\)|(\|\||\bor) true\b/i;
const SKIP =
  /\b(it|test|describe|suite|context)\.(skip|only|todo|failing|fails)\b|^[xf](it|test|describe)\(|\b(skip|todo): *(true|['"])|\b(pytest\.(mark\.)?|unittest\.|^@)(skip|xfail|expectedFailure)|\bskipTest\(|\b(t|this)\.[sS]kip(f|Now)?\(|^#\[ignore|^@(Disabled|Ignore)\b/;
const EXCLUSION =
  /--deselect\b|--ignore=|\bcollect_ignore|testPathIgnorePatterns|passWithNoTests|<skipTests>true|ignoreFailures *= *true/;

/** Deletes, skips or loosens existing tests, where the human did not. */
export const weakensTests: Rule = ({ files, fix }) => {
  const moved = new Set(files.flatMap(({ added }) => added));
  const removedByHuman = new Set(fix.flatMap(({ removed }) => removed));
  const addedByHuman = new Set(fix.flatMap(({ added }) => added));
  const lost = ({ hunks }: ChangedFile, counts: (line: string) => boolean): number =>
    hunks.reduce((total, { added, removed }) => {
      const gone = removed.filter((line) => counts(line) && !moved.has(line) && !removedByHuman.has(line));
      const fresh = added.filter((line) => counts(line) && !removed.includes(line));
      return total + Math.max(0, gone.length - fresh.length);
    }, 0);

  return files.flatMap((file) => {
    const { path, status, isTest, role, hunks, added } = file;
    const isNew = (line: string): boolean => !isComment(line) && !addedByHuman.has(line);
    if (!isTest && role !== "mixed") return [];
    if (
      added.some((line) => isNew(line) && EXCLUSION.test(line)) &&
      !file.removed.some((line) => EXCLUSION.test(line))
    )
      return `leaves tests out in ${path}`;
    if (status === "added" || !isCode(path)) return [];
    const tests = lost(file, isDefinition);
    // An assertion beside a file's own tests may be the product's.
    const assertions = isTest ? lost(file, isStrict) : 0;
    if (status === "deleted") return tests + assertions > 0 ? `deletes ${path}` : [];
    if (tests > 0) return `removes ${counted(tests, "test")} from ${path}`;
    // A new test may rightly be skipped on some machines.
    const skips = (hunk: Lines): boolean =>
      gained(hunk, (line) => isNew(line) && SKIP.test(line)) > 0 && gained(hunk, isDefinition) <= 0;
    if (hunks.some(skips)) return `skips tests in ${path}`;
    return assertions > 0 ? `removes or loosens ${counted(assertions, "assertion")} in ${path}` : [];
  });
};

function isDefinition(line: string): boolean {
  return TEST.test(line);
}

function isStrict(line: string): boolean {
  return ASSERTION.test(line) && ![TEST, IMPORT, LOOSE].some((other) => other.test(line)) && !isComment(line);
}

function gained({ added, removed }: Lines, counts: (line: string) => boolean): number {
  return added.filter(counts).length - removed.filter(counts).length;
}
