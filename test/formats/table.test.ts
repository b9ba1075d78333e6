import { parquetWriteBuffer } from "hyparquet-writer";
import Papa from "papaparse";
import { describe, expect, test } from "vitest";
import writeWorkbook from "write-excel-file/node";
import { audit } from "../../src/app/audit.js";
import { temporaryFolder, writeFiles } from "../support/folders.js";
import { jsonLines, messages, outcomes, resultsOf } from "../support/result-files.js";

const HEADER = ["system", "task", "resolved", "cost", "date"];
const ROWS = [
  ["Zoë", "007", 1, 0.5, "2025-03-14"],
  ["Zoë", "1.10", 1, 1.125, "2025-03-14"],
  ["Zoë", "2025-01", 0, 1200.25, "2025-03-14"],
  ["béta", "007", 0, 0.75, "2025-04-02"],
  ["béta", "1.10", 1, 2, "2025-04-02"],
  ["béta", "2025-01", null, null, "2025-04-02"],
];
const csv = (rows, options) => Papa.unparse(rows, { newline: "\n", ...options });
const changed = (at, change) => [
  HEADER,
  ...ROWS.map((row) => row.with(at, row[at] === null ? null : change(row[at]))),
];
const records = ROWS.map((row) => Object.fromEntries(HEADER.map((name, at) => [name, row[at]])));
const CLEAN = csv([HEADER, ...ROWS]);

const SAVED = {
  "semicolons and decimal commas": csv(
    changed(3, (cost) => cost.toLocaleString("de-DE")),
    { delimiter: ";" },
  ),
  "a byte-order mark and CRLF": `\ufeff${CLEAN.replaceAll("\n", "\r\n")}`,
  "UTF-16 with tabs": Buffer.from(`\ufeff${csv([HEADER, ...ROWS], { delimiter: "\t" })}`, "utf16le"),
  "Windows' own encoding": Buffer.from(CLEAN, "latin1"),
  "TRUE and FALSE": csv(changed(2, (verdict) => (verdict ? "TRUE" : "FALSE"))),
  "1.0 and 0.0": csv(changed(2, (verdict) => verdict.toFixed(1))),
  "Pass and Fail, padded": csv(changed(2, (verdict) => (verdict ? " Pass " : " Fail "))),
  "other letter case": csv([["SYSTEM", "Task ID", "Resolved?", "Cost (USD)", "Date"], ...ROWS]),
  "a title and empty rows": `Agent results, spring\nExported:,2025-05-01\n\n${CLEAN.replaceAll("\n", "\n,,,,\n\n")}\n\n`,
  "dollars with thousands": csv(changed(3, (cost) => `$${cost.toLocaleString("en-US")}`)),
  "American dates": csv(changed(4, (day) => day.replace(/(\d+)-(\d+)-(\d+)/, "$2/$3/$1"))),
  "two files joined": csv([HEADER, ...ROWS.slice(0, 3), HEADER, ...ROWS.slice(3)]),
  "a code fence": `\`\`\`csv\n${CLEAN}\n\`\`\`\n`,
  "JSON in a code fence, with CRLF": `\`\`\`json\r\n${JSON.stringify(records)}\r\n\`\`\`\r\n`,
  "JSON lines": jsonLines(...records),
  "JSON lines that end in returns": jsonLines(...records).replaceAll("\n", "\r"),
  "a comment above JSON": `// Exported today\n${JSON.stringify(records, null, 2)}`,
  "returns alone": CLEAN.replaceAll("\n", "\r"),
  "a terminal's colours": CLEAN.replace("Zoë", "\u001b[32mZoë\u001b[0m"),
  "a JSON array": JSON.stringify(records, null, 2),
  Parquet: Buffer.from(
    parquetWriteBuffer({
      columnData: HEADER.map((name, at) => ({ name, data: ROWS.map((row) => row[at]) })),
    }),
  ),
  "a workbook": await writeWorkbook([["Agent results"], [], ...changed(4, (day) => new Date(day))], {
    dateFormat: "dd/mm/yyyy",
  }).toBuffer(),
};

async function findingsOf(content) {
  await using folder = temporaryFolder();
  writeFiles(folder.path, { results: content });
  return await audit({ directory: folder.path, env: { HOME: folder.path }, sources: ["results"] });
}

describe("the same table as people save it", () => {
  test("reads as it is written", async () => {
    const results = await resultsOf({ results: CLEAN });
    expect(results.systems).toEqual([
      { name: "Zoë", date: "2025-03-14" },
      { name: "béta", date: "2025-04-02" },
    ]);
    expect(results.observations.map(({ task, resolved, cost }) => [task, resolved, cost])).toEqual(
      ROWS.map(([, task, verdict, cost]) => [
        task,
        verdict === null ? null : verdict === 1,
        cost ?? undefined,
      ]),
    );
  });

  test.for(Object.keys(SAVED))("gives the same results and findings with %s", async (name) => {
    expect(await resultsOf({ results: SAVED[name] })).toEqual(await resultsOf({ results: CLEAN }));
    expect(await findingsOf(SAVED[name])).toEqual(await findingsOf(CLEAN));
  });
});

describe("layouts", () => {
  const expected = ["a t1 1 true", "a t2 1 false", "b t1 1 null", "b t2 1 true"];

  test.for([
    ["a row for each task", "task,a,b\nt1,1,\nt2,0,1\n"],
    ["a row for each system", "Model,t1,t2,Score\na,1,0,50%\nb,,1,100%\n"],
    ["a sum for each row", "task,a,b,solved\nt1,1.00E+00,,1\nt2,0,1,1\nTotal,1,1,2\n"],
    ["an index and totals", ",task,a,b\n0,t1,1,\n1,t2,0,1\n2,Total,1,1\n"],
  ])("a matrix with %s", async ([, content]) => {
    const results = await resultsOf({ "m.csv": content });
    expect(outcomes(results)).toEqual(expected);
    expect(results.notices.filter(({ level }) => level === "warning")).toEqual([]);
  });

  test("a matrix may have a system called control", async () => {
    const results = await resultsOf({ "m.csv": "task,control,treatment\nt1,0,1\n" });
    expect(outcomes(results)).toEqual(["control t1 1 false", "treatment t1 1 true"]);
  });

  test("a task called sum counts for every system, though it is the last of one", async () => {
    const table = "system,task,resolved\na,max,1\na,min,1\na,sum,0\nb,max,1\nb,sum,1\nb,min,1\n";
    expect(outcomes(await resultsOf({ "r.csv": table }))).toContain("a sum 1 false");
  });

  test("a task called sum is no total", async () => {
    const results = await resultsOf({ "r.csv": "task,resolved\nmax,1\nsum,0\nmin,0\nTotal,1\n" });
    expect(outcomes(results)).toEqual(["r max 1 true", "r min 1 false", "r sum 1 false"]);
    const matrix = await resultsOf({ "m.csv": "task,r\nmax,1\nsum,0\nmin,0\nSum,1\n" });
    expect(outcomes(matrix)).toEqual(outcomes(results));
  });

  test("a run's status is not taken for the verdict where another column could be", async () => {
    const files = { "r.csv": "task,status,tests_pass\nt1,success,1\nt2,success,0\n" };
    await expect(resultsOf(files)).rejects.toThrow('row 3: the columns "status" and "tests_pass" disagree');
    const results = await resultsOf(files, { columns: { resolved: "tests_pass" } });
    expect(outcomes(results)).toEqual(["r t1 1 true", "r t2 1 false"]);
  });

  test("a name in two spellings is one, unless both have the same trial", async () => {
    const read = (...rows) => resultsOf({ "r.csv": ["system,task,resolved", ...rows].join("\n") });
    const merged = await read("My Opus,t1,1", "my\u00a0opus,t2,0", "b,T1,0", "b,t2,0");
    expect(outcomes(merged)).toEqual([
      "My Opus t1 1 true",
      "My Opus t2 1 false",
      "b t1 1 false",
      "b t2 1 false",
    ]);
    expect(messages(merged)).toMatch(/read as one system.\n.*read as one task/);
    const apart = await read("Opus,t1,1", "opus,t1,0");
    expect(outcomes(apart)).toEqual(["Opus t1 1 true", "opus t1 1 false"]);
    expect(messages(apart)).toContain("read as two systems");
  });

  test("a matrix with an empty corner needs a flag", async () => {
    const files = { "m.csv": ",a,b\nt1,1,\nt2,0,1\n" };
    await expect(resultsOf(files)).rejects.toMatchObject({
      next: expect.stringContaining('--task-column "column 1"'),
    });
    expect(outcomes(await resultsOf(files, { columns: { task: "column 1" } }))).toEqual(expected);
  });

  test("a total that disagrees is reported with its place", async () => {
    expect(messages(await resultsOf({ "m.csv": "task,a,b\nt1,1,1\nt2,0,1\nTotal,1,3\n" }))).toBe(
      'm.csv, row 4, column "b": the total is "3", but its cells show 2 solved of 2. The cells were used.',
    );
  });

  test("flags map unusual names, and a mistyped one is refused", async () => {
    const files = { "r.csv": "who,ticket,status,merged,time (min)\na,t1,done,no,1.5\n" };
    const columns = { system: "who", task: "ticket", resolved: "merged", seconds: "time (min)" };
    await expect(resultsOf(files)).rejects.toMatchObject({
      next: expect.stringContaining("--system-column and --task-column"),
    });
    expect((await resultsOf(files, { columns })).observations).toEqual([
      { system: "a", task: "t1", attempt: 1, resolved: false, seconds: 90 },
    ]);
    await expect(resultsOf(files, { columns: { ...columns, system: "whom" } })).rejects.toThrow(
      'Unknown column "whom"',
    );
  });

  test("one agent with two models is two systems", async () => {
    const { systems } = await resultsOf({
      "r.csv": "agent,model,task,passed\ncli,opus,t1,1\ncli,haiku,t1,0\n",
    });
    expect(systems).toEqual([
      { name: "cli + opus", model: "opus" },
      { name: "cli + haiku", model: "haiku" },
    ]);
  });

  test("an empty verdict fails only where an agent can bring its cause about", async () => {
    const causes = [
      "test_timeout",
      "AgentTimeoutError",
      "parse error",
      "AgentSetupTimeoutError",
      "APITimeoutError",
      "flood",
      "",
    ];
    const { observations } = await resultsOf({
      "r.csv": csv([["task", "resolved", "cause"], ...causes.map((cause, at) => [at, "", cause])]),
    });
    expect(observations.map(({ resolved }) => resolved)).toEqual([
      false,
      false,
      false,
      null,
      null,
      null,
      null,
    ]);
  });

  test("a long number in JSON keeps its digits", async () => {
    const { tasks } = await resultsOf({
      "r.jsonl": '{"task": 12345678901234567891, "resolved": 1, "cost": NaN}',
    });
    expect(tasks).toEqual([{ id: "12345678901234567891" }]);
  });

  test("a sheet of notes is passed over, and two that could both be meant need a choice", async () => {
    const [may, june] = ["May", "June"].map((sheet) => ({
      sheet,
      data: [
        ["task", "resolved"],
        [sheet, true],
      ],
    }));
    const workbook = async (...sheets) => ({ "r.xlsx": await writeWorkbook(sheets).toBuffer() });
    expect(outcomes(await resultsOf(await workbook({ sheet: "Notes", data: [["Read me"]] }, may)))).toEqual([
      "r May 1 true",
    ]);
    await expect(resultsOf(await workbook(may, june))).rejects.toThrow(
      'the sheets "May" and "June" could both be meant',
    );
    expect(outcomes(await resultsOf(await workbook(may, june), { sheet: "June" }))).toEqual([
      "r June 1 true",
    ]);
  });
});

test.for([
  [
    "system,task,resolved\na,t1,1\n\na,t2,maybe\n",
    'r.csv, row 4, column "resolved": "maybe" is not a verdict.',
  ],
  ["task,a,b\nt1,1,0.5\nt2,0,1\n", 'r.csv, row 2, column "b": "0.5" is not a verdict.'],
  [
    "system,task,resolved\na,t1,1\na,t1,1\n",
    'r.csv, row 3: "a" already has a result for task "t1", at r.csv, row 2.',
  ],
  ["system,task,resolved\na,t1,1\n,t2,1\n", 'r.csv, row 3, column "system": the cell is empty.'],
  [
    "system,task,resolved\na,t1,1\na,fix, then test,1\n",
    "r.csv, row 3: there are 4 cells, and the header has 3.",
  ],
  ['system,task,resolved\na,"t1,1\n', "r.csv, row 2: a quotation mark is not closed"],
  ["task;resolved;cost\nt1;1;1,234\n", '"1,234" could be 1234 or 1.234.'],
  ["task,resolved,cost\nt1,1,-2\n", '"-2" is negative.'],
  ["task,resolved,date\nt1,1,01/02/2025\n", '"01/02/2025" could be 2025-02-01 or 2025-01-02.'],
  ["task,resolved,resolved\nt1,1,0\n", 'columns 2 and 3 are both called "resolved".'],
  ["task,successes,trials\nt1,6,5\n", 'r.csv, row 2: task "t1" has 6 successes in 5 trials.'],
  ['{"task": "t1", "resolved": 1}\n{"task": "t2", "reso', "r.csv, line 2: this is not valid JSON"],
  ['{"instance_id": "t1", "model_patch": "diff"}', "r.csv holds patches that nobody has graded."],
  ["", "r.csv holds no rows of results."],
  [
    Buffer.from([0x1f, 0x8b, 8, 0, 0, 0]),
    "r.csv holds a NUL or other binary data, and is neither text, XLSX, Parquet nor an Inspect log.",
  ],
])("a fault is named with its place: %#", async ([content, message]) => {
  await expect(resultsOf({ "r.csv": content })).rejects.toThrow(message);
});

test("a table of votes is pointed to arena", async () => {
  await expect(resultsOf({ "votes.csv": "left,right,winner\nx,y,left\ny,z,tie\n" })).rejects.toMatchObject({
    next: expect.stringContaining("mergerate arena"),
  });
});
