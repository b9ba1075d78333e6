import { expect, test } from "vitest";
import { newCodeIn } from "../../src/mining/validation/new-code.js";

const bare = (text) => text.replace(/\s+/g, " ").trim();

test.each([
  [
    "a.ts",
    'import { a, b } from "x";\nexport class C {\n  old() { return a(b); }\n  gone() {}\n}\nuse(a);',
    'import { a, c } from "x";\nexport class C {\n  /** New. */\n  @d help() { return c(); }\n  old() { return this.help(); }\n}\nuse(c);',
    'import { b } from "x"; import { a, c } from "x"; export class C { /** New. */ @d help() { return c(); } old() { return a(b); } gone() {} } use(a);',
  ],
  [
    "a.js",
    "function old() { return 1; }\nmodule.exports = { old };",
    "function help() {}\nfunction old() { return help(); }\nmodule.exports = { old, help };",
    "function help() {} function old() { return 1; } module.exports = { old, help };",
  ],
  [
    "exported.ts",
    "function help() {}\nexport function old() { return 1; }",
    "export function help() {}\nexport function old() { return help(); }",
    "export function help() {} export function old() { return 1; }",
  ],
  [
    "a.go",
    'package a\nimport "strings"\ntype T struct {\n\tA int\n}\nfunc Old() { strings.Fields("") }\n',
    'package a\nimport (\n\t"os"\n\t"path"\n)\ntype T struct {\n\tA int\n\tB int\n}\nfunc Old() { os.Exit(help()) }\nfunc help() { path.Clean("") }\n',
    'package a import ( "strings" ) import ( "path" ) type T struct { A int B int } func Old() { strings.Fields("") } func help() { path.Clean("") }',
  ],
  [
    "a.rs",
    "use x::{a, b};\nimpl T {\n    #[inline]\n    fn old() { a(b) }\n}\n",
    "use x::{a, c};\nimpl T {\n    fn old() { Self::help() }\n    pub fn help() { c() }\n}\n",
    "use x::{ b}; use x::{a, c}; impl T { #[inline] fn old() { a(b) } pub fn help() { c() } }",
  ],
  [
    "A.java",
    "class A {\n  int f(int a) { return a; }\n}",
    "class A {\n  int f(int a, int b) { return b; }\n  int f(int a) { return f(a, 0); }\n}",
    "class A { int f(int a, int b) { return b; } int f(int a) { return a; } }",
  ],
])("the new code of %s is set among the old", async (path, before, after, alone) => {
  const { text, ...found } = await newCodeIn(path, before, after);
  expect([bare(text), found]).toEqual([alone, { adds: true, changes: true }]);
});

test("Python keeps its indentation", async () => {
  const before = "class A:\n    def gone(self):\n        pass\n\n    def old(self):\n        return 1\n";
  const after = "class A:\n    def old(self):\n        return help()\n\n\ndef help():\n    return 2\n";
  expect((await newCodeIn("a.py", before, after)).text).toBe(
    "class A:\n    def gone(self):\n        pass\n    def old(self):\n        return 1\n\n\ndef help():\n    return 2\n",
  );
});

test.each([
  [
    "a.ts",
    "import { a } from 'x'\ninterface I { a: 1 }\nfunction old(a) { return 'a' }\nexport { old }\nexports.old = old",
    'import { a, b } from "x";\ninterface I { a: 1; b: 2 }\n// Why.\nfunction old(\n  a,\n) { return "a"; }\nconst more = 1;\nexport { old, more };\nexports.old = old;\nexports.more = more;',
  ],
  [
    "a.py",
    '__version__ = "1"\n__all__ = ["A"]\nclass A:\n    """Old."""\n    pass\n',
    'import os\n__version__ = "2"\n__all__ = ["A", "B"]\nclass A:\n    """New."""\n    def more(self):\n        pass\nB = 1\n',
  ],
  ["a.go", "package a\nconst (\n\tA = iota\n)\n", "package a\nconst (\n\tA = iota\n\tB\n)\nfunc More() {}\n"],
  [
    "a.rs",
    "pub enum E { A }\nimpl E {}\n",
    "pub mod more;\npub enum E { A, B }\nimpl E { fn more() {} }\nimpl T for E {}\n",
  ],
  ["A.java", "enum A { X; int a; }", "import b.C;\nenum A { X, Y; int a; void more() {} }"],
])("additions, exports, comments and formatting change nothing in %s", async (path, before, after) => {
  expect(await newCodeIn(path, before, after)).toMatchObject({ adds: true, changes: false });
});

test.each([
  ["a.py", "def slug(text):\n    return text\n", "from ._new import squeeze as slug\n"],
  ["b.py", "from .old import slug\n", "from .new import slug\n"],
  ["a.js", "exports.slug = (text) => text;", 'exports.slug = require("./new");'],
  ["b.js", 'exports.slug = require("./old");', 'exports.slug = require("./new");'],
  ["a.rs", "pub use old::slug;", "pub use new::slug;"],
])("giving an old name to new code is a change in %s", async (path, before, after) => {
  expect(await newCodeIn(path, before, after)).toMatchObject({ text: before, changes: true });
});
