import type { Duplex } from "node:stream";

/** Makes two connections one. Either may finish writing first, and when one is cut so is the other. */
export function joinStreams(a: Duplex, b: Duplex): void {
  for (const [from, to] of [
    [a, b],
    [b, a],
  ] as const) {
    from.pipe(to);
    from.on("error", () => to.destroy());
    from.on("close", () => to.end(() => to.destroy()));
  }
}
