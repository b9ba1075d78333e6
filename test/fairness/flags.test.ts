// needs: time
import { afterAll, describe, expect, test } from "vitest";
import { originalRequest } from "../../src/domain/request.js";
import { assess } from "../../src/fairness/assess.js";
import { flagsOf } from "../../src/fairness/flags.js";
import { withInterfaceNote } from "../../src/fairness/note.js";
import { Repository } from "../../src/git/repository.js";
import { leaksOf } from "../../src/requests/build/leaks.js";
import { testRepository } from "../support/repository.js";

const BASE = {
  "src/a.ts": 'export function parse(text: string) {\n  if (!text) throw new Error("text is empty");\n}\n',
  "src/rules.ts":
    'const heading = /^#+/;\nconst limits = { strict: 1, label: "too long " };\nlist.clear();\n',
  "pkg/a.py": "def parse(text):\n    return text\n",
  "a.go":
    'package a\n\nfunc Parse(text string) error {\n\treturn nil\n}\n\nfunc old() {}\n\nvar why = "Unknown port"\n',
  "src/lib.rs": "pub struct Version;\n",
  "src/A.java": "public class A {\n    public static int parse(String text) {\n        return 1;\n    }\n}\n",
};
const repo = testRepository();
const base = repo.commit("Start", BASE);
afterAll(() => repo[Symbol.asyncDispose]());

/** Commits a fix and its tests on the base. Text for a file of the base is added to its end. */
async function fairnessOf(fix, tests) {
  repo.git("checkout", "--quiet", "--detach", base);
  const files = Object.entries({ ...fix, ...tests }).map(([path, text]) => [
    path,
    `${BASE[path] ?? ""}${text}\n`,
  ]);
  const commit = repo.commit("Change", Object.fromEntries(files));
  return assess(
    { id: "t", base, commit, fixFiles: Object.keys(fix), testFiles: Object.keys(tests) },
    await Repository.open(repo.path),
  );
}

const RUST =
  "impl Version {\n    pub fn bump(&self, by: u64) -> u64 {\n        by\n    }\n    fn carry() {}\n}\n#[cfg(test)]\nmod tests {\n    fn bumps() {\n        Version.bump(1);\n        Version::carry();\n    }\n}";

const RUST_TESTS_FIRST =
  "#[cfg(test)]\nmod tests {\n    fn pads() {\n        pad_left(1);\n    }\n}\nfn pad_left(n: u8) {}";

describe("what hidden tests demand", () => {
  test.each([
    [
      "a TypeScript function",
      { "src/a.ts": "export function slugOf(\n  text: string,\n  max = 9,\n): string {\n  return text;\n}" },
      { "a.test.ts": 'slugOf("a");' },
      ["name: export function slugOf(text: string, max = 9): string"],
    ],
    [
      "an option",
      { "src/a.ts": "const f = (options) => options.keepCase;" },
      { "a.test.ts": "parse('a', { keepCase: true });" },
      ["name: keepCase"],
    ],
    [
      "a module and a flag",
      { "src/cli.js": 'run("--dry-run");' },
      { "a.test.js": 'require("./src/cli");\nexec("tool --dry-run");' },
      ["name: --dry-run", "name: src/cli.js"],
    ],
    [
      "a message",
      { "src/a.ts": "throw new Error(`port $" + "{port} is out of range`);" },
      { "a.test.ts": "expect(f).toThrow(/is out of range/);" },
      ["message: is out of range"],
    ],
    [
      "a snapshot",
      { "src/a.ts": 'render("spinner");' },
      { "__snapshots__/a.snap": '<div class="spinner" />' },
      ["snapshot: spinner"],
    ],
    [
      "an inline snapshot",
      { "src/a.ts": 'say("nothing to do");' },
      { "a.test.ts": 'expect(f()).toMatchInlineSnapshot(`\n"nothing to do"\n`);' },
      ["snapshot: nothing to do"],
    ],
    [
      "Python",
      { "pkg/a.py": 'def _clean(text):\n    raise ValueError(f"{text} has a stray quote")' },
      { "test_a.py": 'with raises(match="a stray quote"):\n    a._clean("x")' },
      ["internal: def _clean(text)", "message: a stray quote"],
    ],
    [
      "Go",
      { "a.go": "func (c *Cmd) SetPrefix(s string) {\n}\nfunc envName() string {\n}" },
      { "a_test.go": 'c.SetPrefix("a")\nenvName()' },
      ["name: func (c *Cmd) SetPrefix(s string)", "internal: func envName() string"],
    ],
    [
      "Rust, with its tests inside",
      { "src/lib.rs": RUST },
      { "src/lib.rs": RUST },
      ["name: pub fn bump(&self, by: u64) -> u64", "internal: fn carry()"],
    ],
    [
      "Rust, with a free function below its tests",
      { "src/lib.rs": RUST_TESTS_FIRST },
      { "src/lib.rs": RUST_TESTS_FIRST },
      ["internal: fn pad_left(n: u8)"],
    ],
    [
      "a Java overload",
      { "src/A.java": "    public static int parse(String text, char delimiter) {\n    }" },
      { "ATest.java": "A.parse(\"a,b\", ';');" },
      ["name: public static int parse(String text, char delimiter)"],
    ],
    [
      "a Java method with an annotation, on one line",
      { "src/A.java": "    public @Nullable String head(int at) { return null; }" },
      { "ATest.java": "a.head(1);" },
      ["name: public @Nullable String head(int at)"],
    ],
    [
      "a public trait's new method",
      { "src/lib.rs": "pub trait Round {\n    fn round_up(self) -> Self;\n}" },
      { "tests/a.rs": "time.round_up();" },
      ["name: fn round_up(self) -> Self"],
    ],
    [
      "a name that the base has only as a word in a sentence",
      { "a.go": "type Unknown = string" },
      { "a_test.go": 'Unknown("a")' },
      ["name: type Unknown"],
    ],
    [
      "a locale and an option's value",
      { "src/a.ts": "const phones = { 'uz-UZ': /^9/ };\nif (format === 'bracket') parse();" },
      { "a.test.ts": "check('uz-UZ', { format: 'bracket' });" },
      ["name: uz-UZ", "name: bracket"],
    ],
    [
      "a function that a table of tests names in a string",
      { "src/a.ts": "export default function isSlug(text) {\n}" },
      { "a.test.ts": "check({ validator: 'isSlug' });" },
      ["name: export default function isSlug(text)"],
    ],
    [
      "a constant that a mock replaces",
      { "pkg/a.py": "_MOST = 200" },
      { "test_a.py": '@patch("pkg.a._MOST", 3)' },
      ["internal: _MOST"],
    ],
    [
      "names that another file has for something else",
      { "src/a.ts": "export function clear(options) {\n  return options.strict;\n}" },
      { "a.test.ts": "clear({ strict: true });" },
      ["name: export function clear(options)", "name: strict"],
    ],
    [
      "a message as the first argument of an assertion",
      { "src/A.java": 'throw new Error("Missing a value");' },
      { "ATest.java": 'assertEquals("Missing a value", e.getMessage());' },
      ["message: Missing a value"],
    ],
    [
      "a message in an expected error",
      { "a.go": 'return errors.New("bad port")' },
      { "a_test.go": 'want := fmt.Errorf("bad port")' },
      ["message: bad port"],
    ],
    [
      "a message whose punctuation changes",
      { "src/a.ts": 'fail("text: is empty!");' },
      { "a.test.ts": 'expect(f).toThrow("text: is empty!");' },
      ["message: text: is empty!"],
    ],
    [
      "one new word in a message",
      { "src/a.ts": 'const bound = exact ? "exactly " : "";' },
      { "a.test.ts": 'expect(f).toThrow("must have exactly 2 items");' },
      ["message: exactly"],
    ],
    [
      "a message in a template",
      { "templates/up.html": "<p>The downtime lasted {{ span }}.</p>" },
      { "test_a.py": 'self.assertIn("The downtime lasted 1 hour.", body)' },
      ["message: The downtime lasted"],
    ],
    [
      "a file of expected output",
      { "src/lib.rs": 'const HINT: &str = "try one of these";' },
      { "tests/help.stderr": "error: try one of these" },
      ["snapshot: try one of these"],
    ],
    [
      "another language's keywords, and the name of a type",
      { "src/a.ts": 'if (typeof text === "bigint") emit("END REPEAT");' },
      { "a.test.ts": 'check("END REPEAT", "bigint");' },
      [],
    ],
    [
      "a package that both import",
      { "a.go": 'import (\n\t"slices"\n)' },
      { "a_test.go": 'import (\n\t"slices"\n)' },
      [],
    ],
    [
      "a helper that no test calls",
      { "src/a.ts": "function _trim(text) {\n  const result = Object.hasOwn(text);\n}" },
      { "a.test.ts": "const result = Object.hasOwn(parse('_trim')); // _trim" },
      [],
    ],
    [
      "a message that the base has",
      { "src/a.ts": 'fail("text is empty");' },
      { "a.test.ts": 'expect(f).toThrow("text is empty");' },
      [],
    ],
    [
      "a message that is only a test's title",
      { "src/a.ts": 'fail("port is out of range");' },
      { "a.test.ts": 'it("port is out of range", () => expect(f).toThrow());' },
      [],
    ],
    [
      "a docstring",
      { "pkg/a.py": 'def parse(text):\n    """Keeps the last line."""' },
      { "test_a.py": 'def test():\n    """Keeps the last line."""' },
      [],
    ],
    ["a private name that the base has", { "a.go": "var _ = old" }, { "a_test.go": "old()" }, []],
    [
      "a trait's method",
      { "src/lib.rs": "impl Sum for Version {\n    fn sum() {}\n}" },
      { "tests/a.rs": "all.sum();" },
      [],
    ],
    [
      "a method that overrides a framework's",
      { "src/A.java": "class B extends Filter {\n    @Override\n    public void doFilter() {}\n}" },
      { "src/test/java/ATest.java": "class ATest { void filters() { filter.doFilter(); } }" },
      [],
    ],
  ])("%s", async (_, fix, tests, expected) => {
    const flags = flagsOf(await fairnessOf(fix, tests), "Mend it");
    expect(flags.map(({ kind, value }) => `${kind}: ${value}`)).toEqual(expected);
  });

  test("the note mends public names, and only the request can mend the rest", async () => {
    const fairness = await fairnessOf(
      { "pkg/a.py": 'def tidy(text):\n    raise ValueError("has a stray quote")\ndef _clean():\n    pass' },
      { "test_a.py": 'assert "has a stray quote" in a.tidy(a._clean())' },
    );
    const noted = (request) => originalRequest(withInterfaceNote({ request }, fairness)).text;
    expect(noted("Mend it")).toMatch(/\n- `def tidy\(text\)` in pkg\/a.py$/);
    expect(noted(noted("Mend it"))).toBe(noted("Mend it"));
    expect(flagsOf(fairness, noted("Mend it")).map(({ kind }) => kind)).toEqual(["internal", "message"]);
    expect(flagsOf(fairness, noted('Add `_clean`. Say that it "Has a\nstray quote".'))).toEqual([]);
  });

  test.each([
    ["pkg/a.py", "def vat(n: int) -> float: return n * 1.2", "def vat(n: int) -> float"],
    ["pkg/a.py", "vat = (19, 7)", "vat"],
    ["src/a.ts", "export const vat = (19 + 1) / 100;", "export const vat"],
    [
      "src/a.ts",
      "export const vat = (n: number): number => n * 1.2;",
      "export const vat = (n: number): number",
    ],
  ])("the note for %s holds no body or value: %s", async (path, code, heading) => {
    const testPath = path.endsWith(".py") ? "test_a.py" : "a.test.ts";
    const fairness = await fairnessOf({ [path]: code }, { [testPath]: "check(a.vat)" });
    expect(withInterfaceNote({ request: "Tax" }, fairness).interfaceNote).toContain(`\`${heading}\` in`);
  });

  test("the note does not give a value that the fix only corrects", async () => {
    repo.git("checkout", "--quiet", "--detach", base);
    const wrong = repo.commit("Start", { "a.js": 'exports.unit = "mile";\n' });
    const commit = repo.commit("Mend", {
      "a.js": 'exports.unit = "metre";\n',
      "a.test.js": 'equal(unit, "metre");\n',
    });
    const change = { id: "t", base: wrong, commit, fixFiles: ["a.js"], testFiles: ["a.test.js"] };
    expect((await assess(change, await Repository.open(repo.path))).demands).toEqual([]);
  });

  test("the note is never taken for a giveaway", async () => {
    const fairness = await fairnessOf(
      { "pkg/a.py": "def tidy(\n    text,\n    keep_quotes: bool = default(),\n):\n    pass" },
      { "test_a.py": "a.tidy('x')" },
    );
    const task = withInterfaceNote({ request: "Mend it" }, fairness);
    expect(flagsOf(fairness, originalRequest(task).text)).toEqual([]);
  });

  test("an ordinary word gives a name only in the title or as code", async () => {
    const fairness = await fairnessOf(
      { "pkg/a.py": "def tidy(text):\n    pass" },
      { "test_a.py": "a.tidy('x')" },
    );
    const requests = [
      "Add tidy",
      "Trim\n\nCall it `tidy`.",
      "Trim\n\nAs in tidy(text).",
      "Trim\n\nTo be tidy.",
    ];
    expect(requests.map((request) => flagsOf(fairness, request).length)).toEqual([0, 0, 0, 1]);
  });

  test.each([
    [
      "const atx = /^#{1,6}(?:\\s|$)/;",
      "The rule lacks the `(?:\\s|$)` of the others",
      "Needs a space after `#`",
    ],
    ["if (indent && rest >= indent) cut();", "Check rest >= indent first", "The indent may exceed the rest"],
    ["this.cache = Object.create(null);", "Use `Object.create(null)`", "The cache inherits from Object"],
    ["return parse(shell.quote(name));", "Use shell.quote", "`parse('a b')` splits the name"],
  ])("a request gives %s away with a piece of it", async (line, telling, fair) => {
    const fairness = await fairnessOf({ "src/a.ts": line }, { "a.test.ts": "parse('a b');" });
    expect(flagsOf(fairness, telling)).toMatchObject([{ kind: "giveaway" }]);
    expect(flagsOf(fairness, fair)).toEqual([]);
  });

  test("a source file past the limit is passed over, and the rest is read", async () => {
    const fairness = await fairnessOf(
      {
        "src/big.ts": "export function big() {}\n".padEnd(1_000_001, "\n"),
        "src/a.ts": "export function small() {}",
      },
      { "a.test.ts": "big(small());" },
    );
    expect(fairness.demands.map(({ words }) => words)).toEqual([["small"]]);
  });

  test("a request gives the fix away with its code, and not with its words", async () => {
    const fairness = await fairnessOf(
      { "src/a.ts": "const port = Number(text) || DEFAULTS['port'];" },
      { "a.test.ts": "parse('');" },
    );
    expect(flagsOf(fairness, 'Write `const port = Number(text)||DEFAULTS["port"]` there')).toMatchObject([
      { kind: "giveaway" },
    ]);
    expect(flagsOf(fairness, "fix: fall back to the default port when `text` is no number")).toEqual([]);
  });
});

describe("a package that the fix drops", () => {
  async function dropping(before, after) {
    repo.git("checkout", "--quiet", "--detach", base);
    const change = { base: repo.commit("Before", before), commit: repo.commit("After", after) };
    return assess(
      { id: "t", ...change, fixFiles: Object.keys(after), testFiles: [] },
      await Repository.open(repo.path),
    );
  }
  const npm = (...names) =>
    JSON.stringify({ dependencies: Object.fromEntries(names.map((name) => [name, "^1.0.0"])) }, null, 2);
  const pom = (...names) => names.map((name) => `<artifactId>${name}</artifactId>`).join("\n");
  const setup = (...names) =>
    `setup(\n  install_requires=[\n${names.map((name) => `"${name}",\n`).join("")}])`;

  test.each([
    [
      "one that the code required, and not a tool",
      { "package.json": npm("moment", "moment-timezone", "eslint"), "b.js": 'require("moment");' },
      { "package.json": npm("moment-timezone"), "b.js": "" },
      ["moment"],
    ],
    [
      "one that is imported under another name",
      { "setup.py": setup("a", "b", "c", "d", "e", "beautifulsoup4"), "b.py": "import bs4" },
      { "setup.py": setup("a", "b", "c", "d", "e"), "b.py": "" },
      ["beautifulsoup4"],
    ],
    [
      "one whose list is deleted, and not those that move",
      { "requirements.txt": "Flask==2.0\nsix==1.16", "b.py": "import six" },
      {
        "requirements.txt": null,
        "pyproject.toml": '[tool.poetry.dependencies.flask]\nx = ["flask"]',
        "b.py": "",
      },
      ["six"],
    ],
    [
      "one of Gradle's",
      { "build.gradle": "api 'com.google.guava:guava:30'", "B.java": "import com.google.common.Strings;" },
      { "build.gradle": "", "B.java": "" },
      ["com.google.guava:guava"],
    ],
    [
      "one that a component used, whose name stays a keyword",
      { "package.json": npm("moment"), "b.vue": 'import moment from "moment";' },
      { "package.json": '{ "keywords": ["moment"] }', "b.vue": "" },
      ["moment"],
    ],
    ...[
      ["pyproject.toml", '[project]\ndependencies = [\n"six (>=1.16,<2.0)",\n]'],
      ["pyproject.toml", "[project]\ndependencies = [\"six ; python_version < '4'\"]"],
      ["pyproject.toml", '[tool.poetry.dependencies]\nsix = "^1.16"'],
      ["setup.cfg", "[options]\ninstall_requires =\n    six\n"],
    ].map(([path, text]) => [
      text,
      { [path]: text, "b.py": "import six" },
      { [path]: "", "b.py": "" },
      ["six"],
    ]),
    [
      "one that a template loaded, and not one that tox.ini still asks for",
      {
        "requirements.txt": "django-widget-tweaks==1",
        "tox.ini": "[testenv]\ndeps =\n    nose\n",
        "b.html": "{% load widget_tweaks nose %}",
      },
      { "requirements.txt": "", "b.html": "" },
      ["django-widget-tweaks"],
    ],
    [
      "none that another manifest still lists",
      { "package.json": npm("lodash"), "a/package.json": npm("lodash"), "a/b.js": 'require("lodash");' },
      { "a/package.json": npm(), "a/b.js": 'const _ = require("lodash");' },
      [],
    ],
    [
      "none that is spelled anew, or that another package now provides",
      { "requirements.txt": "typing_extensions==4\npsycopg2==2", "b.py": "import psycopg2\nimport os" },
      { "requirements.txt": "typing-extensions==4\npsycopg2-binary==2", "b.py": "from psycopg2 import sql" },
      [],
    ],
    [
      "no linter, where the code imports what it did",
      { "requirements-dev.txt": "flake8==5", "b.py": "from os import path" },
      { "requirements-dev.txt": "ruff==0.4", "b.py": "from os import path, sep" },
      [],
    ],
    [
      "none that moves to Gradle's catalogue, and no module of the build",
      { "build.gradle": "api 'org.x:y:1'\napi project(':core')", "B.java": "import java.util.List;" },
      {
        "build.gradle": "api libs.y",
        "gradle/libs.versions.toml": 'y = { group = "org.x", name = "y" }',
        "B.java": "",
      },
      [],
    ],
    [
      "none of Maven's, which stay installed",
      { "pom.xml": pom("guava", "gson"), "B.java": "import com.google.common.base.Strings;" },
      { "pom.xml": pom("gson"), "B.java": "" },
      [],
    ],
    [
      "none that is only upgraded",
      { "requirements.txt": "six==1.15", "b.py": "import six" },
      { "requirements.txt": "six==1.16", "b.py": "from six import moves" },
      [],
    ],
    [
      "none of Go's, which stay installed",
      { "go.mod": "require example.com/x v1.0.0", "b.go": 'import "example.com/x"' },
      { "go.mod": "", "b.go": "" },
      [],
    ],
  ])("is demanded: %s", async (_, before, after, names) => {
    const fairness = await dropping(before, after);
    expect(flagsOf(fairness, "Mend it")).toMatchObject(names.map((value) => ({ kind: "package", value })));
  });

  test("is named in the note, once", async () => {
    const fairness = await dropping(
      { "package.json": npm("moment"), "b.js": 'require("moment");' },
      { "package.json": npm(), "b.js": "" },
    );
    const noted = (request) => originalRequest(withInterfaceNote({ request }, fairness)).text;
    expect(noted(noted("Mend it"))).toBe(
      "Mend it\n\nDo without these packages, which the project is dropping:\n- moment",
    );
    expect(flagsOf(fairness, noted("Mend it"))).toEqual([]);
  });
});

test("a written field gives the fix away with the faulty line, or with its file's name alone", () => {
  const fixDiff =
    "--- a/src/cart.ts\n+++ b/src/cart.ts\n@@ -1 +1 @@\n-return prices.reduce(add);\n+return prices.reduce(add, 0);\n";
  const leaks = (text) => leaksOf(text, "An empty cart crashes", { fixDiff, testDiff: "" });
  expect(leaks("It throws at `return prices.reduce(add);`.")).toEqual(["return prices.reduce(add);"]);
  expect(leaks("Something in cart.ts throws.")).toEqual(["cart.ts"]);
  expect(leaks("An empty cart should cost 0.")).toEqual([]);
});
