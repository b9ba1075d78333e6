// For programs that search, inside a sandbox, what is installed there.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";

/** Commands that print the folders of what comes with a language, which takes in projects such as tomli and x/net. */
const LIBRARIES: Record<string, string[]> = {
  ".py": [
    "python3 -c 'import pip; print(pip.__path__[0])'",
    "python3 -c 'import os; print(os.path.dirname(os.__file__))'",
    "ls -d /usr/lib/python3* /usr/local/lib/python3*",
  ],
  ".go": ["cd / && go env GOROOT", "ls -d /usr/share/go*"],
  ".rs": ['ls -d "$(rustc --print sysroot)/lib/rustlib/src" /usr/share/cargo'],
  ".rb": ["ruby -e 'puts $LOAD_PATH'"],
};

/** What a shell command prints. A tool that it names need not exist. */
export function linesFrom(script: string, ...args: string[]): string[] {
  return spawnSync("sh", ["-c", script, ...args], { encoding: "utf8" })
    .stdout.split("\n")
    .filter(Boolean);
}

export function librariesFor(extensions: string[]): string[] {
  return [...new Set(extensions)]
    .flatMap((extension) => LIBRARIES[extension] ?? [])
    .flatMap((script) => linesFrom(script));
}

export function filesWithAny(lines: string[], folders: string[]): string[] {
  const patterns = lines.flatMap((line) => ["-e", line]);
  const { stdout, error, signal } = spawnSync(
    "grep",
    ["-rlIF", "--null", ...patterns, "--", ...folders, "/dev/null"],
    {
      env: { ...process.env, LC_ALL: "C" },
      encoding: "utf8",
      maxBuffer: Infinity,
    },
  );
  // A search that did not finish must not pass for one that found nothing.
  if (error || signal) throw error ?? new Error(`grep was ended by ${signal}.`);
  return stdout.split("\0").filter(existsSync);
}
