/**
 * Where things appear inside a sandbox. A back end that cannot remap paths substitutes the real ones in a
 * command's arguments and variables, so these go there and never into a file's content.
 */
export const INSIDE = {
  workspace: "/workspace",
  /** Our own bundled programs, `NAME.mjs` for each `NAME.inside.ts`. Present in every box, as is `node`. */
  programs: "/mergerate/programs",
  /** Test reports, also known as `$MERGERATE_REPORTS`. */
  reports: "/mergerate/reports",
  /** The package managers' download cache. Installs alone see it, since it may hold later releases. */
  downloads: "/mergerate/downloads",
} as const;

/** The exit status of a command whose services did not start, so that it never ran. */
export const SERVICE_FAILED = 213;

/** Where a toolchain installs what lives outside the tree: a package manager, a virtualenv, a module cache. */
export function toolchainHome(toolchain: string): string {
  return `/mergerate/env/${toolchain}`;
}

/** The program behind the demo's scripted agents. */
export const DEMO_AGENT = `${INSIDE.programs}/demo-agent.mjs`;
