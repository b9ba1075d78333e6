// Prints a file that holds a fix, whose fingerprints are on standard input. It searches the folders in its arguments,
// the packages that come with npm and pip, and those of the programs named on standard input.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { dirname } from "node:path";
import { installationOf } from "../host/sandbox/lending/installation.js";
import type { Fingerprint } from "./leaks.js";

/** This many of the fix's lines in one file are no coincidence, even without their surroundings. */
const TELLING_ALONE = 6;

function outputOf(program: string, args: string[]): string {
  const env = { ...process.env, LC_ALL: "C" };
  return spawnSync(program, args, { env, encoding: "utf8", maxBuffer: Infinity }).stdout ?? "";
}

function packagesOfTools(): string[] {
  const npm = outputOf("sh", ["-c", "command -v npm"]).trim();
  const pip = outputOf("python3", ["-c", "import pip; print(pip.__path__[0])"]).trim();
  return [npm && `${dirname(realpathSync(npm))}/../node_modules`, "/usr/share/nodejs", pip].filter(
    existsSync,
  );
}

function packagesOf(program: string): string[] {
  const path = outputOf("sh", ["-c", 'command -v "$0"', program]).trim();
  return path.startsWith("/") ? installationOf(realpathSync(path)).paths : [];
}

/** A built copy keeps only some lines as they were, and an older release holds the surroundings alone. */
function holds(text: string, { added, surrounding }: Fingerprint): boolean {
  const found = (lines: string[]): number => lines.filter((line) => text.includes(line)).length;
  const ofFix = found(added);
  if (ofFix === 0 || ofFix < 0.6 * added.length) return false;
  return ofFix >= TELLING_ALONE || found(surrounding) >= 0.3 * surrounding.length;
}

const { fingerprints, programs } = JSON.parse(readFileSync(0, "utf8")) as {
  fingerprints: Fingerprint[];
  programs: string[];
};
const patterns = fingerprints.flatMap(({ added }) => added.flatMap((line) => ["-e", line]));
const folders = [...process.argv.slice(2), ...packagesOfTools(), ...programs.flatMap(packagesOf)];
const candidates = outputOf("grep", ["-rlIF", "--null", ...patterns, "--", ...folders, "/dev/null"]).split(
  "\0",
);
const leak = candidates.filter(existsSync).find((file) => {
  const text = readFileSync(file, "utf8");
  return fingerprints.some((fingerprint) => holds(text, fingerprint));
});
process.stdout.write(leak ?? "");
