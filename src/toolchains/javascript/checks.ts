import type { Step, Suite } from "../../domain/recipe.js";
import { checkOf } from "../checks.js";
import { isLint } from "./build.js";
import { withOwnPrograms } from "./programs.js";
import { runnerCallIn } from "./runner-call.js";
import { expandScript } from "./scripts.js";
import type { Package, Workspace } from "./workspace.js";

/** These measure coverage, need a browser, or start other packages' linters or tests, which have suites of their own. */
const NO_CHECK =
  /\b(nyc|c8|istanbul|codecov|coveralls|karma|playwright|cypress)\b|\b(npm|pnpm|yarn|bun|turbo|lerna|nx|concurrently)\b.*\b(tests?|lint|format|coverage)\b/;

/**
 * What `npm test` runs besides test runners and linters, in its order: type checks, builds and scripts. There are
 * none where `build` holds them all.
 */
export function checksOf(packages: Package[], build: Step[], workspace: Workspace): Suite[] {
  const built = new Set(build.map(({ command }) => command));
  return packages.flatMap((member) => {
    const steps = expandScript(member, "test")
      .filter((command) => !runnerCallIn(command.words) && !isLint(command) && !NO_CHECK.test(command.text))
      .map(({ text, cwd }) => ({ text, cwd, command: withOwnPrograms({ command: text, cwd }, workspace) }));
    return steps.every(({ command }) => built.has(command))
      ? []
      : steps.map((step) => checkOf(step, step.text));
  });
}
