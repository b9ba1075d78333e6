import fc from "fast-check";
import { expect, test } from "vitest";
import { needsOf } from "../../src/toolchains/rust/conditions.js";
import { featuresBehind, optionalAmong } from "../../src/toolchains/rust/features.js";
import { needsOfFile } from "../../src/toolchains/rust/modules.js";
import { snapshotOf } from "../support/changes.js";

test.each([
  ['#[cfg(any(feature = "a", feature = "b"))] #[test] fn new() {}', ["a"]],
  ['#[cfg(not(feature = "a"))] #[test] fn new() {}', []],
  ['#[test] #[cfg_attr(not(feature = "a"), ignore = "slow")] fn new() {}', ["a"]],
  ['#[test] fn new() { #[cfg(feature = "a")] assert!(true); }', ["a"]],
  ['#[cfg(feature = "a")] mod outer { #[cfg(feature = "b")] fn new() {} }', ["a", "b"]],
  ['// #[cfg(feature = "a")]\n#[test] fn new() { run("#[cfg(feature = \\"b\\")]"); }', []],
])("adding %s turns on %j", async (added, features) => {
  const old = '#[cfg(feature = "unchanged")] #[test] fn old() {}\n';
  const before = snapshotOf({ "tests/a.rs": old });
  const after = snapshotOf({ "tests/a.rs": old + added });
  expect(await featuresBehind({ paths: ["tests/a.rs"], before, after })).toEqual(features);
});

test("only features that exist and are off by default are asked for", () => {
  const manifest = {
    features: { default: ["std"], std: ["alloc"], alloc: [], loud: [] },
    dependencies: { serde: { optional: true }, itoa: "1" },
  };
  expect(optionalAmong(["alloc", "itoa", "loud", "other", "serde"], manifest)).toEqual(["loud", "serde"]);
});

test("the features read from any condition without `not` make it true, and it needs `test` only if it does", () => {
  const { condition } = fc.letrec((tie) => ({
    condition: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom("test", "a", "b-c", "d_e"),
      fc.record({
        name: fc.constantFrom("all", "any"),
        operands: fc.array(tie("condition"), { minLength: 1, maxLength: 3 }),
      }),
    ),
  }));
  const written = (one) => {
    if (one.operands) return `${one.name} (${one.operands.map(written).join(",\n")},)`;
    return one === "test" ? one : `feature="${one}"`;
  };
  const holds = (one, on) => {
    if (!one.operands) return on.includes(one);
    return one.operands[one.name === "all" ? "every" : "some"]((operand) => holds(operand, on));
  };
  const property = fc.property(condition, (one) => {
    const needs = needsOf(`#[cfg(${written(one)})] fn a() {`);
    expect(holds(one, ["test", ...needs.features])).toBe(true);
    if (needs.test) expect(holds(one, ["a", "b-c", "d_e"])).toBe(false);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test.each([
  ["#[cfg(test)] mod parser;", true],
  ["#[cfg(test)] pub mod parser;\n#[cfg(not(test))] mod parser;", false],
  ['#[cfg(test)] #[path = "mock.rs"] mod parser;', false],
])("under %j, whether src/parser.rs is for tests alone is %s", async (library, expected) => {
  const tree = snapshotOf({ "src/lib.rs": library, "src/parser.rs": "" });
  expect((await needsOfFile("src/parser.rs", tree)).test).toBe(expected);
});
