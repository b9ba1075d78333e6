// What a test needs. The test, or a file that it imports, says so in a line such as `// needs: sandbox, python`.
// Each word is a file in test-tools/, or `time` for a test that is slow.
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { root } from "./setup.mjs";

export const TESTS = join(root, "test");

export function needsOf(file, seen = new Set()) {
  if (seen.has(file) || !file.startsWith(TESTS) || !existsSync(file)) return [];
  seen.add(file);
  const text = readFileSync(file, "utf8");
  const own = /^\/\/ needs: (.+)/m.exec(text)?.[1].split(", ") ?? [];
  const imported = Array.from(text.matchAll(/from "(\.[^"]+)\.js"/g), ([, path]) =>
    join(dirname(file), `${path}.ts`),
  );
  return [...own, ...imported.flatMap((path) => needsOf(path, seen))];
}

export function toolsOf(file) {
  return needsOf(file).filter((need) => need !== "time");
}
