import { setTimeout as sleep } from "node:timers/promises";

/** Does `work` again and again with a pause between, until disposed of. A turn that waits on Redis delays the next. */
export function repeat(
  pauseMs: number,
  work: () => Promise<void>,
  onError: (error: unknown) => void,
): Disposable {
  const end = new AbortController();
  const loop = async (): Promise<void> => {
    for (;;) {
      await sleep(pauseMs, undefined, { signal: end.signal });
      await work();
    }
  };
  loop().catch((error: unknown) => end.signal.aborted || onError(error));
  return { [Symbol.dispose]: () => end.abort() };
}
