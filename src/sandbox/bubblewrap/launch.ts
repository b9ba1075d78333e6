import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { closeSync, openSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Duplex } from "node:stream";
import type { Limits } from "../../domain/limits.js";
import { killProcess } from "../kill.js";
import { namespaceExcess, rootOf } from "../limits/namespace.js";
import type { Command } from "../sandbox.js";
import { standardStreams } from "../streams.js";
import { type CommandEnd, Complaint, type RunningCommand } from "../supervise.js";
import { SYSTEM_PATH } from "../variables.js";

export interface Start {
  /** What starts bubblewrap, ending in its path. */
  program: string[];
  folder: string;
  options: string[];
  /** A program to leave running inside. The command waits until it has written and closed its output. */
  companion: string | undefined;
  limits: Limits;
}

const [OPTIONS, INFO, STARTED] = [3, 4, 5];

/**
 * A shell is the sandbox's first process. When it ends, the kernel ends every other one before bubblewrap
 * returns. It tells us when set-up is over, and goes no further if we are no longer there to hear.
 */
function firstProcess(companion: string | undefined): string {
  const ready = companion ? `[ "$(/usr/bin/env -i ${companion} </dev/null ${STARTED}>&- &)" ]` : "true";
  return `${ready} && echo >&${STARTED} && exec ${STARTED}>&- && cd "$0" && (unset OLDPWD; exec "$@"); exit`;
}

export async function launch(start: Start, { cwd, argv, stdin = "" }: Command): Promise<RunningCommand> {
  const [file = "", ...words] = start.program;
  const args = [
    ...words,
    "--args",
    `${OPTIONS}`,
    "/bin/sh",
    "-c",
    firstProcess(start.companion),
    cwd,
    ...argv,
  ];
  const { stdout, stderr, handOver } = await standardStreams(start.folder, stdin);
  // Not a pipe: if we were killed just now, bubblewrap would die writing to it, and its child would wait for ever.
  const infoFile = join(start.folder, `info-${randomUUID()}`);
  const info = openSync(infoFile, "w");
  const child = handOver((standard) =>
    spawn(file, args, {
      cwd: start.folder,
      env: { PATH: SYSTEM_PATH.join(":") },
      stdio: [...standard, "pipe", info, "pipe"],
      // Ctrl-C is for us to handle; a command that it killed would look as if it had failed.
      detached: true,
    }),
  );
  closeSync(info);
  const pipe = (fd: number): Duplex => (child.stdio[fd] as Duplex).on("error", () => {}).resume();
  // Options go through a pipe so that no process list shows the variables.
  const options = ["--info-fd", `${INFO}`, "--as-pid-1", "--die-with-parent", ...start.options];
  pipe(OPTIONS).end(options.map((option) => `${option}\0`).join(""));

  let started = false;
  let doomed = false;
  const pid = (): number => Number(/"child-pid": (\d+)\D/.exec(readFileSync(infoFile, "utf8"))?.[1]);
  const killIfDoomed = (): void => {
    if (doomed && pid() && child.exitCode === null) killProcess(pid());
  };
  pipe(STARTED).on("data", () => {
    started = true;
    killIfDoomed();
  });

  const complaint = new Complaint();
  const ended = Promise.all([child, stdout, stderr].map((part) => once(part, "close"))).then(
    (): CommandEnd => {
      // Nothing inside can signal bubblewrap itself, so such an end is never the command's doing.
      if (doomed || (started && child.signalCode === null)) return { code: child.exitCode };
      throw complaint.toError();
    },
  );

  return {
    ended,
    listen(forward) {
      stdout.on("data", (chunk) => forward(chunk, "stdout"));
      stderr.on("data", (chunk) => forward(chunk, "stderr")).on("data", complaint.add);
    },
    kill() {
      doomed = true;
      killIfDoomed();
    },
    gauges: [
      async () => {
        const root = rootOf(pid());
        return root === undefined ? undefined : namespaceExcess(root, start.limits);
      },
    ],
  };
}
