// needs: time
import fc from "fast-check";
import Papa from "papaparse";
import { expect, test } from "vitest";
import { InputError } from "../../src/domain/errors.js";
import { FIELDS_OF } from "../../src/domain/family.js";
import { Remedy, splitRemedy } from "../../src/domain/remedy.js";
import { declarationsIn } from "../../src/fairness/declarations.js";
import { filesOf, linesOf } from "../../src/fairness/diff.js";
import { messageDemands } from "../../src/fairness/messages.js";
import { linesAndLiterals } from "../../src/fairness/source.js";
import { readSheet, sheetOf } from "../../src/requests/build/sheet.js";
import { findHistories } from "../../src/requests/profile/histories.js";
import { parseVariant } from "../../src/requests/variants/variant.js";
import { parse } from "../../src/toolchains/parse.js";
import { languageOf } from "../../src/toolchains/registry.js";
import { mergerateCapped } from "../support/capped.js";
import { family } from "../support/families.js";
import { temporaryFolder, writeFiles } from "../support/folders.js";

const SEEDED = { seed: 1, numRuns: 300 };
const SEEDED_ON_DISK = { seed: 1, numRuns: 30 };

const textOf = (pieces, maxLength = 40) =>
  fc.array(fc.constantFrom(...pieces), { maxLength }).map((chosen) => chosen.join(""));
const path = fc.constantFrom("a.ts", "a.py", "a.go", "a.rs", "a.java");
const read = (name, text, reader) => parse(name, text, languageOf(name).syntax, reader);

test("lexing keeps every line in its place, whatever the source", async () => {
  const source = textOf([
    '"',
    "'",
    "`",
    '"""',
    "/*",
    "*/",
    "//",
    "#",
    "\\",
    "\n",
    "\r\n",
    'r#"',
    '"#',
    "(/",
    "/",
    "x",
    ":",
  ]);
  await fc.assert(
    fc.asyncProperty(source, path, async (text, name) => {
      const whole = `${text}\nEND`;
      const { lines, literals } = await read(name, whole, (parsed) => linesAndLiterals(whole, parsed));
      expect(lines.slice(0, -1).filter(({ code }) => code.includes("END"))).toEqual([]);
      expect(["END", ""]).toContain(lines.at(-1).code);
      for (const { first } of literals) expect(first).toBeLessThanOrEqual(lines.length);
    }),
    SEEDED,
  );
});

test("a declaration's name is on its line and in its heading, whatever the source", async () => {
  const source = textOf([
    "export ",
    "function ",
    "def ",
    "func ",
    "pub fn ",
    "public int ",
    "class ",
    "a$",
    "b",
    "(",
    ")",
    "<",
    ">",
    ", ",
    " = ",
    ": ",
    " {",
    "\n",
    "\t",
    '"',
  ]);
  await fc.assert(
    fc.asyncProperty(source, path, async (text, file) => {
      const declared = await read(file, text, (parsed) => declarationsIn(parsed, languageOf(file).syntax));
      for (const { name, line, heading } of declared) {
        expect(text.split("\n")[line - 1]).toContain(name);
        expect(heading).toContain(name);
      }
    }),
    SEEDED,
  );
});

test("a diff gives back its added lines, even those that look like its own headers", () => {
  const line = textOf(["++ b/x", "-- a/x", "@@ -1 +1 @@", "diff --git", "\\", " ", "x"], 3);
  fc.assert(
    fc.property(fc.array(line, { minLength: 1 }), (lines) => {
      const header = `diff --git a/f b/f\nindex 0000000..abc1234 100644\n--- a/f\n+++ b/f\n@@ -0,0 +1,${lines.length} @@\n`;
      const files = filesOf(header + lines.map((text) => `+${text}\n`).join(""));
      expect(files).toMatchObject([{ path: "f", isNew: false }]);
      expect(linesOf(files, "added")).toEqual(lines);
    }),
    SEEDED,
  );
});

test("demanded wording is the fix's own, and is never what the file said before", async () => {
  const message = textOf(["too ", "long", "size ", "is ", ": ", "%s", "{}", "é", "."], 10);
  const part = (text, before) => ({
    path: "a.py",
    language: languageOf("a.py"),
    before,
    removed: [],
    literals: [{ text, lead: "" }],
  });
  const demandsOf = (fix, expected, before) =>
    messageDemands({
      fix: [part(fix, before)],
      tests: [part(expected, "")],
      templates: [],
      fixtures: [],
      base: { linesSaying: async () => [] },
    });
  await fc.assert(
    fc.asyncProperty(message, message, async (fix, expected) => {
      for (const { value } of await demandsOf(fix, expected, "")) expect(fix).toContain(value);
      const pieces = fix.split(/%s|\{\}/).join("\n");
      expect(await demandsOf(fix, expected, pieces)).toEqual([]);
    }),
    SEEDED,
  );
});

test("a variant's name is refused, or chooses distinct fields that the family has", () => {
  const whole = family("t", "bug", { P: "p", D: "d", R: "r" });
  fc.assert(
    fc.property(textOf(["P", "D", "R", "M", "A", "+", "@", "no-", "full", "own", "x"], 4), (name) => {
      let chosen;
      try {
        chosen = parseVariant(name, [], []).choose(whole);
      } catch (error) {
        expect(error).toBeInstanceOf(InputError);
      }
      if (!Array.isArray(chosen)) return;
      const had = FIELDS_OF.bug.filter((field) => whole.fields[field] && chosen.includes(field));
      expect(chosen.toSorted()).toEqual(had.toSorted());
    }),
    SEEDED,
  );
});

test("a remedy comes off any agent's name", () => {
  fc.assert(
    fc.property(fc.string(), fc.constantFrom(...Remedy.options), (plain, remedy) => {
      expect(splitRemedy(`${plain}+${remedy}`)).toEqual({ plain, remedy });
    }),
    SEEDED,
  );
});

test("a sheet gives back its answers whatever its texts, and holds no formula", async () => {
  await using folder = temporaryFolder();
  const text = textOf(["=1+1", "@", '"', ",", ";", "\n", "é", ":", "a"], 12);
  await fc.assert(
    fc.asyncProperty(textOf(["a", ":", "1e5", ","], 4), text, fc.boolean(), async (id, shownText, passed) => {
      const card = {
        family: `t${id}t`,
        shown: "0e12",
        text: shownText,
        points: [{ name: "type", question: "Right?" }],
      };
      const sheet = sheetOf([card]);
      expect(
        Papa.parse(sheet)
          .data.flat()
          .filter((cell) => /^[=@]/.test(cell)),
      ).toEqual([]);
      writeFiles(folder.path, { "sheet.csv": sheet.replace("Right?,", `Right?,${passed ? "yes" : "no"}`) });
      expect(await readSheet("sheet.csv", folder.path, [card])).toEqual([
        { family: card.family, shown: card.shown, marks: [{ point: "type", passed }] },
      ]);
    }),
    SEEDED_ON_DISK,
  );
});

test("a history gives its first prompt, whatever is logged before it", async () => {
  await using home = temporaryFolder();
  const noise = fc.array(fc.oneof(fc.json({ maxDepth: 2 }), fc.string()), { maxLength: 5 });
  await fc.assert(
    fc.asyncProperty(noise, fc.string({ unit: "grapheme" }), async (lines, typed) => {
      const prompt = JSON.stringify({ type: "user", message: { content: `fix ${typed}` } });
      writeFiles(home.path, { ".claude/projects/p/s.jsonl": [...lines, prompt, '{"type":"us'].join("\n") });
      const [history] = findHistories({ HOME: home.path });
      expect(await history.read()).toEqual([`fix ${typed}`]);
    }),
    SEEDED_ON_DISK,
  );
});

test("huge requests of the most awkward shapes are split within a cap on memory and time", async () => {
  await using folder = temporaryFolder();
  const shapes = [
    "`",
    "` a",
    " ",
    "a",
    "a.",
    "a v1.1",
    "- a\n",
    "<!--\n",
    "# a\n",
    "**",
    "I should ",
    "(",
    "\n",
  ];
  const rows = shapes.map((shape, id) =>
    JSON.stringify({ id, text: `Title\n\nx ${shape.repeat(300_000 / shape.length)}!` }),
  );
  writeFiles(folder.path, { "requests.jsonl": rows.join("\n") });
  const place = { path: folder.path, home: folder.path };
  const { exitCode, stdout } = await mergerateCapped(place, [
    "requests",
    "profile",
    "requests.jsonl",
    "--json",
  ]);
  expect(exitCode).toBe(0);
  expect(JSON.parse(stdout).requests).toBe(shapes.length);
});
