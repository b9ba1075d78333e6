import { posix } from "node:path";
import type { StatedCommand } from "../../domain/stated.js";
import { pathsWithin } from "../folders.js";
import { quoted } from "../shell.js";
import { flagsIn, nameOf, statedCall, statedCalls } from "../stated-calls.js";
import type { Change } from "../toolchain.js";

/** How CI starts pytest. */
export interface PytestCall {
  cwd: string;
  /** Shell text. */
  flags: string;
  /** The flags that leave tests out. They never apply to the hidden tests. */
  exclusions: string;
  /** For each call that asks for doctests: the flags that do, and the paths that it names. */
  doctests: string[];
}

/** Reports, coverage, stopping early, time limits, repeating, shuffling, and running only a share. */
const UNWANTED =
  /^-([vqsxl]+|r\w*|k|-(no-)?cov.*|-junit.*|-(verbose|verbosity|quiet|color|tb|durations.*|capture|showlocals|exitfirst|maxfail|timeout.*|reruns.*|only-rerun|force-flaky|count|lf|ff|last-failed|failed-first|cache-clear|random.*|split.*|group|shard.*|num-shards|test-group.*|store-durations|html|self-contained-html|(json-)?report.*|alluredir|md.*|emoji|log-.*|basetemp|benchmark.*|codspeed|snapshot-update|pyargs|doctest.*|mypy|flake8|ruff|black|pylint))$/;
const EXCLUDING = /^-(m|-ignore(-glob)?|-deselect)$/;
const PARALLEL = /^-(n.*|-numprocesses|-dist|-maxprocesses)$/;
const TAKES_PATH = /^-(c|-(config-file|rootdir|confcutdir|ignore(-glob)?|deselect|cov|cov-config))$/;

const PYTEST = /^py\.?test\b/;

export function statedPytest(change: Change, folder: string): PytestCall | undefined {
  const call = statedCall(change, PYTEST, folder);
  if (!call) return undefined;
  const { cwd } = call;
  const doctests = statedCalls(change, PYTEST, folder)
    .filter((one) => one.cwd === cwd)
    .flatMap((one) => {
      const { flags, paths } = argumentsOf(one, change);
      const asking = flags.filter((flag) => nameOf(flag).startsWith("--doctest")).flat();
      return asking.length > 0 ? quoted(...asking, ...paths) : [];
    });
  const all = argumentsOf(call, change).flags.filter(
    // A marker that is asked for picks a share of the tests, where one that is refused says what CI never runs.
    (flag) => !UNWANTED.test(nameOf(flag)) && (nameOf(flag) !== "-m" || /^not /.test(flag[1] ?? "")),
  );
  const matching = (pattern: RegExp): string[][] => all.filter((flag) => pattern.test(nameOf(flag)));
  const [parallel, exclusions] = [matching(PARALLEL), matching(EXCLUDING)];
  const others = all.filter((flag) => !parallel.includes(flag) && !exclusions.includes(flag));
  // CI may install pytest-xdist by hand, where the manifests do not name it.
  const ifInstalled = `$([ -d "$VIRTUAL_ENV"/lib/python3*/site-packages/xdist ] && printf '%s ' ${quoted(...parallel.flat())})`;
  return {
    cwd,
    flags: [...(parallel.length > 0 ? [ifInstalled] : []), ...others.map((flag) => quoted(...flag))].join(
      " ",
    ),
    exclusions: quoted(...exclusions.flat()),
    doctests: [...new Set(doctests)],
  };
}

function argumentsOf(
  { words, cwd }: StatedCommand,
  { after }: Change,
): { flags: string[][]; paths: string[] } {
  const isPath = (word: string): boolean => {
    const path = posix.join(cwd, word.replace(/::.*|\/$/, ""));
    return word.includes("*") || after.files.has(path) || pathsWithin(path, after).length > 0;
  };
  const flags = flagsIn(words, (flag, next) => TAKES_PATH.test(flag) || next === "" || !isPath(next));
  const paths = words
    .slice(1)
    .filter((word) => /^[\w.]/.test(word) && isPath(word) && !flags.flat().includes(word));
  return { flags, paths };
}
