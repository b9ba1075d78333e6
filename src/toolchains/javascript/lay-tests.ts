import { isDeepStrictEqual } from "node:util";
import { jsonObject } from "../json.js";

/**
 * The keys of package.json that steer a test or build command. `name` is one, because a package may import
 * itself by name and could so stand in for an assertion library.
 */
const TEST_KEYS = [
  "scripts",
  "config",
  "wireit",
  "name",
  "packageManager",
  "jest",
  "vitest",
  "mocha",
  "ava",
  "tap",
  "nyc",
  "c8",
  "babel",
  "postcss",
  "ts-node",
];

export function layTests(
  _path: string,
  patched: string | undefined,
  fixed: string | undefined,
): string | undefined {
  const manifest = jsonObject(patched);
  // Without a package.json that Node can read, there is nothing to steer the tests with.
  if (!manifest) return patched;
  const wanted = jsonObject(fixed) ?? {};
  if (TEST_KEYS.every((key) => isDeepStrictEqual(manifest[key], wanted[key]))) return patched;
  const laid = { ...manifest, ...Object.fromEntries(TEST_KEYS.map((key) => [key, wanted[key]])) };
  return `${JSON.stringify(laid, null, 2)}\n`;
}
