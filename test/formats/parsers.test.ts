import fc from "fast-check";
import Papa from "papaparse";
import { afterAll, expect, test } from "vitest";
import { InputError } from "../../src/domain/errors.js";
import { withoutCanary } from "../../src/exchange/harbor/read-task.js";
import { countOutsideQuotes } from "../../src/formats/files/extent.js";
import { parseJson } from "../../src/formats/files/json.js";
import { readRequests } from "../../src/formats/request-table.js";
import { emptyVerdict, parseVerdict } from "../../src/formats/results/verdict.js";
import { parseDay } from "../../src/formats/table/dates.js";
import { delimitedGrid } from "../../src/formats/table/delimited.js";
import { decimalMarkOf, parseNumber } from "../../src/formats/table/numbers.js";
import { readTickets, TICKET_KEY } from "../../src/formats/tickets.js";
import { readVotes } from "../../src/formats/votes/read-votes.js";
import { temporaryFolder, writeFiles } from "../support/folders.js";
import { outcomes, resultsOf } from "../support/result-files.js";

const SEEDED = { seed: 1 };
const FEW = { seed: 1, numRuns: 40 };

const folder = temporaryFolder();
afterAll(() => folder[Symbol.asyncDispose]());

const prose = fc
  .string({ unit: fc.constantFrom(...'ab é,;|\t\n"#'), maxLength: 12 })
  .map((text) => `x${text}x`);
const dialects = fc.record({
  delimiter: fc.constantFrom(",", ";", "\t"),
  newline: fc.constantFrom("\n", "\r\n"),
});

/** Saves the rows as a CSV file, whose line breaks are all of one kind, and returns its name. */
function saved(rows, { delimiter = ",", newline = "\n" } = {}) {
  const text = Papa.unparse(rows, { delimiter, newline: "\n" }).replaceAll("\n", newline);
  writeFiles(folder.path, { "saved.csv": text });
  return "saved.csv";
}

test("any cells come back, whatever the separator", () => {
  const cell = fc.string({ unit: fc.constantFrom(...'ab1 ,;|\t\n"é'), maxLength: 6 });
  const rows = fc.array(
    fc.tuple(cell, cell).map((cells) => ["x", ...cells]),
    { maxLength: 8 },
  );
  fc.assert(
    fc.property(rows, fc.constantFrom(",", ";", "\t", "|"), (body, delimiter) => {
      const all = [["system", "task", "note"], ...body];
      const grid = delimitedGrid(
        Papa.unparse(all, { delimiter, newline: "\n" }),
        "r.csv",
        new Set(["system", "task"]),
      );
      expect(grid.rows.map(({ cells }) => cells)).toEqual(all);
    }),
    SEEDED,
  );
});

test("a number comes back from any locale", () => {
  fc.assert(
    fc.property(
      fc.integer(),
      fc.constantFrom("en-US", "de-DE", "fr-FR", "de-CH", "en-IN"),
      (cents, locale) => {
        const text = (cents / 100).toLocaleString(locale, { minimumFractionDigits: 2 });
        expect(parseNumber(text, decimalMarkOf(text))).toBe(cents / 100);
      },
    ),
    SEEDED,
  );
});

test("a day comes back from any common form", () => {
  fc.assert(
    fc.property(
      fc.date({ min: new Date("2000-01-01"), max: new Date("2090-01-01"), noInvalidDate: true }),
      (date) => {
        const local = (locale, dateStyle) => date.toLocaleDateString(locale, { dateStyle, timeZone: "UTC" });
        const forms = [
          date.toISOString(),
          date.toUTCString(),
          `${date.getTime()}`,
          local("de-DE", "medium"),
          local("en-GB", "short"),
          local("en-US", "long"),
        ];
        const days = [
          ...forms.map((form) => parseDay(form, "day-first")),
          parseDay(local("en-US", "short"), "month-first"),
        ];
        expect(new Set(days)).toEqual(new Set([date.toISOString().slice(0, 10)]));
      },
    ),
    SEEDED,
  );
});

test("mending NaN leaves the rest of a JSON line alone", () => {
  fc.assert(
    fc.property(fc.string(), fc.double({ min: -1e14, max: 1e14, noNaN: true }), (text, number) => {
      const line = JSON.stringify({ text: `${text}: NaN,`, number });
      const { documents } = parseJson(`${line.slice(0, -1)}, "odd": NaN}`, "r.json");
      expect(documents[0].value).toEqual({ ...JSON.parse(line), odd: null });
    }),
    SEEDED,
  );
});

test("any text is a number, a day, a verdict or JSON, or is refused", () => {
  const unit = fc.constantFrom(...'0129.,-/:e%$ T{}[]"\\\n', "Mar", "NaN", "pass", "//");
  fc.assert(
    fc.property(fc.string({ unit }), (text) => {
      expect(Number.isFinite(parseNumber(text, decimalMarkOf(text) ?? ".") ?? 0)).toBe(true);
      expect(parseDay(text, "day-first") ?? "2025-01-31").toMatch(/^\d{4}-\d\d-\d\d$/);
      expect([true, false, null, undefined]).toContain(parseVerdict(text)?.resolved);
      expect(emptyVerdict(text).resolved).not.toBe(true);
      try {
        parseJson(text, "file");
      } catch (error) {
        expect(error).toBeInstanceOf(InputError);
      }
    }),
    { ...SEEDED, numRuns: 1000 },
  );
});

test("cells and values are counted as their parsers would find them", () => {
  fc.assert(
    fc.property(
      fc.array(fc.tuple(prose, prose), { minLength: 1 }),
      fc.array(fc.string(), { minLength: 1 }),
      (rows, texts) => {
        expect(countOutsideQuotes(`${Papa.unparse(rows)}\n`, ",\n")).toBe(2 * rows.length);
        expect(countOutsideQuotes(JSON.stringify(texts), ",[{", "\\")).toBe(texts.length);
      },
    ),
    SEEDED,
  );
});

test("a matrix gives the same trials, whether long, wide or turned", () => {
  const verdict = fc.constantFrom("1", "0", "PASS", "fail", "n/a");
  return fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(verdict, verdict), { maxLength: 5 }), async (drawn) => {
      const rows = [["1", "0"], ["0", "1"], ...drawn].map((cells, at) => [`t${at}`, ...cells]);
      const wide = [["task", "a", "b"], ...rows];
      const turned = ["system", "a", "b"].map((name, at) => [name, ...rows.map((row) => row[at])]);
      const long = [
        ["task", "system", "resolved"],
        ...rows.flatMap(([task, a, b]) => [
          [task, "a", a],
          [task, "b", b],
        ]),
      ];
      const read = async (table) => outcomes(await resultsOf({ "r.csv": Papa.unparse(table) }));
      // A task that nobody was scored on has no verdict to tell its column by.
      const scored = (lines) => lines.filter((line) => !line.endsWith("null"));
      expect(await read(wide)).toEqual(await read(long));
      expect(scored(await read(turned))).toEqual(scored(await read(long)));
    }),
    FEW,
  );
});

test("requests and tickets come back as they were written", () =>
  fc.assert(
    fc.asyncProperty(fc.array(prose, { minLength: 1 }), dialects, async (texts, dialect) => {
      const rows = texts.map((text, at) => [`shop-${at}`, "Mend it", text]);
      const file = saved([["Issue key", "Summary", "Description"], ...rows], dialect);
      const tickets = await readTickets(file, folder.path);
      expect([...tickets.values()]).toMatchObject(
        texts.map((description, at) => ({ key: `SHOP-${at}`, description })),
      );
      expect(await readRequests(file, folder.path, {})).toEqual(
        rows.map(([id, title, text]) => ({ id, text: `${title}\n\n${text}` })),
      );
    }),
    FEW,
  ));

test("a ticket's key is found in any branch's name", () => {
  const key = fc.stringMatching(/^[A-Z][A-Z\d]{1,9}-\d{1,6}$/);
  fc.assert(
    fc.property(
      key,
      fc.constantFrom("", "fix/", "[", "Closes "),
      fc.constantFrom("", "-login", "]", ": x"),
      (wanted, before, after) => {
        expect(`${before}${wanted}${after}`.match(TICKET_KEY)).toEqual([wanted]);
      },
    ),
    SEEDED,
  );
});

test("votes are the same by side, by name in any letter case, and by marks", () =>
  fc.assert(
    fc.asyncProperty(
      fc.array(fc.constantFrom("a", "b", "tie", undefined)),
      dialects,
      async (drawn, dialect) => {
        const winners = ["a", ...drawn];
        const layouts = [
          { header: ["winner"], a: ["Left"], b: ["model_b"], tie: ["tie (bothbad)"] },
          { header: ["vote"], a: ["OPUS"], b: ["Zoë"], tie: ["draw"] },
          { header: ["winner_model_a", "winner_model_b"], a: [1, 0], b: [0, 1], tie: [0, 0] },
        ];
        for (const layout of layouts) {
          const rows = winners.map((winner, at) => [
            at % 2 ? "opus" : "Opus",
            "Zoë",
            ...(layout[winner] ?? []),
          ]);
          const file = saved([["left", "right", ...layout.header], ...rows], dialect);
          const { votes } = await readVotes(file, { directory: folder.path });
          expect(votes).toEqual(winners.filter(Boolean).map((winner) => ({ a: "Opus", b: "Zoë", winner })));
        }
      },
    ),
    FEW,
  ));

test("an instruction loses its opening canary lines, and nothing else", () => {
  const canaries = fc.array(fc.constantFrom("<!-- harbor-canary GUID 1 -->", " # CANARY 2\r", ""));
  fc.assert(
    fc.property(canaries, prose, (lines, text) => {
      const request = `${text}\n# The canary release`;
      expect(withoutCanary([...lines, request].join("\n"))).toBe(request);
    }),
    SEEDED,
  );
});
