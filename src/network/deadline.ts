/** Aborts after so long, or with `signal`. Node 20 collects an `AbortSignal.timeout` that only `any` holds, and it never fires. */
export function deadline(ms: number, signal: AbortSignal | undefined): AbortSignal {
  const late = new AbortController();
  setTimeout(() => late.abort(new DOMException("No answer came in time", "TimeoutError")), ms).unref();
  return signal ? AbortSignal.any([late.signal, signal]) : late.signal;
}
