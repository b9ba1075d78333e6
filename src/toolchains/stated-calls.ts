import { posix } from "node:path";
import type { StatedCommand } from "../domain/stated.js";
import { isWithin } from "./folders.js";
import type { Change } from "./toolchain.js";

/** The first call of a runner that CI makes in `folder`, above it or inside it. `start` sees the program's bare name. */
export function statedCall(
  { stated }: Pick<Change, "stated">,
  start: RegExp,
  folder: string,
): StatedCommand | undefined {
  return stated?.tests.find((call) => fits(call, start, folder));
}

/** The same with the runner's other calls in the same jobs. */
export function statedCalls(
  { stated }: Pick<Change, "stated">,
  start: RegExp,
  folder: string,
): StatedCommand[] {
  return stated ? [...stated.tests, ...stated.otherTests].filter((call) => fits(call, start, folder)) : [];
}

function fits(
  { words: [program = "", ...rest], cwd }: StatedCommand,
  start: RegExp,
  folder: string,
): boolean {
  return (
    start.test([posix.basename(program), ...rest].join(" ")) &&
    (cwd === folder || isWithin(cwd, folder) || isWithin(folder, cwd))
  );
}

/** Each flag with its value. One whose value only a real run would know is left out. */
export function flagsIn(words: string[], takes: (flag: string, next: string) => boolean): string[][] {
  const flags: string[][] = [];
  for (let at = 0; at < words.length; at++) {
    const [word = "", next] = words.slice(at);
    if (word === "--") break;
    if (!word.startsWith("-")) continue;
    const hasValue = next !== undefined && !word.includes("=") && !next.startsWith("-") && takes(word, next);
    flags.push(hasValue ? [word, words[++at] ?? ""] : [word]);
  }
  return flags.filter((flag) => !flag.includes(""));
}

/** The flag's name, without a value that is joined to it. */
export function nameOf([flag = ""]: string[]): string {
  return flag.replace(/=.*/s, "");
}
