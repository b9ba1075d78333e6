import { codeOf, InputError, isDiskFull, MergerateError, messageOf } from "../domain/errors.js";
import { printable } from "../report/terminal.js";
import { Interrupted } from "./interruption.js";
import { wrapped } from "./wrap.js";

/** Says what went wrong and what to do next on standard error, and returns the exit status. */
export function reportFailure(error: unknown): number {
  const failure = explained(firstCause(error));
  process.stderr.write(wrapped(printable(`error: ${failure.message}\n${failure.next}\n`)));
  return failure instanceof InputError ? 2 : 1;
}

/** When cleaning up fails too, `using` wraps the error that matters. */
function firstCause(error: unknown): unknown {
  return error instanceof Error && "suppressed" in error ? firstCause(error.suppressed) : error;
}

function explained(error: unknown): MergerateError {
  if (error instanceof Error && error.cause instanceof Interrupted) return error.cause;
  if (error instanceof MergerateError) return error;
  if (isDiskFull(error)) {
    return new MergerateError(
      `The disk is full (${messageOf(error)}).`,
      "Free some space, for example with `mergerate clean`, and run the same command. Finished work is stored.",
    );
  }
  if (codeOf(error)?.startsWith("SQLITE_READONLY")) {
    return new MergerateError(
      "The store cannot be written, and even a report may have to upgrade it.",
      "Make .mergerate/ writable, or copy it into a clone of your own.",
    );
  }
  if (error instanceof Error && "syscall" in error) {
    return new MergerateError(error.message, "Check that the path exists and that you may use it.");
  }
  return new MergerateError(
    (error instanceof Error && error.stack) || messageOf(error),
    "This is a fault in mergerate. Please report it with the text above. Finished work is stored.",
  );
}
