import { groupBy } from "../../domain/group-by.js";
import { blamesEnvironment, type Reason, type Rejection } from "../../domain/rejection.js";
import { type Cause, causeOf } from "./causes.js";
import { excerpt } from "./logs.js";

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
  /** The lines of that log that hold the error. */
  logTail: string | undefined;
}

/** From this share on, the environment is named even though tasks were found. */
const NOTABLE_LOSS = 0.2;
const LITTLE = 0.25;

/** Where the log shows no cause that we know. */
const BY_REASON: Partial<Record<Reason, string>> = {
  "no-runner":
    "Set `test` in mergerate.yaml to a command that prints TAP or writes JUnit XML into $MERGERATE_REPORTS.",
  "no-report":
    "The tests stopped before they ran. If they need something first, give it with `setup` or `env` in mergerate.yaml. If the command is wrong, set `test`.",
  "install-failed": "Mend what the log shows, or set `install` and `installFiles` in mergerate.yaml.",
  "build-failed":
    'Set `build` in mergerate.yaml to the command that the tests need, or to "" if they need none.',
  "fails-after": "Give the tests what they lack with `setup`, `env` or `services` in mergerate.yaml.",
  "missing-tool": "Then run the same command again.",
  "missing-object":
    "`git fsck` lists what this clone lacks. `git fetch --refetch` or a fresh, full clone brings it.",
  submodule:
    "Submodules are not expanded. Mine the other parts with --path, or leave those tests out with `test`.",
  lfs: "LFS content is not expanded. Mine the other parts with --path, or leave those tests out with `test`.",
  "no-tests":
    "If these commits do have tests, name them with `testPaths` in mergerate.yaml. Otherwise try --review-only.",
  "passes-before": "If the tests import built files, set `build` in mergerate.yaml.",
  "tests-skipped": "Give the tests what they wait for with `setup`, `env` or `services` in mergerate.yaml.",
  "too-large": "Name smaller commits, as in `mergerate mine COMMIT...`, or narrow the search with --path.",
  leak: "A release of the project is among its own dependencies. Mine commits later than that release with --since.",
  flaky: "Try --retry --parallel 1, in case the tests are upset by load.",
};
const OTHERWISE = "`mergerate mine --review-only` adds tasks that people grade.";

/** Undefined when the yield needs no explaining. */
export function diagnose(
  tasks: number,
  rejections: Rejection[],
  logOf: (rejection: Rejection) => string,
): Diagnosis | undefined {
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
  const log = logOf(example);
  const cause = blamesEnvironment(example.reason) ? causeOf(example.reason, log) : undefined;
  return {
    reason: example.reason,
    lostToEnvironment,
    error,
    commitsWithError: withError.length,
    advice: adviceFor(alike, example.reason, cause),
    example,
    logTail: excerpt(log, cause) || undefined,
  };
}

/** A rejection for something that is missing says how to install it, and each such thing is named. */
function adviceFor(alike: Rejection[], reason: Reason, cause: Cause | undefined): string {
  if (reason !== "missing-tool") return cause?.advice ?? BY_REASON[reason] ?? OTHERWISE;
  return [...new Set(alike.map(({ detail }) => detail)), BY_REASON[reason]].join(" ");
}

function commonest<Item>(items: Item[], keyOf: (item: Item) => string | undefined): Item[] {
  return [...groupBy(items, keyOf).values()].sort((a, b) => b.length - a.length)[0] ?? [];
}
