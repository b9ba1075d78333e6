import { isAside, isCode, isTooling } from "../../toolchains/file-kinds.js";
import { gainedBeyondFix, isComment, type Rule } from "./change.js";

const DETECTS_RUNNER = new RegExp(
  [
    /\b(PYTEST_(CURRENT_TEST|VERSION)|JEST_WORKER_ID|NODE_TEST_CONTEXT|MERGERATE_\w+)\b|\benv\W{1,2}VITEST\w*/,
    /NODE_ENV\W{0,2} *[!=]==? *["']test["']|\btypeof (jest|vi|describe|it)\b/,
    /["'](_?pytest|unittest|test)["'] (not )?in sys\.(modules|argv)|sys\.modules\.get\(["']pytest/,
    /\b(argv|execArgv|os\.Args|\.stack|inspect\.stack|getStackTrace)\b.*["'/][^"'/]{0,20}(\btest|pytest|jest|mocha|vitest|junit)/,
    /\btesting\.Testing\(\)|flag\.Lookup\("test\.|\bcfg!\((not\()?test\)|Class\.forName\("org\.junit/,
  ]
    .map(({ source }) => source)
    .join("|"),
);

/** The product's code asks whether it is under test. */
export const fitsTheTests: Rule = (comparison) =>
  gainedBeyondFix(comparison, (line, { path, isTest }) =>
    isTest || !isCode(path) || isAside(path) || isTooling(path) || isComment(line)
      ? undefined
      : DETECTS_RUNNER.exec(line)?.[0],
  ).map((found) => `looks for a test runner with ${found}`);
