import { flagsIn, nameOf, statedCall } from "../stated-calls.js";
import type { Change } from "../toolchain.js";

const BUILDING = /^--?(race|tags|gcflags|trimpath)$/;
const RUNNING = /^--?(short|p|parallel)$/;
const VALUED = /^--?(tags|gcflags|p|parallel)$/;

/** The flags with which CI tests a module: those that change what is compiled, and those that change what runs. */
export function goFlags(change: Pick<Change, "stated">, module: string): { build: string[]; run: string[] } {
  const words = statedCall(change, /^(go test|richgo test|gotestsum|ginkgo)\b/, module)?.words ?? [];
  // gotestsum's own flags come before `--`, and those of `go test` after it.
  const own = words.slice(words.indexOf("--") + 1);
  const usual = change.stated?.variables.find(({ name }) => name === "GOFLAGS")?.value.split(" ") ?? [];
  const flags = flagsIn([...usual, ...own], (flag) => VALUED.test(flag));
  const matching = (pattern: RegExp): string[] => flags.filter((flag) => pattern.test(nameOf(flag))).flat();
  return { build: matching(BUILDING), run: matching(RUNNING) };
}
