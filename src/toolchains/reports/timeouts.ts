/** Vitest's report gives a test that ran out of time a marker, and no message. */
export const ABOUT_TIME = /time[ds]?[ -]?out|deadline|STACK_TRACE_ERROR/i;

/** What a failure's message adds to its test case. Only the first line is read, since the rest may quote the test. */
export function timeoutIn(message: string | undefined): { timedOut?: true } {
  return ABOUT_TIME.test(message?.split("\n", 1)[0] ?? "") ? { timedOut: true } : {};
}
