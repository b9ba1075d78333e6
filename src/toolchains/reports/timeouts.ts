/** What runners say at their time limit. Vitest's report holds a marker in place of the message. */
const TIMED_OUT = /\btimed out\b|Timeout of \d+|Exceeded timeout|Timeout (>|\(>)|STACK_TRACE_ERROR/;

/** What a failure's message adds to its test case. Only the first line is read, since the rest may quote the test. */
export function timeoutIn(message: string | undefined): { timedOut?: true } {
  return TIMED_OUT.test(message?.split("\n", 1)[0] ?? "") ? { timedOut: true } : {};
}
