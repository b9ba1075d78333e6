import { execFile } from "node:child_process";
import {
  closeSync,
  constants,
  mkdtempSync,
  openSync,
  readdirSync,
  rmdirSync,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import { Socket } from "node:net";
import { join } from "node:path";
import { promisify } from "node:util";

export interface StandardStreams {
  stdout: Socket;
  stderr: Socket;
  /** Calls `start` once, with the three descriptors to give to a child. */
  handOver<Child>(start: (descriptors: number[]) => Child): Child;
}

/** A file and two real pipes. Node's own are sockets, on which a script's `> /dev/stderr` fails. */
export async function standardStreams(parent: string, input: string | Uint8Array): Promise<StandardStreams> {
  const folder = mkdtempSync(join(parent, "streams-"));
  try {
    const stdin = join(folder, "in");
    const stdout = join(folder, "out");
    const stderr = join(folder, "err");
    writeFileSync(stdin, input);
    await promisify(execFile)("mkfifo", [stdout, stderr], {
      env: { PATH: `/usr/bin:/bin:${process.env.PATH}` },
    });
    const reader = (path: string): Socket =>
      new Socket({ fd: openSync(path, constants.O_RDONLY | constants.O_NONBLOCK), writable: false });
    const readers = { stdout: reader(stdout), stderr: reader(stderr) };
    const descriptors = [openSync(stdin, "r"), openSync(stdout, "w"), openSync(stderr, "w")];
    return {
      ...readers,
      handOver(start) {
        try {
          return start(descriptors);
        } finally {
          for (const descriptor of descriptors) closeSync(descriptor);
        }
      },
    };
  } finally {
    // Not `rmSync`, which looks at each pipe. While the last file that Node looked at is one, its loader stops
    // resolving links, and a package that is loaded through a link may come out empty.
    for (const name of readdirSync(folder)) unlinkSync(join(folder, name));
    rmdirSync(folder);
  }
}
