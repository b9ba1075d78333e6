import { posix } from "node:path";
import { isCode, TEST_SUPPORT } from "../file-kinds.js";
import type { FileRole } from "../toolchain.js";

export const SCRIPT = /\.([cm]?[jt]sx?|coffee)$/;
export const DEFINES_TESTS =
  /^[ \t]*(await\s+)?((t|tap|test)\.)?(describe|it|test|suite|context)(\.\w+)*(\(|\s+['"`])|(from\s*|require\()['"](node:test|ava|tape?)['"]/m;
const COMPONENT = /\.(vue|svelte|astro)$/;
const TEST_FOLDER =
  /(^|\/)(__tests?__|_*(test[-_]?)?fixtures?_*|__(file_|image_)?snapshots__|tap-snapshots|test[-_]?(data|cases|utils|helpers)|tests?|specs?)\//i;
/** What tests read, wherever it lies. Counted with the fix, it would fail every agent that cannot guess it. */
const TEST_AID =
  /(^|\.)fixtures?\.|^test_?(data|utils?|helpers?)\.|\.(snap|snapshot)$|(^|\.)(test|spec)\.[cm]?[jt]sx?\.md$/i;
const TEST_NAME =
  /([._-](test|spec|test-d|e2e-spec)|\.tests|^(test|tests|spec|test-.+))\.([cm]?[jt]sx?|coffee)$/;
const LOCKFILE =
  /^(package-lock\.json|npm-shrinkwrap\.json|pnpm-(lock|workspace)\.yaml|yarn\.lock|bun\.lockb?)$/;

/** Whatever a runner, or a compiler or package manager that it starts, loads of its own accord. */
const TEST_CONFIG = [
  /^(vitest|jest|ava|karma)([.-][\w.-]+)?\.(config|conf|setup|workspace|projects|preset)([.-][\w.-]+)?$/,
  /^(setup-?tests?|tests?[.-]?setup|(jest|vitest)[.-](global[.-]?)?(setup|teardown))\./i,
  /^(vite|babel|postcss|nyc|node|craco)\.config\./,
  /^\.(mocharc|taprc|nycrc|c8rc|babelrc|swcrc|postcssrc|npmrc|yarnrc|pnpmfile|env\.test)(\.|$)/,
  /^([tj]sconfig([.-].+)?\.json|mocha\.opts|bunfig\.toml)$/,
];
/** These shadow installed packages. */
const SHADOWING_FOLDER = /(^|\/)(__mocks__|node_modules)\//;

export function roleOf(path: string): FileRole | undefined {
  const name = posix.basename(path);
  if (TEST_CONFIG.some((pattern) => pattern.test(name)) || SHADOWING_FOLDER.test(path)) return "test-config";
  // To another language, spec/ and fixtures.py are as likely the product.
  if (isCode(name) && !SCRIPT.test(name) && !COMPONENT.test(name))
    return TEST_SUPPORT.test(path) || /(^|\/)__\w+__\//.test(path) ? "test" : undefined;
  if (TEST_FOLDER.test(path) || TEST_AID.test(name) || isNamedAsTest(path)) return "test";
  if (name === "package.json") return "mixed";
  if (LOCKFILE.test(name)) return "manifest";
  return SCRIPT.test(name) || COMPONENT.test(name) ? "source" : undefined;
}

export function isNamedAsTest(path: string): boolean {
  return TEST_NAME.test(posix.basename(path));
}
