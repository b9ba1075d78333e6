import { z } from "zod";

/** Why a commit is no task, as a reader would say it. */
export const REASONS = {
  "no-parent": "has no parent to start from",
  "no-tests": "adds or changes no test",
  "no-fix": "changes no code besides its tests",
  "too-large": "is too large for one request",
  "no-request": "has no message to make a request from",
  "browser-tests": "has only tests that drive a browser",
  "no-runner": "has tests that no known runner claims",
  "missing-tool": "needs a program or library that this machine lacks",
  submodule: "needs a submodule",
  "missing-object": "needs a git object that this clone lacks",
  lfs: "needs Git LFS content",
  "install-failed": "has dependencies that did not install",
  "build-failed": "does not build, even with the fix",
  "no-report": "has tests that reported nothing, even with the fix",
  "fails-after": "has tests that fail even with the fix",
  "passes-before": "has tests that pass without the fix",
  "tests-skipped": "has new tests that skip themselves here",
  "dependency-only": "is solved by its change of dependencies alone",
  migration: "only moves or ports tests that already passed",
  flaky: "has no deciding test that gives a steady result",
  leak: "has its fix among the installed dependencies",
  "not-capturable": "has a fix that a patch cannot hold",
  dropped: "was dropped with `mergerate tasks drop`",
} as const;

export const Reason = z.enum(Object.keys(REASONS) as [keyof typeof REASONS]);
export type Reason = z.infer<typeof Reason>;

/** The reasons that blame our set-up or the machine, and not the commit. */
const ENVIRONMENT: Reason[] = [
  "no-runner",
  "missing-tool",
  "submodule",
  "lfs",
  "missing-object",
  "install-failed",
  "build-failed",
  "no-report",
  "fails-after",
];

/** Whether other settings could make a task of the commit. None installs a program or brings absent content. */
export function maySettingsMend(reason: Reason): boolean {
  const beyond: Reason[] = ["missing-tool", "missing-object", "submodule", "lfs"];
  return reason === "tests-skipped" || (blamesEnvironment(reason) && !beyond.includes(reason));
}

export function blamesEnvironment(reason: Reason): boolean {
  return ENVIRONMENT.includes(reason);
}

/** Whether a commit was passed over for what it holds, before anything was installed or run. */
export function isUntested(reason: Reason): boolean {
  return ["no-parent", "no-tests", "no-fix", "too-large", "no-request", "browser-tests"].includes(reason);
}

/** These are mended from outside the settings, so each mining tries them again. */
export const NEVER_FINAL: Reason[] = ["no-request", "missing-tool", "missing-object"];

export const Rejection = z.object({
  commit: z.string(),
  base: z.string(),
  title: z.string(),
  reason: Reason,
  /** What was seen, in a sentence. */
  detail: z.string(),
  /** The line of the log that best names the cause. */
  error: z.string().optional(),
  /** A digest of the settings that it was tried under. With others, it is tried again. */
  settings: z.string(),
});
export type Rejection = z.infer<typeof Rejection>;

export function rejectionId({ base, commit }: Pick<Rejection, "base" | "commit">): string {
  return `${commit}-${base.slice(0, 10)}`;
}
