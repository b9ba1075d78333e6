import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { FIELDS_OF, presentFields } from "../../src/domain/family.js";
import { splitRequest } from "../../src/requests/split/split.js";
import { mergerate, mergerateJson } from "../support/cli.js";
import { fields } from "../support/families.js";
import { needsReferenceData, referenceData, temporaryFolder, writeFiles } from "../support/folders.js";

const FENCED = "```js\n# not a heading\nparse('')\n\n// it should not be cut here. Nor here.\n```";

describe("the split without a model", () => {
  test("follows an issue form, and drops its headings and boilerplate", () => {
    const request = `[Bug]: parse crashes
<!-- Thanks for filing!
### Do not delete this -->
### What happened?
It throws on an empty string.

### Steps to reproduce
${FENCED}

### Expected behavior
An empty list.

### Node version
20.19

### Screenshots
_No response_

### Checklist
- [x] I searched the existing issues

### Additional context
Seen since the rewrite.`;
    expect(splitRequest(request)).toEqual({
      type: "bug",
      fields: fields({
        P: "[Bug]: parse crashes\n\nIt throws on an empty string.",
        D: "An empty list.",
        R: FENCED,
        E: "### Node version\n20.19",
        A: "Seen since the rewrite.",
      }),
    });
  });

  test("finds the fields of plain prose, with unfenced code whole", () => {
    const code = "from shop import total\n\ndef check():\n\treturn total([])";
    const request = `total() fails on an empty cart\nIt raises an error. I would expect 0.\n${code}\nI'm using Python 3.12. Thanks!`;
    expect(splitRequest(request).fields).toEqual(
      fields({
        P: "total() fails on an empty cart\nIt raises an error.",
        D: "I would expect 0.",
        R: code,
        E: "I'm using Python 3.12.",
        A: "Thanks!",
      }),
    );
  });

  test.each(["Seen on Node 22.3, Ubuntu 24.04.", "This happens with Python 3.12 and pip 24.0."])(
    "takes %j for the environment",
    (E) => {
      const P = "The export crashes on an empty list.";
      expect(splitRequest(`${P} ${E}`).fields).toEqual(fields({ P, E }));
    },
  );

  test("keeps a wrapped sentence of a commit message together", () => {
    const desired = "A port that is left out of the address should fall back to the\nscheme's default.";
    expect(splitRequest(`fix: wrong port\n\n${desired}`).fields).toEqual(
      fields({ P: "fix: wrong port", D: desired }),
    );
  });

  test("cuts one sentence where it turns to what should happen", () => {
    expect(splitRequest("login crashes with no password, it should show an error").fields).toEqual(
      fields({ P: "login crashes with no password,", D: "it should show an error" }),
    );
  });

  test("gives a feature its motivation", () => {
    expect(
      splitRequest("Add a --quiet flag\n\nCurrently our CI logs are too long to read. See also #12."),
    ).toEqual({
      type: "feature",
      fields: fields({
        P: "Add a --quiet flag",
        M: "Currently our CI logs are too long to read.",
        A: "See also #12.",
      }),
    });
  });

  test("keeps what the author wrote after a comment, and a comment that never closes", () => {
    expect(splitRequest("It crashes\n<!-- describe it -->on Mondays\n\n<!-- and Fridays").fields.P).toMatch(
      /on Mondays\s+<!-- and Fridays/,
    );
  });

  test.each([
    [
      "a title with a template's word",
      "# Wrong version shown\n\nIt says 1.",
      { P: "# Wrong version shown\n\nIt says 1." },
    ],
    ["what is unexpected", "Crash\n## Unexpected behavior\nKeys vanish.", { P: "Crash\n\nKeys vanish." }],
    ["None as the outcome", "Crash\n### Expected\nNone", { P: "Crash", D: "None" }],
    ["a subheading", "Crash\n## Expected\n### On Mac\nIt opens.", { P: "Crash", D: "### On Mac\nIt opens." }],
    [
      "labels within lines",
      "Crash\n\n**Expected behavior:** A file. It has rows.\n**Additional context:** Since May.",
      {
        P: "Crash",
        D: "**Expected behavior:** A file. It has rows.",
        A: "**Additional context:** Since May.",
      },
    ],
    [
      "plain headings",
      "crash\n\nexpected result:\nA file\n\n*Actual result:*\n500",
      { P: "crash\n\n500", D: "A file" },
    ],
    [
      "a prompt that was left in",
      "Crash\n**Expected behavior**\nA clear and concise description of what you expected to happen.",
      { P: "Crash" },
    ],
    [
      "a Chinese form",
      "保存时崩溃\n### 环境\nWindows\n### 期望行为\n正常保存。",
      { P: "保存时崩溃", D: "正常保存。", E: "### 环境\nWindows" },
    ],
    ["a new thing that fails", "Crash on creating a new user", { P: "Crash on creating a new user" }],
  ])("reads %s, with either line ending", (_, request, expected) => {
    for (const ending of ["\n", "\r\n"]) {
      const split = JSON.stringify(splitRequest(request.replaceAll("\n", ending))).replaceAll("\\r", "");
      expect(JSON.parse(split)).toEqual({ type: "bug", fields: fields(expected) });
    }
  });

  test("adds nothing and repeats nothing, whatever the text", () => {
    const piece = fc.constantFrom(
      ...[
        "```",
        "~~~",
        "<!--",
        "-->",
        "### Expected",
        "**Steps to reproduce**",
        "Description",
        "- [x] ok",
        ">>> f(1)",
        "# note",
      ],
      ...[
        "It should work.",
        "x = 1",
        "e.g. this, it should",
        "`a. b`",
        "\n",
        "\r\n",
        "\r",
        "\n\n",
        " ",
        "\t",
        "😀",
        "No",
      ],
    );
    const characters = (text) => [...text.replace(/\s/g, "")];
    const request = fc
      .array(fc.oneof(piece, fc.string()), { maxLength: 40 })
      .map((pieces) => pieces.join(""));
    fc.assert(
      fc.property(request, (text) => {
        const { type, fields } = splitRequest(text);
        expect(FIELDS_OF[type]).toEqual(expect.arrayContaining(presentFields(fields)));
        expect(surplus(characters(Object.values(fields).join("")), characters(text))).toEqual([]);
      }),
      { seed: 1, numRuns: 500 },
    );
  });

  test("on SWE-bench Verified, adds no word, keeps fenced code whole and loses only template text", (context) => {
    needsReferenceData(context);
    const lines = readFileSync(referenceData("requests", "swebench-verified.tasks.jsonl"), "utf8")
      .trim()
      .split("\n");
    const words = (text) => text.replaceAll("-->", " ").match(/\S+/g) ?? [];
    const template =
      /^\s*(#{1,6} .*|\*\*[^*]+\*\*:?|\*(Actual|Expected)[ a-z]*\*|[A-Z][A-Za-z ]{1,40} ?[:?]?|_No response_|(A clear and concise description of|If applicable, add screenshots|Add any other context) .*|\(last modified by .*\)|- \[[ xX]\] .*|(<\/?details>\s*)?(<summary>.*<\/summary>)?|[-=_*]+|n\/?a|no|none)\.?\s*$/gim;
    expect(lines).toHaveLength(500);
    for (const { instance_id: id, problem_statement: text } of lines.map((line) => JSON.parse(line))) {
      const texts = Object.values(splitRequest(text).fields).filter(Boolean);
      const kept = words(texts.join("\n"));
      const authored = text.replace(/<!--.*?-->/gs, " ");
      expect(surplus(kept, words(text)), id).toEqual([]);
      expect(surplus(words(authored.replace(template, "")), kept), id).toEqual([]);
      if (authored.match(/```/g)?.length !== authored.match(/^```\w*\s*$/gm)?.length) continue;
      for (const block of authored.match(/^```.*?^```/gms)?.filter((code) => text.includes(code)) ?? [])
        expect(
          texts.some((field) => field.includes(block)),
          `${id}: ${block}`,
        ).toBe(true);
    }
  });
});

/** The items of `some` that `all` lacks, counting repeats. */
function surplus(some, all) {
  const counts = new Map();
  for (const item of all) counts.set(item, (counts.get(item) ?? 0) + 1);
  return some.filter((item) => counts.set(item, (counts.get(item) ?? 0) - 1).get(item) < 0);
}

describe("requests split", () => {
  test("reads SWE-bench's rows and a spreadsheet alike, outside any repository", async () => {
    await using folder = temporaryFolder();
    writeFiles(folder.path, {
      "a.jsonl": JSON.stringify({
        instance_id: "007",
        problem_statement: "Export crashes\n\nIt should finish.",
      }),
      "a.csv": "\ufeffOpen tickets;;\r\n\r\nID;Title;Description\r\n007;Export crashes;It should finish.\r\n",
    });
    for (const file of ["a.jsonl", "a.csv"]) {
      expect((await mergerateJson(folder, ["requests", "split", file])).families).toEqual([
        {
          id: "007",
          type: "bug",
          written: [],
          fields: { P: "Export crashes", D: "It should finish.", R: null, E: null, M: null, A: null },
        },
      ]);
    }
  });

  test("keeps a title with which the text merely begins", async () => {
    await using folder = temporaryFolder();
    writeFiles(folder.path, { "a.csv": "id,title,body\n1,Crash,Crashes on save.\n" });
    const { families } = await mergerateJson(folder, ["requests", "split", "a.csv"]);
    expect(families[0].fields.P).toBe("Crash\n\nCrashes on save.");
  });

  test("names a repeated id, and a missing column", async () => {
    await using folder = temporaryFolder();
    writeFiles(folder.path, { "twice.csv": "id,text\na,one\na,two\n", "other.csv": "id,words\na,one\n" });
    expect(await mergerate(folder, ["requests", "split", "twice.csv"])).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('"a" is there twice'),
    });
    expect(await mergerate(folder, ["requests", "split", "other.csv"])).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining("--text-column"),
    });
  });
});

describe("requests check", () => {
  test.each([
    ["crashes on empty input, fix it", 1, "D"],
    ["crashes on empty input, it should print nothing", 0, null],
    ["add a dark mode", 1, "M"],
    [JSON.stringify({ prompt: "add a dark mode because the office is dim" }), 0, null],
  ])("%s exits with %i", async (input, status, missing) => {
    await using folder = temporaryFolder();
    const { exitCode, stdout } = await mergerate(folder, ["requests", "check", "--json"], { input });
    expect(exitCode).toBe(status);
    expect(JSON.parse(stdout)).toMatchObject({ missing, question: missing && expect.stringMatching(/\?$/) });
  });

  test("takes no request for unusable input", async () => {
    await using folder = temporaryFolder();
    expect((await mergerate(folder, ["requests", "check"], { input: " \n" })).exitCode).toBe(2);
  });
});
