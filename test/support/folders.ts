import { existsSync, mkdirSync, mkdtempSync, realpathSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { packagePath } from "../../src/files/package-root.js";
import { removeTree } from "../../src/files/remove.js";

/** The name has a space and an accent, so that every test also tries such paths. */
export function temporaryFolder() {
  const path = realpathSync(mkdtempSync(join(tmpdir(), "mr tést-")));
  return { path, [Symbol.asyncDispose]: () => removeTree(path) };
}

export function writeFiles(folder, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}

/** A path among the programs that scripts/test-tools installs. */
export function testTool(...parts) {
  const cache = packagePath("node_modules", ".cache");
  return join(existsSync(cache) ? realpathSync(cache) : cache, "test-tools", ...parts);
}

/** Public results that the project may not redistribute. Tests that read them are skipped without them. */
export function referenceData(...parts) {
  return join(process.env.MERGERATE_REFERENCE_DATA ?? packagePath("..", "shared", "data"), ...parts);
}

export function needsReferenceData(context) {
  context.skip(!existsSync(referenceData()), "no reference data; set MERGERATE_REFERENCE_DATA to its folder");
}
