import type { ServiceKind } from "./service.js";

/** What a commit says of how it is tested, in its CI files, compose files and version files. */
export interface Stated {
  /** For each runtime, the best-founded version comes first. The others are accepted too. */
  runtimes: StatedRuntime[];
  services: StatedService[];
  /** System packages that CI installs, under Debian's or Alpine's names. They are never installed for it. */
  packages: StatedPackage[];
  variables: StatedVariable[];
  /** The commands with which CI installs the project's dependencies. */
  installs: StatedCommand[];
  /** What CI runs before the tests, less what installs, builds, lints or publishes. */
  steps: StatedStep[];
  /** The same with the builds among them, for tests that turn out to need those. */
  fullSteps: StatedStep[];
  /** The builds, type checks and scripts that the project's test command runs beside its tests. */
  checks: StatedStep[];
  /** The calls of test runners that CI comes to, through Makefiles and scripts. */
  tests: StatedCommand[];
  /** The other calls of test runners in the same jobs, such as one for the doctests. */
  otherTests: StatedCommand[];
}

interface Finding {
  /** The file that says so, relative to the root of the repository. */
  source: string;
}

export interface StatedRuntime extends Finding {
  /** `node`, `python`, `go`, `rust`, `java`, `bun`, `deno`, `ruby` and so on. */
  name: string;
  /** As written, less a leading `v` or a vendor: `3.12`, `22.x`, `>=3.10,<4`, `^20 || ^22`, `lts/*` or `stable`. */
  version: string;
}

export type { ServiceKind };

/** What is absent was not stated. */
export interface StatedService extends Finding {
  kind: ServiceKind;
  image?: string | undefined;
  user?: string | undefined;
  password?: string | undefined;
  /** Of MySQL's or MariaDB's `root`, where `user` is another. */
  rootPassword?: string | undefined;
  database?: string | undefined;
  /** The port and the host name at which the tests look for it. */
  port?: number | undefined;
  host?: string | undefined;
}

export interface StatedPackage extends Finding {
  name: string;
}

export interface StatedVariable extends Finding {
  name: string;
  value: string;
}

/** A script for `sh`, to be run in `cwd`, which is relative to the root of the tree. */
export interface StatedStep extends Finding {
  command: string;
  cwd: string;
}

/** One call of a program, with variables expanded and launchers such as `uv run` and `npx` taken off. */
export interface StatedCommand extends Finding {
  words: string[];
  cwd: string;
}

export const NOTHING_STATED: Stated = {
  runtimes: [],
  services: [],
  packages: [],
  variables: [],
  installs: [],
  steps: [],
  fullSteps: [],
  checks: [],
  tests: [],
  otherTests: [],
};
