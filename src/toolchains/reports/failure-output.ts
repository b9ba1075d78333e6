import { INSIDE } from "../../domain/inside.js";

/** For a command that leaves JSON lines in its reports and prints nothing: the log then shows why tests failed. */
export function showingFailures(command: string): string {
  const show = `node "${INSIDE.programs}/failure-output.mjs" "$MERGERATE_REPORTS"/*.json`;
  return `${command}; status=$?; ${show}; exit $status`;
}
