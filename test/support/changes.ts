import { digest } from "../../src/domain/digest.js";
import { javascript } from "../../src/toolchains/javascript/javascript.js";

/** A commit's files, held in memory. An object stands for its JSON. */
export function snapshotOf(files) {
  const text = (path) => (typeof files[path] === "object" ? JSON.stringify(files[path]) : files[path]);
  const entries = Object.keys(files).map((path) => [path, { mode: "100644", blob: digest(text(path)) }]);
  return { commit: "", files: new Map(entries), read: async (path) => text(path) };
}

/** What the JavaScript toolchain makes of a commit that has these files and changes the tests `changed`. */
export function detectIn(files, changed, extra = {}) {
  const change = { before: snapshotOf({}), after: snapshotOf(files), paths: changed, testPaths: changed };
  return javascript.detect({ ...change, date: "2025-06-01T00:00:00Z", ...extra });
}

/** A node:test file in which each key of `checks` is a test that asserts its expression. `m` is `module`. */
export function nodeTests(module, checks) {
  return [
    'import assert from "node:assert";',
    'import { test } from "node:test";',
    `import * as m from "${module}";`,
    ...Object.entries(checks).map(([name, check]) => `test("${name}", () => assert(${check}));`),
    "",
  ].join("\n");
}

export const NODE_PACKAGE = JSON.stringify({
  name: "shop",
  type: "module",
  scripts: { test: "node --test" },
});

/** The smallest history that gives a task. */
export function commitOneFix(repo, message) {
  repo.commit("Start", { "one.js": "module.exports = 0;\n" });
  repo.commit(message, {
    "one.js": "module.exports = 1;\n",
    "one.test.js":
      'require("node:test")("one", () => require("node:assert").equal(require("./one.js"), 1));\n',
  });
}
