import { InvalidArgumentError } from "commander";
import fc from "fast-check";
import { expect, test } from "vitest";
import { count, dollars, fraction, integer, points, port } from "../../src/cli/flag-values.js";

const typed = fc.oneof(fc.string(), fc.double().map(String), fc.integer().map(String));

test.each([
  ["count", count, (value) => Number.isSafeInteger(value) && value >= 1],
  ["integer", integer, Number.isSafeInteger],
  ["dollars", dollars, (value) => value > 0 && value < Infinity],
  ["port", port, (value) => Number.isInteger(value) && value >= 0 && value <= 65_535],
  ["fraction", fraction, (value) => value > 0 && value <= 1],
  ["points", points, (value) => value >= 0 && value < 1],
])("%s gives a number in its range, or says what to give", (_name, parse, isInRange) => {
  fc.assert(
    fc.property(typed, (text) => {
      try {
        return isInRange(parse(text)) && text.trim() !== "";
      } catch (error) {
        return error instanceof InvalidArgumentError && error.message.startsWith("Give ");
      }
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("points are per cent, and what looks like a fraction or a decimal comma is refused", () => {
  expect([points("5"), points("0"), dollars("12.50")]).toEqual([0.05, 0, 12.5]);
  expect(() => points("0.05")).toThrow("such as 5 for 5%");
  expect(() => dollars("12,50")).toThrow("such as 12.50");
});
