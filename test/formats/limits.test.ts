// needs: time

import { closeSync, mkdirSync, openSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { parquetWriteBuffer } from "hyparquet-writer";
import { afterAll, test } from "vitest";
import { expectRefusal } from "../support/capped.js";
import { writeFiles } from "../support/folders.js";
import { testRepository } from "../support/repository.js";
import {
  deflatedMember,
  inspectLog,
  jsonLines,
  zipOf,
  zstdBomb,
  zstdMember,
} from "../support/result-files.js";

const repo = testRepository();
repo.commit("Start");
afterAll(() => repo[Symbol.asyncDispose]());

const log = (summaries) =>
  zipOf({ "header.json": zstdMember(JSON.stringify(inspectLog())), "summaries.json": summaries });
const workbook = (sheet) =>
  zipOf({ "xl/workbook.xml": deflatedMember("<workbook/>"), "xl/worksheets/sheet1.xml": sheet });
const numbered = (prefix, length) => Array.from({ length }, (_, at) => `${prefix}${at}`);

/** The end of a ZIP64 archive that claims this many members. */
function archiveOf(members) {
  const [record, locator, end] = [56, 20, 22].map((length) => Buffer.alloc(length));
  record.write("PK\x06\x06");
  record.writeBigUInt64LE(BigInt(members), 32);
  locator.write("PK\x06\x07");
  locator.writeBigUInt64LE(4n, 8);
  end.write("PK\x05\x06");
  return Buffer.concat([Buffer.from("PK\x03\x04"), record, locator, end]);
}

test.for([
  ["audit", "huge.csv"],
  ["arena", "huge.csv"],
  ["import", "huge.patch"],
])("%s refuses %s unread", async ([command, name]) => {
  writeFiles(repo.path, { [name]: "" });
  truncateSync(join(repo.path, name), 2 ** 33);
  await expectRefusal(repo, [command, name], `${name} takes 8,192 MB, and the limit is 256 MB.`);
});

test.for([
  ["a zstd member that is too large", () => log(zstdBomb(2 ** 30)), "and the limit is 256 MB"],
  ["a zstd member that hides its size", () => log(zstdBomb(100)), "more than the size that it declares"],
  [
    "a sheet that hides its size",
    () => workbook(deflatedMember(" ".repeat(1e6), 100)),
    "sheet1.xml: too many bytes",
  ],
  [
    "a cell in the far corner",
    () => workbook(deflatedMember('<row r="1048576"><c r="XFD1048576"/></row>')),
    "20,000,000 cells",
  ],
  ["an archive of too many members", () => archiveOf(200_001), "200,000 members"],
  ["a table of too many rows", () => `task,resolved\n${"t,1\n".repeat(5e6)}`, "5,000,000 rows"],
  ["a table of too many cells", () => `${"1,".repeat(999)}1\n`.repeat(20_001), "20,000,000 cells"],
  [
    "a wide header over short rows",
    () => `task,${numbered("s", 5000)}\n${"t\n".repeat(5000)}`,
    "20,000,000 cells",
  ],
  [
    "a matrix of too many trials",
    () => `task,${numbered("s", 1001)}\n${`t${",1".repeat(1001)}\n`.repeat(5000)}`,
    "5,000,000 trials",
  ],
  ["too many JSON lines", () => "{}\n".repeat(5e6 + 1), "5,000,000 lines"],
  ["too many JSON values", () => `[${"{},".repeat(1e7)}{}]`, "20,000,000 values"],
  [
    "too many rows of Parquet",
    () => Buffer.from(parquetWriteBuffer({ columnData: [{ name: "task", data: new Int32Array(5e6 + 1) }] })),
    "5,000,000 rows",
  ],
  [
    "a count of a billion attempts",
    () => jsonLines({ subject_id: "a", responses: { t: { successes: 0, trials: 1e9 } } }),
    "10,000 attempts",
  ],
  [
    "counts of too many trials",
    () => ["task,successes,trials", ...numbered("t", 501).map((task) => `${task},0,10000`)].join("\n"),
    "5,000,000 trials",
  ],
])("%s is refused", async ([, content, message]) => {
  writeFiles(repo.path, { file: content() });
  await expectRefusal(repo, ["audit", "file"], message);
});

test("a folder of too many files is refused", async () => {
  mkdirSync(join(repo.path, "many"));
  for (const name of numbered("", 200_001)) closeSync(openSync(join(repo.path, "many", name), "w"));
  await expectRefusal(repo, ["audit", "many"], "200,000 files");
});

test.for([
  ["digits", `task,resolved,cost\nt,1,${"1".repeat(2e6)}x`, "is not a number"],
  ["escapes in an open string", `{"cost": NaN, "task": "${'\\"'.repeat(1e6)}`, "not valid JSON"],
  ["brackets", `task,${"([".repeat(1e6)}\nt,x`, "no format of results"],
])("a cell of two million %s takes no time", async ([, file, message]) => {
  writeFiles(repo.path, { file });
  await expectRefusal(repo, ["audit", "file"], message);
});
