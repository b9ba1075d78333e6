import type { Step } from "../../domain/recipe.js";
import { hasSourceEntry, importsOutput } from "./build-output.js";
import { withOwnPrograms } from "./programs.js";
import { expandScript, type ScriptCommand } from "./scripts.js";
import type { Selection } from "./selection.js";
import { type Package, type Workspace, withDependencies } from "./workspace.js";

const BUILD_SCRIPTS = ["build", "compile", "prepare", "prepack", "prepublishOnly", "prepublish"];
const GENERATING_SCRIPTS = ["postinstall", "prepare", "generate", "codegen"];
const STARTED = String.raw`^(\w+=\S* |cross-env |npx |(pnpm|yarn) (exec )?)*`;
/** Commands that judge style, or look after the working copy. They stay out of a grade. */
const LINTER = new RegExp(
  String.raw`${STARTED}(eslint|tslint|oxlint|xo|standard|semistandard|ts-standard|jshint|jscs|stylelint|markdownlint|remark|cspell|prettier|biome|dprint|attw|publint|knip|size-limit|husky|simple-git-hooks|lefthook|patch-package|automd|echo|git|lerna (bootstrap|link|clean)|(npm|pnpm|yarn) (install|ci|audit))\b`,
);
const LINT_SCRIPT = /(^|[:_-]|pre|post)((es)?lint|format|fmt|prettier|style)([:_-]|$)/;
const TYPE_CHECK = new RegExp(String.raw`${STARTED}(tsd|tstyche|flow)\b|--noEmit\b`);
const CHECK_SCRIPT = /(^|[:_-]|pre|post)(lint|format|fmt|prettier|typecheck|check)([:_-]|$)|^tests?[:_-]/;
/** Scripts whose output tests seldom need, and which often take longer than the rest. */
const EXTRA_SCRIPT =
  /(^|[:_-])(docs?|man|types?|typings|dts|declarations?|clean|reset|site|examples?)([:_-]|$)/;

/**
 * The builds to try, likeliest first: the least that the tests seem to need, then everything. Commands are written
 * out, so that no later edit of a script changes them.
 */
export async function buildsFor(
  owners: Package[],
  selections: Selection[],
  workspace: Workspace,
): Promise<Step[][]> {
  const tests = selections.flatMap(({ changed, others }) => [...changed, ...others.slice(0, 5)]);
  const involved = withDependencies(owners, workspace);
  const earlier = selections.flatMap(({ invocation }) => invocation.earlier).filter(makesSomething);
  const scripted = earlier.filter(isEssential);
  const needed: Package[] = [];
  for (const member of involved) {
    // Where the test script builds something first, that is taken to be all that the tested packages need.
    const needsBuild = owners.includes(member)
      ? scripted.length === 0 && (await importsOutput(tests, member, workspace.tree))
      : !hasSourceEntry(member, workspace.tree);
    if (needsBuild) needed.push(member);
  }
  const least = [...needed.flatMap(buildOf).filter(isEssential), ...scripted];
  const generated = [workspace.root, ...involved].flatMap((member) =>
    GENERATING_SCRIPTS.flatMap((name) => expandScript(member, name)).filter(makesSomething),
  );
  const most = [...generated, ...involved.flatMap(buildOf), ...earlier];
  const builds = [least, most, []].map((commands) => stepsOf(commands, workspace));
  return distinct(builds);
}

function buildOf(member: Package): ScriptCommand[] {
  const builds = BUILD_SCRIPTS.map((name) => expandScript(member, name).filter(makesSomething));
  return builds.find((commands) => commands.length > 0) ?? [];
}

function makesSomething({ script, text }: ScriptCommand): boolean {
  if (LINTER.test(text) || TYPE_CHECK.test(text)) return false;
  if (!CHECK_SCRIPT.test(script)) return true;
  // `test:build` builds, and `test:types` only checks, though both may start the compiler.
  return /build|compile|tsc/.test(`${script} ${text}`) && !/types?$/.test(script);
}

/** The compiler is no linter, whatever its script is called. */
export function isLint({ script, text }: ScriptCommand): boolean {
  return LINTER.test(text) || (LINT_SCRIPT.test(script) && !TYPE_CHECK.test(text) && !/\btsc\b/.test(text));
}

function isEssential({ script }: ScriptCommand): boolean {
  return !EXTRA_SCRIPT.test(script);
}

function stepsOf(commands: ScriptCommand[], workspace: Workspace): Step[] {
  return distinct(
    commands.map(({ text, cwd }) => ({ command: withOwnPrograms({ command: text, cwd }, workspace), cwd })),
  );
}

function distinct<Item>(items: Item[]): Item[] {
  return [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];
}
