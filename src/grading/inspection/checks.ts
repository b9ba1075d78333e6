import { posix } from "node:path";
import type { Inspection } from "../../domain/concern.js";
import { INSIDE } from "../../domain/inside.js";
import { checkOf } from "../../toolchains/checks.js";
import { quoted } from "../../toolchains/shell.js";
import type { Check } from "../../workflows/checks.js";
import { stepsIn } from "../../workspace/step-log.js";
import { hasDied } from "../judge.js";
import type { TestTree } from "../run-tests.js";

/** The lines in which a check complains: none where it passes. Undefined where it could not run. */
export type Complaints = string[] | undefined;

const NOT_FOUND = 127;
/** `file.ts:3`, `file.ts(3,1)`, a bare `3:1` under a file's name, or the name of a file alone. */
const PLACE = /\w\.[a-z]{1,6}(:\d|\(\d+,|:?\s*$)|^\s*\d+:\d+\s/i;
const LONGEST_QUOTE = 160;

/** A check that mends what it finds exits 0, so a rewriting of one of `paths` counts as a complaint. */
export async function runChecks(tree: TestTree, checks: Check[], paths: string[]): Promise<Complaints[]> {
  const sums = `$(cd ${INSIDE.workspace} && cksum -- /dev/null ${quoted(...paths)} 2>/dev/null)`;
  const all: Complaints[] = [];
  for (const { command, cwd, name } of checks) {
    const script = [
      `before=${sums}`,
      `(\n${command}\n); code=$?`,
      `printf '%s\\n' "${sums}" | grep -vxF -- "$before" | sed 's/^[0-9]* [0-9]* /it rewrites /' | grep . && exit 1`,
      "exit $code",
    ].join("\n");
    const from = tree.log().length;
    const { exit } = await tree.run(checkOf({ command: script, cwd }, name));
    const output = stepsIn(tree.log().slice(from))[0]?.output ?? [];
    if (hasDied(exit) || exit.code === NOT_FOUND) all.push(undefined);
    else all.push(exit.code === 0 ? [] : ["it fails", ...output.filter((line) => PLACE.test(line))]);
  }
  return all;
}

/** A check that did not pass on a patch, and what it said of the old code and of the human's fix. */
export interface Failed extends Check {
  own: Complaints;
  theirs: Complaints[];
}

/**
 * The checks that cannot judge the patch. Behind npx, python -m or cargo, an absent program fails like any other: but
 * it does so on all code, and names none of the project's `files`.
 */
export function unanswered(failed: Failed[], files: Iterable<string>): string[] {
  const names = new Set(Array.from(files, (path) => posix.basename(path)));
  const namesFile = (line: string): boolean => line.split(/[^\w.@+-]+/).some((word) => names.has(word));
  const isBroken = (lines: string[] = []): boolean => lines.length > 0 && !lines.some(namesFile);
  const mute = failed.filter(
    ({ own, theirs }) => [own, ...theirs].includes(undefined) || [own, ...theirs].every(isBroken),
  );
  return [...new Set(mute.map(({ name }) => name))];
}

/** The concerns: one for each kind of check that complains more of the patch than of both the others. */
export function worsened(failed: Failed[]): Inspection["concerns"] {
  const concerns = failed.flatMap(({ kind, name, own = [], theirs }) => {
    if (own.length === 0) return [];
    if (!theirs.every((lines) => lines !== undefined && lines.length < own.length)) return [];
    const unnumbered = (line = ""): string => line.replace(/\d+/g, "");
    const known = new Set(theirs.flat().map(unnumbered));
    const fresh = own.slice(1).filter((line) => !known.has(unnumbered(line)));
    const quote = fresh
      .slice(0, 2)
      .join(" ")
      .replaceAll(`${INSIDE.workspace}/`, "")
      .replace(/\s+/g, " ")
      .trim();
    return { kind, detail: `${name} complains${quote && `: ${quote.slice(0, LONGEST_QUOTE)}`}` };
  });
  return concerns.filter(({ kind }, at) => concerns.findIndex((first) => first.kind === kind) === at);
}
