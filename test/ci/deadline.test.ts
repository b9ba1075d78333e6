import { once } from "node:events";
import { setImmediate as nextTurn } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";
import { deadline } from "../../src/network/deadline.js";

test("a call to a forge that never answers ends, also after a garbage collection", async () => {
  setFlagsFromString("--expose-gc");
  const signal = deadline(300, new AbortController().signal);
  const ended = once(signal, "abort");
  await nextTurn();
  runInNewContext("gc")();
  await ended;
  expect(signal.reason.name).toBe("TimeoutError");
});
