// Prints a file that holds a fix. Standard input describes the search.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { dirname, extname } from "node:path";
import { installationOf } from "../sandbox/lending/installation.js";
import type { Fingerprint, LeakSearch } from "./leaks.js";

/** This many of the fix's lines in one file are no coincidence, even without their surroundings. */
const TELLING_ALONE = 6;

/** Commands that print the folders of what comes with a language, which takes in projects such as tomli and x/net. */
const LIBRARIES: Record<string, string[]> = {
  ".py": [
    "python3 -c 'import pip; print(pip.__path__[0])'",
    "python3 -c 'import os; print(os.path.dirname(os.__file__))'",
    "ls -d /usr/lib/python3* /usr/local/lib/python3*",
  ],
  ".go": ["cd / && go env GOROOT", "ls -d /usr/share/go*"],
  ".rs": ['ls -d "$(rustc --print sysroot)/lib/rustlib/src" /usr/share/cargo'],
  ".rb": ["ruby -e 'puts $LOAD_PATH'"],
};

/** What a shell command prints. A tool that it names need not exist. */
function linesFrom(script: string, ...args: string[]): string[] {
  return spawnSync("sh", ["-c", script, ...args], { encoding: "utf8" })
    .stdout.split("\n")
    .filter(Boolean);
}

function locationOf(program: string): string[] {
  return linesFrom('command -v "$0"', program)
    .filter((path) => path.startsWith("/"))
    .map((path) => realpathSync(path));
}

function foldersToSearch({ folders, programs, fingerprints }: LeakSearch): string[] {
  const languages = new Set(fingerprints.map(({ path }) => extname(path)));
  const all = [
    ...folders,
    ...locationOf("npm").map((npm) => `${dirname(npm)}/../node_modules`),
    "/usr/share/nodejs",
    ...[...languages].flatMap((language) => LIBRARIES[language] ?? []).flatMap((script) => linesFrom(script)),
    ...programs.flatMap(locationOf).flatMap((program) => installationOf(program).paths),
  ];
  return [...new Set(all)].filter(existsSync);
}

function filesWithAny(lines: string[], folders: string[]): string[] {
  const patterns = lines.flatMap((line) => ["-e", line]);
  const { stdout, error, signal } = spawnSync(
    "grep",
    ["-rlIF", "--null", ...patterns, "--", ...folders, "/dev/null"],
    {
      env: { ...process.env, LC_ALL: "C" },
      encoding: "utf8",
      maxBuffer: Infinity,
    },
  );
  // A search that did not finish must not pass for one that found nothing.
  if (error || signal) throw error ?? new Error(`grep was ended by ${signal}.`);
  return stdout.split("\0").filter(existsSync);
}

/** A built copy keeps only some lines as they were, and an older release holds the surroundings alone. */
function holds(text: string, { added, surrounding }: Fingerprint): boolean {
  const found = (lines: string[]): number => lines.filter((line) => text.includes(line)).length;
  const ofFix = found(added);
  if (ofFix === 0 || ofFix < 0.6 * added.length) return false;
  return ofFix >= TELLING_ALONE || found(surrounding) >= 0.3 * surrounding.length;
}

const search = JSON.parse(readFileSync(0, "utf8")) as LeakSearch;
const addedLines = search.fingerprints.flatMap(({ added }) => added);
const leak = filesWithAny(addedLines, foldersToSearch(search)).find((file) => {
  const text = readFileSync(file, "utf8");
  return search.fingerprints.some((fingerprint) => holds(text, fingerprint));
});
process.stdout.write(leak ?? "");
