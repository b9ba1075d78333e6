import { expect, test, vi } from "vitest";
import { Progress } from "../../src/cli/progress.js";

test("a pipe gets a line for each result, a count now and then, and none of a user's control characters", () => {
  vi.useFakeTimers();
  using write = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  using progress = new Progress();
  const count = { type: "progress", label: "Trials", done: 1, total: 4, spent: 1.5, secondsLeft: 90 };
  const trial = { trial: "1", task: "t", agent: "a\u001b[2J" };
  progress.show({ type: "trial-started", ...trial });
  progress.show(count);
  progress.show({
    type: "trial-finished",
    ...trial,
    outcome: "error",
    reason: "HTTP 500\nmore",
    cost: null,
    seconds: 3,
  });
  progress.show(count);
  vi.advanceTimersByTime(45_000);
  vi.useRealTimers();
  expect(write.mock.calls.flat()).toEqual([
    "error       a\ufffd[2J on t (3s): HTTP 500\n",
    "Trials: 1 of 4, $1.50 spent, about 1m 30s left\n",
  ]);
});

test("the wait for a task's first test run counts as work under way, until it ends", () => {
  vi.useFakeTimers();
  using write = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  using progress = new Progress();
  progress.show({ type: "progress", label: "Trials", done: 0, total: 4 });
  for (const type of ["baseline-started", "baseline-finished"]) {
    progress.show({ type, task: "t" });
    vi.advanceTimersByTime(30_000);
  }
  vi.useRealTimers();
  expect(write.mock.calls.flat()).toEqual([
    "Finding the tests that t must keep passing\n",
    "Trials: 0 of 4, with 1 under way\n",
    "Trials: 0 of 4\n",
  ]);
});
