/** The parser of SWE-bench's harness that reads `tapLines`. */
export const LOG_PARSER = "parse_log_tap";
export const START_OF_TESTS = ">>>>> Start Test Output";
export const END_OF_TESTS = ">>>>> End Test Output";

/** The harness reads a line at a time, trims it and looks for its markers anywhere, so those parts are encoded. */
export function loggedName(id: string): string {
  return id.replace(/\p{Cc}|^\s|\s$|>(?=>{4})|%(?=[\dA-F]{2})/gu, encodeURIComponent);
}

export function tapLines(tests: string[], failing: string[]): string {
  const failed = new Set(failing);
  return tests.map((id, at) => `${failed.has(id) ? "not ok" : "ok"} ${at + 1} ${loggedName(id)}\n`).join("");
}

/** Output of the code under test, made unable to pass for the harness's own. */
export function withoutMarkers(output: string): string {
  return output.replace(/>{5,}/g, ">>>>");
}
