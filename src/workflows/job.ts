import type { StatedRuntime, StatedService, StatedVariable } from "../domain/stated.js";

/** One cell of a CI job, in terms that every CI system shares. */
export interface Job {
  name: string;
  source: string;
  /** Whether it is among the checks that a change has to pass, on Linux. */
  isRoutine: boolean;
  variables: StatedVariable[];
  /** Variables whose values are secrets, and therefore absent. */
  secrets: string[];
  runtimes: StatedRuntime[];
  services: StatedService[];
  scripts: Script[];
}

/** A step of a job that runs in a shell. */
export interface Script {
  name: string;
  source: string;
  text: string;
  cwd: string;
  variables: StatedVariable[];
  /** Its text names a secret, so it is meant for somewhere that we cannot reach. */
  usesSecrets?: boolean;
}

/** GitHub allows a matrix this many cells, and GitLab fewer. */
const MOST_CELLS = 256;

/** Every combination of one value from each axis. */
export function combinations(axes: [string, unknown[]][]): Record<string, unknown>[] {
  return axes.reduce<Record<string, unknown>[]>(
    (cells, [name, values]) =>
      cells.flatMap((cell) => values.map((value) => ({ ...cell, [name]: value }))).slice(0, MOST_CELLS),
    [{}],
  );
}
