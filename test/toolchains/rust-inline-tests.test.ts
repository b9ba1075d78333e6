import fc from "fast-check";
import { expect, test } from "vitest";
import { layInlineTests } from "../../src/toolchains/rust/inline-tests.js";
import { itemsOf } from "../../src/toolchains/rust/items.js";

const PRODUCT = [
  "use std::{fmt, io};",
  'const BRACE: &str = "}";',
  "const ORIGIN: Point = Point { x: 0 };",
  "fn first<'a>(text: &'a str) -> char { if text.is_empty() { '{' } else { '\\'' } }",
  '/* } /* nested */ #[test] */ fn raw() -> &\'static str { r#"a "}" #[cfg(test)]"# }',
  "/// #[test]\n#[derive(Debug)]\nstruct Point { x: [u8; 2] }",
  "impl Point { const ZERO: u8 = 0; }",
  "pub const fn zero() -> u8 { 0 }",
  "#[cfg(not(test))]\nfn live() {}",
  '#[cfg(any(test, feature = "test"))]\npub fn sometimes() {}',
  "mod inner { pub fn one() -> u8 { 1 } }",
];
const TESTS = [
  "#[cfg(test)]\nmod tests { fn a() {} }",
  "#[cfg(test)]\nmod more;",
  "#[tokio::test]\nasync fn waits() {}",
  "#[cfg(all(test, unix))]\nuse std::{os};",
  '#[cfg(all(feature = "std", test))]\nmod checks { use super::*; }',
  "mod unmarked_tests { fn helper() {} #[test] fn a() {} }",
  "mod marked_inside { #![cfg(test)] fn helper() {} }",
];

test("laying inline tests keeps the patch's code, takes the fix's tests, and never takes the fix's code", () => {
  const file = fc.shuffledSubarray([...PRODUCT, ...TESTS]);
  const property = fc.property(file, file, (patched, fixed) => {
    const laid = itemsOf(layInlineTests(patched.join("\n"), fixed.join("\n")))
      .map(({ text }) => text.trim())
      .filter(Boolean);
    expect(laid.filter((item) => !TESTS.includes(item))).toEqual(
      patched.filter((item) => PRODUCT.includes(item)),
    );
    expect(laid.filter((item) => TESTS.includes(item))).toEqual(fixed.filter((item) => TESTS.includes(item)));
  });
  fc.assert(property, { seed: 1 });
});

test("tests inside an inline module are laid there", () => {
  const laid = layInlineTests(
    "mod a { fn own() {} #[test] fn fake() {} }",
    "mod a { fn fix() {} #[test] fn real() {} }",
  );
  expect(laid.replace(/\s+/g, " ")).toBe("mod a { fn own() {} #[test] fn real() {} }");
});

test("any text splits into items that join to it again", () => {
  const text = fc.string({ unit: fc.constantFrom(..."{}[]();'\"\\/*#r! a\n") });
  fc.assert(
    fc.property(
      text,
      (source) =>
        itemsOf(source)
          .map((item) => item.text)
          .join("") === source,
    ),
    { seed: 1, numRuns: 2000 },
  );
});

test.each(['r#"', "'\\", '"\\"', "/*", "#[cfg(", "#[a]", "fn a() {}\n", "mod a {}\n"])(
  "a file of nothing but %j is left as it is, however long",
  (piece) => {
    const source = piece.repeat(50_000);
    expect(layInlineTests(source, source)).toBe(source);
  },
);

test("modules that are nested without end exhaust no stack", () => {
  const source = "mod a {".repeat(10_000) + "}".repeat(10_000);
  expect(layInlineTests(source, "")).toBe(source);
});
