import { groupBy } from "../domain/group-by.js";
import { blamesEnvironment, type Reason, type Rejection } from "../domain/rejection.js";

/** Why mining found little, and what would help. */
export interface Diagnosis {
  /** The commonest reason, among those that blame the environment where that is what loses tasks. */
  reason: Reason;
  /** The share of tried commits that were lost to the environment and not to their own content. */
  lostToEnvironment: number;
  /** The commonest error, and how many commits have it. */
  error: string | undefined;
  commitsWithError: number;
  advice: string;
  /** A commit whose log shows it. */
  example: Rejection;
}

/** From this share on, the environment is named even though tasks were found. */
const NOTABLE_LOSS = 0.2;
const LITTLE = 0.25;

const BY_ERROR: [RegExp, string][] = [
  [
    /ECONNREFUSED|connection refused|could not connect/i,
    "The tests need a server. Add it under `services` in mergerate.yaml, with its `start` and `ready` commands.",
  ],
  [
    /is not set|must be set|environment variable/i,
    "Give the tests that variable with `env` or `envFile` in mergerate.yaml.",
  ],
  [
    /ENOTFOUND|EAI_AGAIN|name resolution|network is unreachable/i,
    "Tests and builds run offline. Stand in for that host under `services` in mergerate.yaml, or leave those tests out with `test`.",
  ],
  [
    /bad option|ERR_UNKNOWN_(FILE_EXTENSION|BUILTIN_MODULE)/,
    "The project may need a later Node than this one. Run mergerate with that Node and add --retry, or set `image` in mergerate.yaml.",
  ],
];
const PRIVATE_PACKAGE = /E?40[134]\b|Unauthorized|Forbidden|env in config/;

const BY_REASON: Partial<Record<Reason, string>> = {
  "no-runner":
    "Set `test` in mergerate.yaml to a command that prints TAP or writes JUnit XML into $MERGERATE_REPORTS.",
  "no-report":
    "Set `test` in mergerate.yaml to the command that runs the tests, and `build` if they need one.",
  "install-failed":
    "Check the network and run again with --retry, or set `install` and `installFiles` in mergerate.yaml.",
  "build-failed":
    'Set `build` in mergerate.yaml to the command that the tests need, or to "" if they need none.',
  "fails-after": "Give the tests what they lack with `build`, `env` or `services` in mergerate.yaml.",
  "missing-tool": "Install that program, or put it on PATH, and run again.",
  submodule:
    "Submodules are not expanded. Mine the other parts with --path, or leave those tests out with `test`.",
  lfs: "LFS content is not expanded. Mine the other parts with --path, or leave those tests out with `test`.",
  "no-tests":
    "If these commits do have tests, name them with `testPaths` in mergerate.yaml. Otherwise try --review-only.",
  "passes-before":
    "If the tests import built files, set `build` in mergerate.yaml. Otherwise mine more history.",
  flaky: "Try --retry --parallel 1, in case the tests are upset by load.",
};

/** Undefined when the yield needs no explaining. */
export function diagnose(tasks: number, rejections: Rejection[]): Diagnosis | undefined {
  const tried = tasks + rejections.length;
  const lost = rejections.filter(({ reason }) => blamesEnvironment(reason));
  const lostToEnvironment = lost.length / tried;
  const isEnvironment = lostToEnvironment >= NOTABLE_LOSS;
  if (!isEnvironment && tasks >= LITTLE * tried) return undefined;
  const alike = commonest(isEnvironment ? lost : rejections, ({ reason }) => reason);
  const withError = isEnvironment ? commonest(alike, ({ error }) => error?.replace(/\d+/g, "")) : [];
  const example = withError[0] ?? alike[0];
  if (!example) return undefined;
  const error = withError[0]?.error;
  return {
    reason: example.reason,
    lostToEnvironment,
    error,
    commitsWithError: withError.length,
    advice: adviceFor(example.reason, error ?? ""),
    example,
  };
}

function adviceFor(reason: Reason, error: string): string {
  if (reason === "install-failed" && PRIVATE_PACKAGE.test(error))
    return "If the package is private, grant its registry under `registries` in your own configuration, then add --retry.";
  const specific = reason === "install-failed" ? undefined : BY_ERROR.find(([sign]) => sign.test(error))?.[1];
  return (
    specific ?? BY_REASON[reason] ?? "Mine more history, or add tasks that people grade with --review-only."
  );
}

function commonest<Item>(items: Item[], keyOf: (item: Item) => string | undefined): Item[] {
  return [...groupBy(items, keyOf).values()].sort((a, b) => b.length - a.length)[0] ?? [];
}
