import { execa } from "execa";
import { codeOf, MergerateError } from "../domain/errors.js";

export interface GitOptions {
  cwd: string;
  input?: string | Uint8Array | undefined;
  env?: Record<string, string> | undefined;
}

/** Git ran, and refused. */
export class GitError extends Error {
  override readonly name = "GitError";
}

/** Git gave up because an object is absent or damaged, and not for want of room or rights. */
export function isMissingObject(error: unknown): boolean {
  return (
    error instanceof GitError &&
    /missing|lacks the object|bad (object|tree|revision)|(unable to|could not) read|corrupt/i.test(
      error.message,
    )
  );
}

/** The environment for git on the host. An inherited GIT_DIR or GIT_INDEX_FILE, as hooks have, would redirect it. */
export function gitEnvironment(extra: Record<string, string> = {}): Record<string, string | undefined> {
  const { PATH, HOME, XDG_CONFIG_HOME, SUDO_UID } = process.env;
  return {
    PATH,
    HOME,
    XDG_CONFIG_HOME,
    SUDO_UID,
    LC_ALL: "C",
    GIT_OPTIONAL_LOCKS: "0",
    GIT_NO_LAZY_FETCH: "1",
    GIT_NO_REPLACE_OBJECTS: "1",
    GIT_TERMINAL_PROMPT: "0",
    ...extra,
  };
}

/** Runs git on the host and returns its output as bytes. Never point it at a tree that an agent has touched. */
export async function git(args: string[], options: GitOptions): Promise<Buffer> {
  const result = await execa("git", args, {
    cwd: options.cwd,
    input: options.input ?? "",
    env: gitEnvironment(options.env),
    extendEnv: false,
    encoding: "buffer",
    stripFinalNewline: false,
    maxBuffer: 1024 ** 3,
    reject: false,
    // Ctrl-C is for us to handle; a git that it killed would look as if it had refused.
    detached: true,
  });
  if (codeOf(result) === "ENOENT")
    throw new MergerateError("git was not found.", "Install git and try again.");
  // Ctrl-C can still reach it in the instant before it leaves our group, and so can the kernel when memory runs out.
  if (result.signal)
    throw new MergerateError(`git ${args[0]} was ended by ${result.signal}.`, "Run the same command again.");
  if (result.failed) {
    throw new GitError(
      `git ${args[0]} failed: ${Buffer.from(result.stderr).toString().trim() || result.shortMessage}`,
    );
  }
  return Buffer.from(result.stdout.buffer, result.stdout.byteOffset, result.stdout.byteLength);
}

/** The fields of output that was asked for with `-z`. */
export function nulSeparated(output: Buffer, encoding: BufferEncoding = "utf8"): string[] {
  return output.toString(encoding).split("\0").slice(0, -1);
}
