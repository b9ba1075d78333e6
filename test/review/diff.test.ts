import { createTwoFilesPatch } from "diff";
import fc from "fast-check";
import { expect, test } from "vitest";
import { diffFiles } from "../../src/ui/diff/files.js";
import { segmentsOf } from "../../src/ui/diff/segments.js";

test("a diff with all its context is the old file and the new, with their line numbers", () => {
  const text = fc.array(fc.constantFrom("a", "b", "c", "", "+d", "-- e", "\\ f", "@@"), {
    minLength: 1,
    maxLength: 40,
    size: "max",
  });
  fc.assert(
    fc.property(text, text, fc.nat(3), (before, after, context) => {
      const [from, to] = [before, after].map((lines) => `${lines.join("\n")}\n`);
      const [file] = diffFiles(createTwoFilesPatch("a/x", "b/x", from, to, "", "", { context }), 1000);
      const rows = segmentsOf({ ...file, base: before }).flatMap((segment) => segment.rows);
      for (const [side, lines] of Object.entries({ before, after })) {
        const shown = rows.filter((row) => row[side]).map((row) => [row[side], row.text]);
        expect(shown).toEqual(lines.map((line, at) => [at + 1, line]));
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("any text can be shown as a patch", () => {
  const line = fc.oneof(
    fc.string(),
    fc.constantFrom("--- a/x", "+++ b/x", "@@ -1,2 +1 @@", "diff --git a/x b/x"),
  );
  fc.assert(
    fc.property(fc.array(line), (lines) => Array.isArray(diffFiles(lines.join("\n"), 100))),
    { seed: 1 },
  );
});

test("past the limit on lines, a file is named and its lines are left out", () => {
  const added = (path, lines) =>
    `--- /dev/null\n+++ b/${path}\n@@ -0,0 +1,${lines} @@\n${"+x\n".repeat(lines)}`;
  expect(diffFiles(added("huge", 300_000) + added("small", 2), 30_000)).toMatchObject([
    { path: "huge", hunks: [], remark: "300,000 lines, too many to show." },
    { path: "small", hunks: [{ lines: ["+x", "+x"] }] },
  ]);
});
