// Times the whole `audit` command beside a NumPy and SciPy script, and again at ten times the tasks.
// Usage, after `npm run build`: npx tsx bench/audit.ts RESPONSES.jsonl [PYTHON]
import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execaSync } from "execa";
import { packagePath } from "../src/files/package-root.js";
import type { Findings } from "../src/report/findings.js";
import { median } from "../src/stats/summary.js";

const ROUNDS = 5;
const PRINT_PEAK_MEMORY =
  'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';

const [source, python = "python3"] = process.argv.slice(2);
if (!source) throw new Error("Give a response matrix, such as SWE-bench Verified's.");

const audit = (file: string) =>
  execaSync(process.execPath, [
    "--import",
    PRINT_PEAK_MEMORY,
    packagePath("dist", "cli.cjs"),
    "audit",
    file,
    "--json",
  ]);

function tenfold(line: string): string {
  const entry = JSON.parse(line);
  const copies = Object.entries(entry.responses).flatMap(([task, verdict]) =>
    Array.from({ length: 10 }, (_, copy) => [`${task}${copy}`, verdict]),
  );
  return JSON.stringify({ ...entry, responses: Object.fromEntries(copies) });
}

function headlines(findings: Findings): Record<string, number | null> {
  const { solvedByAll, solvedByNone, spread, adjacent, pairs, medianMultiplier, nesting, oracle } = findings;
  return {
    solvedByAll,
    solvedByNone,
    spread,
    medianMultiplier,
    nesting: nesting.median,
    oracle: oracle.score,
    adjacentSeparable: adjacent.filter((pair) => pair.separable).length,
    separable: pairs.filter((pair) => pair.separable).length,
    established: pairs.filter((pair) => pair.established).length,
  };
}

const folder = mkdtempSync(join(tmpdir(), "audit-bench-"));
try {
  const large = join(folder, "tenfold.jsonl");
  writeFileSync(large, readFileSync(source, "utf8").trim().split("\n").map(tenfold).join("\n"));
  const contenders = [
    () => execaSync(python, [packagePath("bench", "audit-scipy.py"), source]),
    () => audit(source),
    () => audit(large),
  ];
  const rounds = Array.from({ length: ROUNDS }, () => contenders.map((start) => start()));
  const [theirs, ours] = (rounds[0] ?? []).map(({ stdout }) => JSON.parse(stdout));
  for (const [name, value] of Object.entries(headlines(ours)))
    assert(
      Math.abs(Number(value) - theirs[name]) < 1e-9,
      `${name} is ${value} here and ${theirs[name]} in SciPy`,
    );

  const seconds = (place: number): number =>
    (median(rounds.map((round) => round[place]?.durationMs ?? 0)) ?? 0) / 1000;
  const megabytes = (place: number): number => Number(rounds[0]?.[place]?.stderr) / 1024;
  const compared = (value: number, base: number, unit: string): string =>
    `${value.toFixed(unit === "s" ? 2 : 0)} ${unit} (${(value / base).toFixed(2)} times)`;
  console.log(`The figures agree. Medians of ${ROUNDS} interleaved rounds:`);
  console.log(`NumPy and SciPy     ${seconds(0).toFixed(2)} s`);
  console.log(`mergerate audit     ${compared(seconds(1), seconds(0), "s")}, ${megabytes(1).toFixed(0)} MB`);
  console.log(
    `ten times the tasks ${compared(seconds(2), seconds(1), "s")}, ${compared(megabytes(2), megabytes(1), "MB")}`,
  );
} finally {
  rmSync(folder, { recursive: true });
}
