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

/** `others` are what the same checks said of the old code and of the human's fix. */
export function worsened(
  checks: Check[],
  ours: Complaints[],
  others: Complaints[][],
): Inspection["concerns"] {
  const concerns = checks.flatMap(({ kind, name }, at) => {
    const own = ours[at] ?? [];
    const theirs = others.map((complaints) => complaints[at]);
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
