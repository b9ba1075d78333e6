import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { once } from "node:events";
import { createServer, type ServerHttp2Stream } from "node:http2";
import { connect } from "node:net";
import { Duplex, PassThrough } from "node:stream";
import { json } from "node:stream/consumers";
import { z } from "zod";
import { joinStreams } from "../join-streams.js";
import type { Command } from "../sandbox.js";
import { type CommandEnd, Complaint, type RunningCommand } from "../supervise.js";
import type { KeeperOrder, Route } from "./protocol.js";

export interface Kept {
  /** The sandbox, with the keeper in it. */
  child: ChildProcessWithoutNullStreams;
  order: KeeperOrder;
  stdin: Command["stdin"];
  /** The gateway's socket. */
  gateway: string | undefined;
  /** Ends the sandbox from outside, should the keeper not. */
  force(): void;
}

const Reported = z.object({
  code: z.number().int().nullable(),
  stoppedAt: z.enum(["memory", "processes"]).exactOptional(),
});

const GRACE_MS = 5000;
/** A shell's code for a child that a signal ended. Engines report their own failures with lower ones. */
const SIGNALLED = 128;

/** The host's side of protocol.ts. */
export function attend({ child, order, stdin, gateway, force }: Kept): RunningCommand {
  let forward: NonNullable<Command["onOutput"]> = () => {};
  let started = false;
  let killed = false;
  let reported: CommandEnd | undefined;
  let grace: NodeJS.Timeout | undefined;
  // These stand between, so that a channel that breaks does not cut an engine off before it has tidied up.
  const inward = new PassThrough();
  const outward = new PassThrough();
  inward.pipe(child.stdin.on("error", () => {}));
  child.stdout.on("data", (chunk) => outward.write(chunk));
  const dismiss = (): void => {
    if (child.exitCode === null && child.signalCode === null) grace ??= setTimeout(force, GRACE_MS);
    inward.unpipe();
    child.stdin.end();
  };

  const routes: Record<Route, (stream: ServerHttp2Stream) => void> = {
    "/order": (stream) => stream.end(JSON.stringify(order)).resume(),
    "/stdin": (stream) => stream.end(stdin).resume(),
    "/stdout": (stream) => {
      started = true;
      stream.on("data", (chunk: Buffer) => forward(chunk, "stdout")).on("end", () => stream.end());
    },
    "/stderr": (stream) =>
      stream.on("data", (chunk: Buffer) => forward(chunk, "stderr")).on("end", () => stream.end()),
    "/gateway": (stream) =>
      gateway ? joinStreams(stream, connect({ path: gateway, allowHalfOpen: true })) : stream.close(),
    "/ending": async (stream) => {
      reported = Reported.safeParse(await json(stream).catch(() => undefined)).data;
      dismiss();
    },
  };
  // The child's own end is what we go by, so errors on the channel to it need no handling.
  const channel = Duplex.from({ readable: outward, writable: inward }).on("error", () => {});
  createServer()
    .on("sessionError", dismiss)
    .on("stream", (stream, headers) => {
      if (stream.on("error", () => {}).destroyed) return;
      stream.respond();
      const route = headers[":path"] ?? "";
      if (Object.hasOwn(routes, route)) routes[route as Route](stream);
    })
    .emit("connection", channel);

  const complaint = new Complaint();
  child.stderr.on("data", complaint.add);
  const ended = once(child, "close").then(([code]): CommandEnd => {
    clearTimeout(grace);
    channel.destroy();
    if (reported) return reported;
    // A command can kill the keeper, and has then ended itself.
    if (killed || (started && code > SIGNALLED)) return { code: null };
    throw complaint.toError();
  });

  return {
    ended,
    gauges: [],
    listen(listener) {
      forward = listener;
    },
    kill() {
      killed = true;
      dismiss();
    },
  };
}
