import fc from "fast-check";
import { expect, test } from "vitest";
import { readTranscript, writeTranscript } from "../../src/domain/transcript.js";
import { Output } from "../../src/sandbox/output.js";

test("any output survives in a transcript", () => {
  const output = fc.string({
    unit: fc.oneof(
      fc.constantFrom("\n", " ", "\t", "\r", "---", "#", "\x1b"),
      fc.string({ unit: "binary", maxLength: 2 }),
    ),
  });
  const property = fc.property(output, output, (stdout, stderr) => {
    expect(readTranscript(writeTranscript({ steps: [], stdout, stderr }))).toEqual({
      steps: [],
      stdout,
      stderr,
    });
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("a log that is not ours is read as plain output, though it starts like a transcript", () => {
  const piece = fc.constantFrom("steps:", " ", "\n", "[", "- ", "*a", "stdout: x", '"', "3");
  const log = fc.array(piece).map((pieces) => `steps:${pieces.join("")}`);
  const property = fc.property(fc.oneof(log, fc.string()), (stdout) => {
    expect(readTranscript(stdout)).toEqual({ steps: [], stdout, stderr: "" });
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("output reads whole, though the other stream cuts into a character", () => {
  const property = fc.property(fc.string({ unit: "grapheme" }), (text) => {
    const output = new Output();
    for (const byte of Buffer.from(text)) {
      output.add(Buffer.of(byte), "stdout");
      output.add(Buffer.of(byte), "stderr");
    }
    expect(output.read()).toEqual({ stdout: text, stderr: text });
  });
  fc.assert(property, { seed: 1 });
});
