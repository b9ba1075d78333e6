// Prints a file that holds a fix. Standard input describes the search.

import { existsSync, readFileSync, realpathSync } from "node:fs";
import { dirname, extname } from "node:path";
import { installationOf } from "../sandbox/lending/installation.js";
import { filesWithAny, librariesFor, linesFrom } from "./installed-files.js";
import type { Fingerprint, LeakSearch } from "./leaks.js";

/** This many of the fix's lines in one file are no coincidence, even without their surroundings. */
const TELLING_ALONE = 6;

function locationOf(program: string): string[] {
  return linesFrom('command -v "$0"', program)
    .filter((path) => path.startsWith("/"))
    .map((path) => realpathSync(path));
}

function foldersToSearch({ folders, programs, fingerprints }: LeakSearch): string[] {
  const all = [
    ...folders,
    ...locationOf("npm").map((npm) => `${dirname(npm)}/../node_modules`),
    "/usr/share/nodejs",
    ...librariesFor(fingerprints.map(({ path }) => extname(path))),
    ...programs.flatMap(locationOf).flatMap((program) => installationOf(program).paths),
  ];
  return [...new Set(all)].filter(existsSync);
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
