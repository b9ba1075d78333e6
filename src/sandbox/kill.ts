import { codeOf } from "../domain/errors.js";

/** Ends a process, or with a negative id its group, unless it has just ended by itself. */
export function killProcess(pid: number): void {
  try {
    process.kill(pid, "SIGKILL");
  } catch (error) {
    // macOS says EPERM of a group that holds only zombies.
    if (codeOf(error) !== "ESRCH" && codeOf(error) !== "EPERM") throw error;
  }
}
