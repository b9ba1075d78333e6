import picomatch from "picomatch";
import type { Snapshot } from "../git/snapshot.js";
import { isCode } from "../toolchains/file-kinds.js";
import { isWithin } from "../toolchains/folders.js";
import type { Run } from "./runs.js";
import { operands } from "./shell/launchers.js";
import { filesTestedBy } from "./shell/purposes.js";
import { type Call, pathFrom } from "./shell/shell.js";

/** A call of a test runner, in the run that makes it. */
export interface Choice {
  run: Run;
  call: Call;
}

/** Flags whose value is a path, but not one of tests to run. */
const VALUED =
  /^-(c|f|r|o|p|-?cov\S*|-(config\S*|ignore\S*|exclude|deselect|require|import|rootdir|source|junit\S*|manifest-path|file|settings|env-file|tsconfig))$/;
/** Words that names of tests and of the jobs that run them have in common, whichever they are. */
const COMMON = /^(tests?|run|src|spec|lib|py|[jt]sx?|go|rs|java)$/;
/** A job with such a name runs tests of that kind alone. */
const SPECIAL =
  /^(e2e|integration|browser|acceptance|smoke|fuzz|bench\w*|perf\w*|nightly|miri|wasm\w*|msrv|min\w*|lowest|oldest|docs?|examples?|types?|typing|dist|bun|deno|pypy\d*)$/;

/** Versions that CI tries, and that nobody develops with. */
export const PREVIEW = /dev|rc|alpha|beta|ea|\dt$|latest|current|tip|nightly|pypy|graal/;

/** Returns a function that gives, for each test file, the call that most plainly runs it. */
export function callChooser(runs: Run[], tree: Snapshot): (paths: string[]) => Choice[] {
  const folders = new Set(
    [...tree.files.keys()].flatMap((path) =>
      [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index)),
    ),
  );
  const exists = (path: string): boolean => path === "." || folders.has(path) || tree.files.has(path);
  const choices = runs.flatMap((run) =>
    run.steps
      .flat()
      .flatMap((call) => (call.purpose === "test" ? [{ run, call, targets: targetsOf(call, exists) }] : [])),
  );
  return (paths) => {
    const code = paths.filter(isCode);
    const chosen = (code.length > 0 ? code : paths).flatMap((path) => {
      const fitting = choices.flatMap((choice) => {
        const reach = reachOf(choice.call, choice.targets, path);
        return reach === undefined ? [] : [{ choice, rank: rankOf(choice, reach, path) }];
      });
      return fitting.sort((a, b) => compared(b.rank, a.rank))[0]?.choice ?? [];
    });
    return [...new Set(chosen)];
  };
}

/** The files, folders and globs that a call is given. Go's `./x/...` and Python's `a.b` name folders too. */
function targetsOf({ words, cwd }: Call, exists: (path: string) => boolean): string[] {
  const isPython = filesTestedBy(words)?.source.includes("py");
  const named = operands(words.slice(1), VALUED).found;
  // In `go test` and `manage.py test`, that word is no folder.
  const subcommand = /^(go|cargo|mvn|gradle|npm|pnpm|yarn|bun|deno)|manage\.py$|django|w$/.test(
    words[0] ?? "",
  );
  return named.slice(subcommand ? named.indexOf("test") + 1 : 0).flatMap((word) => {
    const path = pathFrom(cwd, word.replace(/\/?\.\.\.$|::.*/, ""));
    const dotted = isPython ? [pathFrom(cwd, word.replaceAll(".", "/"))] : [];
    return [path, ...dotted].find((one) => exists(one) || (one.includes("*") && one.includes("/"))) ?? [];
  });
}

/** How many folders deep the call points towards the file. Undefined if it does not run it. */
function reachOf({ words, cwd }: Call, targets: string[], path: string): number | undefined {
  if (isCode(path) && filesTestedBy(words)?.test(path) === false) return undefined;
  const holding = (targets.length > 0 ? targets : [cwd]).filter(
    (target) =>
      target === path || isWithin(target, path) || (target.includes("*") && picomatch.isMatch(path, target)),
  );
  if (holding.length === 0) return undefined;
  return Math.max(...holding.map((target) => (target === "." ? 0 : target.split("/").length)));
}

/** What counts most comes first. Between equals, the one that is written first wins. */
function rankOf(
  { run: { job, services, leavesProcesses }, call }: Choice,
  reach: number,
  path: string,
): number[] {
  const wordsIn = (text: string): string[] =>
    text
      .toLowerCase()
      .split(/[^a-z\d]+/)
      .filter((word) => word && !COMMON.test(word));
  const ofPath = wordsIn(path);
  const names = wordsIn([job.name, ...call.callers.slice(1), job.source.replace(/.*\//, "")].join(" "));
  const ofCall = [...names, ...wordsIn(call.words.slice(1).join(" "))];
  const versions = job.runtimes.map(({ version }) => version);
  const isSpecial = [...names, ...versions.flatMap(wordsIn)].some(
    (word) => SPECIAL.test(word) && !ofPath.includes(word),
  );
  const isPreview = versions.some((version) => PREVIEW.test(version));
  const newest = versions[0]?.replace(/^(stable|lts.*)$/, "999");
  const [major = 0, minor = 0] = newest?.match(/\d+/g)?.map(Number) ?? [];
  return [
    Number(filesTestedBy(call.words) !== undefined),
    Number(job.isRoutine),
    Number(!leavesProcesses),
    Number(!isSpecial),
    Number(ofPath.slice(0, -1).some((word) => ofCall.includes(word))),
    reach,
    Number(!isPreview),
    major,
    minor,
    -services.length,
  ];
}

function compared(a: number[], b: number[]): number {
  return a.map((value, at) => value - (b[at] ?? 0)).find((difference) => difference !== 0) ?? 0;
}
