/** The agent's own time: the time since the start, less any during which a call waited on a failing provider. */
export class Clock implements Disposable {
  private readonly waits: { from: number; to: number }[] = [];
  private started = performance.now();
  private timer: NodeJS.Timeout | undefined;

  start(capSeconds: number, onCap: () => void): void {
    this.started = performance.now();
    const check = (): void => {
      const left = capSeconds - this.seconds;
      if (left <= 0) onCap();
      else this.timer = setTimeout(check, Math.min(Math.max(left, 0.05), 60) * 1000);
    };
    check();
  }

  /** Stops the clock from `from`, an earlier `performance.now()`, until `to` or until the result is disposed of. */
  exclude(from: number, to = Number.POSITIVE_INFINITY): Disposable {
    const wait = { from, to };
    this.waits.push(wait);
    return {
      [Symbol.dispose]: () => {
        wait.to = performance.now();
      },
    };
  }

  get pausedSeconds(): number {
    const now = performance.now();
    let total = 0;
    let covered = this.started;
    for (const { from, to } of this.waits.toSorted((a, b) => a.from - b.from)) {
      const end = Math.min(to, now);
      total += Math.max(0, end - Math.max(from, covered));
      covered = Math.max(covered, end);
    }
    return total / 1000;
  }

  get seconds(): number {
    const paused = this.pausedSeconds;
    return (performance.now() - this.started) / 1000 - paused;
  }

  [Symbol.dispose](): void {
    clearTimeout(this.timer);
  }
}
