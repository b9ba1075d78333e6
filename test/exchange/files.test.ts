import { symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { InputError } from "../../src/domain/errors.js";
import { readHarborTask } from "../../src/exchange/harbor/read-task.js";
import { relocated } from "../../src/exchange/harbor/relocate.js";
import { instanceRow, instanceTable, readInstances } from "../../src/exchange/swebench/instances.js";
import { predictionRow, readPredictions } from "../../src/exchange/swebench/predictions/rows.js";
import { jsonLine } from "../../src/formats/files/json.js";
import { Source } from "../../src/formats/files/source.js";
import { loggedName } from "../../src/grading/portable/test-log.js";
import { needsReferenceData, referenceData, temporaryFolder, writeFiles } from "../support/folders.js";

const folder = temporaryFolder();
afterAll(() => folder[Symbol.asyncDispose]());

const QUICK = { seed: 1, numRuns: 40 };
const NO_TESTS = { failToPass: [], passToPass: [] };
const INSTANCE = { id: "a__b-1", repository: "a/b", base: "abcdef0", request: "Mend it", date: "2024-01-31" };
const patches = fc.string({ unit: "grapheme" }).map((text) => `+${text}\r\n \n`);

function saved(name, text) {
  writeFiles(folder.path, { [name]: text });
  return Source.open(join(folder.path, name));
}

test("a prediction keeps every byte of its patch in each shape of file", () =>
  fc.assert(
    fc.asyncProperty(patches, async (text) => {
      const prediction = { id: "a__b-1", agent: "x", patch: Buffer.from(text) };
      const row = predictionRow(prediction);
      for (const file of [jsonLine(row), JSON.stringify([row], null, 1), JSON.stringify({ "a__b-1": row })])
        expect(await readPredictions(saved("predictions", file))).toEqual([prediction]);
    }),
    QUICK,
  ));

test("predictions are read from a spreadsheet's CSV too", async () => {
  const file = saved("p.csv", 'Instance ID;Model patch;Cost\na__b-1;"+""x""\n ";0,25\n');
  expect(await readPredictions(file)).toEqual([
    { id: "a__b-1", patch: Buffer.from('+"x"\n \n'), cost: 0.25 },
  ]);
});

test("a folder of patch files is read by their names", async () => {
  saved("patches/a__b-1.diff", "+x\n");
  expect(await readPredictions(Source.open(join(folder.path, "patches")))).toEqual([
    { id: "a__b-1", patch: Buffer.from("+x\n") },
  ]);
});

test("the predictions of mini-swe-agent and of SWE-bench's harness are read", async (context) => {
  needsReferenceData(context);
  for (const file of ["mini-swe-agent/preds.json", "swebench-harness/predictions.jsonl"]) {
    const [first] = await readPredictions(Source.open(referenceData("formats", file)));
    expect([first.id, first.patch.toString()]).toEqual([
      expect.stringMatching(/__/),
      expect.stringMatching(/^diff --git/),
    ]);
  }
});

test("an instance is read as it was written, in ASCII", () =>
  fc.assert(
    fc.asyncProperty(patches, patches, async (patch, testPatch) => {
      const instance = { ...INSTANCE, patch, testPatch };
      const line = jsonLine(instanceRow(instance, NO_TESTS));
      expect(line).toMatch(/^[ -~]*\n$/);
      expect(readInstances(await instanceTable(saved("instances", line)))).toEqual([instance]);
    }),
    QUICK,
  ));

test.each([
  [{ id: "../up" }, '"../up" is no id'],
  [{ id: "b-2", base: "--all" }, '"--all" is no commit'],
  [{}, "is there twice"],
])("a bad instance is refused with its line: %j", async (change, message) => {
  const lines = [{}, change].map((own) =>
    jsonLine(instanceRow({ ...INSTANCE, patch: "", testPatch: "", ...own }, NO_TESTS)),
  );
  const table = await instanceTable(saved("bad", lines.join("")));
  expect(() => readInstances(table)).toThrow(new RegExp(`line 2.*${message}`));
});

test("a test's logged name is one trimmed line that no other test has", () =>
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...">>> \n\u0085%0Aé") }), (id) => {
      const name = loggedName(id);
      expect(name).not.toMatch(/^\s|\s$|\p{Cc}|>>>>>/u);
      expect(name.replace(/(%[\dA-F]{2})+/g, decodeURIComponent)).toBe(id);
    }),
    { ...QUICK, numRuns: 500 },
  ));

test("a task of Harbor's SWE-bench adapter is its instance, with Harbor's instruction", async () => {
  const instance = { ...INSTANCE, patch: "+a\n", testPatch: "+b\n" };
  writeFiles(join(folder.path, "adapted"), {
    "task.toml": "",
    "instruction.md": "Please mend it\n",
    "tests/config.json": JSON.stringify(instanceRow(instance, NO_TESTS), null, 2),
  });
  expect(await readHarborTask(Source.open(join(folder.path, "adapted")))).toEqual({
    id: instance.id,
    instance: { ...instance, request: "Please mend it" },
  });
});

test("any task.toml gives a reason or an input error", () =>
  fc.assert(
    fc.asyncProperty(
      fc.constantFrom("", "[environment]\ndocker_image = ", "steps = "),
      fc.oneof(fc.json(), fc.string()),
      async (key, value) => {
        writeFiles(join(folder.path, "any"), { "task.toml": key + value, "instruction.md": "Do it" });
        const read = await readHarborTask(Source.open(join(folder.path, "any"))).catch((error) => error);
        expect(read instanceof InputError || "unfit" in read).toBe(true);
      },
    ),
    QUICK,
  ));

test("a CSV file keeps the returns in a patch", async () => {
  const file = saved("crlf.csv", 'instance_id,model_patch\r\na-1,"+++ b/x.bat\n+echo\r\n"\r\n');
  expect((await readPredictions(file))[0].patch.toString()).toBe("+++ b/x.bat\n+echo\r\n");
});

test("an instruction that links to another file of this machine is not read", async () => {
  writeFiles(folder.path, { "linked/task.toml": "", "private.txt": "A planted secret" });
  symlinkSync(join(folder.path, "private.txt"), join(folder.path, "linked", "instruction.md"));
  expect(await readHarborTask(Source.open(join(folder.path, "linked")))).toEqual({
    id: "linked",
    unfit: expect.stringContaining("leads out of the task"),
  });
});

test("the working folder moves wherever it is named, and no other path does", () => {
  const before = fc.constantFrom("", "cd ", '"', "=", "$(cat ", ":-");
  const after = fc.constantFrom("", "/a.txt", '"', ". Then", ";");
  const other = fc.constantFrom(
    "/apple",
    "/usr/app",
    "./app",
    "https://example.com/app",
    "~/app",
    "$(pwd)/app",
  );
  fc.assert(
    fc.property(before, after, other, (start, end, path) => {
      expect(relocated(`${start}/app${end} ${path}`, "/app")).toBe(`${start}/workspace${end} ${path}`);
    }),
    QUICK,
  );
});
