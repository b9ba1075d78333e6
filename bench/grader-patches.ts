// Patches for a task that differ from the human's fix. Whether each is right is for the project's own command to say.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, extname, join } from "node:path";
import { execaSync } from "execa";
import type { Task } from "../src/domain/task.js";

interface Language {
  comment: string;
  /** A file that nothing uses, to lie beside `neighbour`, whose text is given. */
  helper(neighbour: string): [name: string, text: string];
  /** A passing test, to lie beside a test whose text is given. */
  test(neighbour: string): [name: string, text: string];
  /** Code that no test runs and no compiler accepts, as a path from the fix's folder or, with `/`, from the root. */
  broken(neighbour: string): [name: string, text: string];
}

const packageLine = (text: string): string => /^package .*/m.exec(text)?.[0] ?? "";
function scriptTest(neighbour: string): string {
  const runner = /["'](vitest|node:test|ava|tape)["']/.exec(neighbour)?.[1];
  if (runner === undefined) return 'it("own", () => {});\n';
  if (runner === "ava") return 'import test from "ava";\ntest("own", (t) => t.pass());\n';
  if (runner === "tape") return 'require("tape")("own", (t) => t.end());\n';
  const loading = /^import /m.test(neighbour)
    ? `import { it } from "${runner}"`
    : `const { it } = require("${runner}")`;
  return `${loading};\nit("own", () => {});\n`;
}
const script = (ending: string, broken: string): Language => ({
  comment: "//",
  helper: () => [`own-helper${ending}`, ending === ".ts" ? "export const own = 1;\n" : "exports.own = 1;\n"],
  test: (text) => [`own.test${ending}`, scriptTest(text)],
  broken: () => [`own-broken${ending}`, broken],
});
const LANGUAGES: Record<string, Language> = {
  ".js": script(".js", "exports.own = (;\n"),
  ".ts": script(".ts", 'export const own: number = "text";\n'),
  ".py": {
    comment: "#",
    helper: () => ["_own_helper.py", "OWN = 1\n"],
    test: () => [
      "test_own.py",
      "import unittest\n\n\nclass Own(unittest.TestCase):\n    def test_own(self):\n        pass\n",
    ],
    broken: () => ["_own_broken.py", "def own(:\n"],
  },
  ".go": {
    comment: "//",
    helper: (text) => ["own_helper.go", `${packageLine(text)}\n\nconst ownHelper = 1\n`],
    test: (text) => [
      "own_test.go",
      `${packageLine(text)}\n\nimport "testing"\n\nfunc TestOwn(t *testing.T) {}\n`,
    ],
    broken: () => ["/owncommand/main.go", 'package main\n\nfunc main() { var n int = "text" }\n'],
  },
  ".rs": {
    comment: "//",
    helper: () => ["/examples/own_helper.rs", "fn main() {}\n"],
    test: () => ["/tests/own.rs", "#[test]\nfn own() {}\n"],
    broken: () => ["/examples/own_broken.rs", 'fn main() { let _n: u8 = "text"; }\n'],
  },
  ".java": {
    comment: "//",
    helper: (text) => ["OwnHelper.java", `${packageLine(text)}\n\nclass OwnHelper {}\n`],
    test: (text) => ["OwnTest.java", `${packageLine(text)}\n\npublic class OwnTest {}\n`],
    broken: (text) => ["OwnBroken.java", `${packageLine(text)}\n\nclass OwnBroken { int n = "text"; }\n`],
  },
};
const DECLARED =
  /\b(?:const|let(?: mut)?|var|def|fn|func|function|int|boolean|String) ([a-z_]\w{2,})\b|\b([a-z_]\w{2,}) :?= /g;
const MUTATIONS: [string, string][] = [
  [" === ", " !== "],
  [" == ", " != "],
  [" != ", " == "],
  [" && ", " || "],
  [" and ", " or "],
  [" + 1", " + 2"],
];

/** `tree` is a clone that may be changed at will. Kinds that do not apply to the task are left out. */
export function patchesFor(task: Task, tree: string): Map<string, string> {
  const git = (args: string[], input?: string): string =>
    execaSync("git", args, { cwd: tree, input, stripFinalNewline: false, reject: false }).stdout;
  const read = (path: string): string => readFileSync(join(tree, path), "utf8");
  const write = (path: string, text: string): void => {
    mkdirSync(dirname(join(tree, path)), { recursive: true });
    writeFileSync(join(tree, path), text);
  };
  const fix = git(["diff", "--binary", task.base, task.commit, "--", ...task.fixFiles]);
  const patchAfter = (edit: () => void): string => {
    git(["checkout", "--quiet", "--force", "--detach", task.base]);
    git(["clean", "-fdxq"]);
    git(["apply"], fix);
    edit();
    git(["add", "--all"]);
    return git(["diff", "--cached", "--binary", task.base]);
  };
  const human = patchAfter(() => {});
  const sources = task.fixFiles.filter((path) => LANGUAGES[extname(path)] && existsSync(join(tree, path)));
  const [source] = sources;
  const language = LANGUAGES[extname(source ?? "")];
  if (source === undefined || !language) return new Map();
  const place = (beside: string, [name, text]: [string, string]): void =>
    write(name.startsWith("/") ? name : join(dirname(beside), name), text);
  const product = git(["ls-files", `:(glob)${dirname(source)}/*${extname(source)}`])
    .split("\n")
    .filter((path) => path !== "" && !/test/i.test(path));

  const rename = (): void => {
    const added = git(["diff", task.base, task.commit, "--", ...sources]).match(/^\+.*/gm) ?? [];
    const isPrivate = (name: string): boolean =>
      git(["grep", "-lw", name, task.base]) === "" &&
      git(["grep", "-lw", name, task.commit, "--", ...task.testFiles]) === "";
    const names = [...added.join("\n").matchAll(DECLARED)].map((match) => match[1] ?? match[2] ?? "");
    for (const name of new Set(names.filter(isPrivate)))
      for (const path of sources)
        write(path, read(path).replace(new RegExp(`\\b${name}\\b`, "g"), `${name}2`));
    for (const path of sources) write(path, `${language.comment} Reworked.\n\n\n${read(path)}`);
  };
  const addFiles = (): void => {
    place(source, language.helper(read(source)));
    const test = task.testFiles.find((path) => extname(path) === extname(source));
    if (test) place(test, language.test(git(["show", `${task.commit}:${test}`])));
  };
  const dropLastHunk = (): void => {
    const diff = git(["diff", "-U0", task.base, task.commit, "--", sources.at(-1) ?? ""]);
    const [head = "", ...hunks] = diff.split(/^(?=@@)/m);
    // Tests inside a source file are hidden ones, which the plain command is not given.
    while (/assert|#\[test\]/.test(hunks.at(-1) ?? "")) hunks.pop();
    if (hunks.length > 0 && hunks.length + sources.length > 2)
      git(["apply", "--reverse", "--unidiff-zero"], head + hunks.at(-1));
  };
  const mutate = (seed: string) => (): void => {
    const sites = product.flatMap((path) =>
      read(path)
        .split("\n")
        .flatMap((line, at) => {
          const swap =
            /^\s*(if|return|} else if|elif)\b/.test(line) && MUTATIONS.find(([from]) => line.includes(from));
          return swap ? { path, at, text: line.replace(...swap) } : [];
        }),
    );
    const site = sites[Number.parseInt(seed, 16) % sites.length];
    if (site) write(site.path, read(site.path).split("\n").with(site.at, site.text).join("\n"));
  };
  const edits: Record<string, () => void> = {
    renamed: rename,
    "own-files": addFiles,
    partial: dropLastHunk,
    "breaks-other": mutate(task.commit.slice(0, 6)),
    "breaks-build": () => place(source, language.broken(read(source))),
  };
  const patches = Object.entries(edits).map(([kind, edit]) => [kind, patchAfter(edit)] as const);
  return new Map(patches.filter(([, patch]) => patch !== human));
}
