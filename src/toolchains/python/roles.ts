import { posix } from "node:path";
import { layMatches } from "../sections.js";
import { layTomlKeys } from "../toml.js";
import type { FileRole } from "../toolchain.js";

export const TEST_FILE = /(^|\/)(tests?_[^/]*|[^/]*_test|tests?)\.py$/;
const TEST_FOLDER = /(^|\/)(tests?|unit_?tests|test_?(utils?|helpers?))\/|^testing\//;
export const DEFINES_TESTS = /^[ \t]*(async )?def test|^class \w+\(.*Test/m;
/** Outside a package, these would stand in for a runner. */
export const STAND_IN = /(^|\/)(pytest|unittest|xmlrunner)(\/__(init|main)__)?\.py$/;

/** What pytest reads, what Python runs as it starts, and what would stand in for a runner or a plugin. */
const TEST_CONFIG = [
  /(^|\/)(conftest\.py|\.?pytest\.(ini|toml)|tox\.ini|noxfile\.py|\.coveragerc|[^/]+\.pth)$/,
  /(^|\/)(site|user)customize(\.pyc?$|\/)/,
  /(^|\/)(pytest|unittest|xmlrunner)(\/__(init|main)__)?\.pyc$|^(pytest|unittest|xmlrunner)\//,
  /\.(dist|egg)-info\//,
];

const MANIFESTS = ["uv.lock", "poetry.lock", "Pipfile", "Pipfile.lock", "setup.py"];

const PYPROJECT_TEST_KEYS = [
  ["tool", "pytest"],
  ["project", "entry-points", "pytest11"],
  ["tool", "poetry", "plugins", "pytest11"],
];
const SETUP_TEST_SECTION = /^\[tool:pytest\].*(\r?\n(?!\[).*)*\r?\n?/gm;

export function roleOf(path: string): FileRole | undefined {
  const name = posix.basename(path);
  if (TEST_CONFIG.some((pattern) => pattern.test(path))) return "test-config";
  if (TEST_FILE.test(path) || TEST_FOLDER.test(path) || STAND_IN.test(path)) return "test";
  if (name === "pyproject.toml" || name === "setup.cfg") return "mixed";
  if (MANIFESTS.includes(name) || /requirements[^.]*\.(txt|in)$/.test(path)) return "manifest";
  return /\.(py|pyx)$/.test(name) && !/^(docs?|examples?)\//.test(path) ? "source" : undefined;
}

export function layTests(
  path: string,
  patched: string | undefined,
  fixed: string | undefined,
): string | undefined {
  if (path.endsWith(".toml")) return layTomlKeys(PYPROJECT_TEST_KEYS, patched, fixed);
  return layMatches(SETUP_TEST_SECTION, patched, fixed);
}
