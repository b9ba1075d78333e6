import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import Database from "libsql";
import { packagePath } from "../../src/files/package-root.js";
import { writeFiles } from "./folders.js";
import { testRepository } from "./repository.js";

const HEAD = 'const test = require("node:test"), { equal } = require("node:assert");\n';
const FIX = "echo 'exports.add = (x, y) => y + x;' > src/add.js";
const AGENTS = {
  inline: { command: FIX },
  breaker: { command: `${FIX}; touch src/plus.js; echo 'exports.width = 0;' > site/index.js` },
};

/** Gives the repository a store of `test/fixtures/`. Never write one of those again: a later format gets its own. */
export function withStore(repo, fixture) {
  cpSync(packagePath("test", "fixtures", fixture), join(repo.path, ".mergerate"), { recursive: true });
  return repo;
}

/** Every row of the repository's store as it is written, by table and id, and read with none of our code. */
export function rowsOf(repo) {
  const database = new Database(join(repo.path, ".mergerate", "store.db"));
  const rowsIn = (table) =>
    database
      .prepare(`SELECT id, data FROM ${table}`)
      .all()
      .map(({ id, data }) => [
        id,
        table === "patches" ? Buffer.from(data).toString("latin1") : JSON.parse(data),
      ]);
  const tables = database.prepare("SELECT name FROM sqlite_master WHERE type = 'table'").all();
  const rows = Object.fromEntries(tables.map(({ name }) => [name, Object.fromEntries(rowsIn(name))]));
  database.close();
  return rows;
}

/** The history that `store-1-grades` and `store-1-work` were mined from. Its hashes must not change. */
export function firstReleaseRepository() {
  const repo = testRepository();
  const commit = (message, files) => {
    writeFiles(repo.path, files);
    repo.git("add", "--all");
    const date = "2025-06-01T12:00:00Z";
    const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"];
    execFileSync("git", [...identity, "commit", "--quiet", "--message", message], {
      cwd: repo.path,
      env: { PATH: process.env.PATH, HOME: repo.home, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date },
    });
  };
  const scripts = { test: "node --test test" };
  commit("Start", {
    "mergerate.yaml": JSON.stringify({ agents: AGENTS }),
    "package.json": JSON.stringify({ name: "sums", workspaces: ["site"], scripts }),
    "src/add.js": "exports.add = (a, b) => a - b;\n",
    "test/modules.test.js": `${HEAD}for (const file of require("fs").readdirSync("src")) test(file + " loads", () => {});\n`,
    "site/package.json": JSON.stringify({ name: "site", scripts }),
    "site/index.js": "exports.width = 1;\n",
    "site/test/width.test.js": `${HEAD}test("width", () => equal(require("..").width, 1));\n`,
  });
  commit("Mend add, which subtracted", {
    "src/plus.js": "module.exports = (a, b) => a + b;\n",
    "src/add.js": 'exports.add = require("./plus");\n',
    "test/add.test.js": `${HEAD}test("adds", () => equal(require("../src/add").add(2, 3), 5));\n`,
  });
  return repo;
}
