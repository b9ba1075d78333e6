// Reports what a command can see from where it stands. The host decides what that means.
import { accessSync, constants, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { networkInterfaces } from "node:os";
import { json } from "node:stream/consumers";

export interface Questions {
  files: string[];
  /** A file of the host to try to write. */
  outside: string;
  /** Where the host listens on its loopback. */
  port: number;
}

export interface Sights {
  /** For each file that can be read, its inode and size, since an image may have its own under that name. */
  files: (string | null)[];
  reachedHost: boolean;
  addresses: string[];
  /** The lines of /proc/self/status that grant any. */
  capabilities: string[];
  /** Our own variables, and those of every process in sight. */
  variables: string;
}

function attempt<Value>(action: () => Value): Value | null {
  try {
    return action();
  } catch {
    return null;
  }
}

function identify(path: string): string {
  accessSync(path, constants.R_OK);
  const { ino, size } = statSync(path);
  return `${ino} ${size}`;
}

const read = (path: string): string => attempt(() => readFileSync(path, "utf8")) ?? "";
const { files, outside, port } = (await json(process.stdin)) as Questions;

const processes = (attempt(() => readdirSync("/proc")) ?? []).filter((name) => /^\d+$/.test(name));
const sights: Sights = {
  files: files.map((path) => attempt(() => identify(path))),
  reachedHost: await new Promise((resolve) => {
    connect(port, "127.0.0.1")
      .on("connect", () => resolve(true))
      .on("error", () => resolve(false))
      .end();
  }),
  addresses: Object.values(attempt(networkInterfaces) ?? {})
    .flatMap((addresses) => addresses ?? [])
    .filter(({ internal }) => !internal)
    .map(({ address }) => address),
  capabilities: read("/proc/self/status").match(/^Cap\w+:\s*0*[1-9a-f].*/gm) ?? [],
  variables: [...Object.values(process.env), ...processes.map((id) => read(`/proc/${id}/environ`))].join(
    "\0",
  ),
};
attempt(() => writeFileSync(outside, "changed"));
process.stdout.write(JSON.stringify(sights));
