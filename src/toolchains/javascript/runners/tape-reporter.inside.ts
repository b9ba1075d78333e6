// tape's own report names its tests in comments, like any other remark, and never says that one has ended.
import { openSync, realpathSync, writeSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import type { CaseLine } from "./case-lines.js";

interface Test {
  name: string;
  _skip: unknown;
  _todo: unknown;
  run(this: Test): void;
  fail(message: string): void;
  end(): void;
  on(event: "test", listener: (subtest: Test) => void): void;
  /** A text is a comment. */
  on(event: "result", listener: (result: string | { ok: boolean; todo?: unknown }) => void): void;
  on(event: "end", listener: () => void): void;
}

const [, program = "", ...words] = process.argv;
const file = words.at(-1) ?? "";
const prototype: Test = createRequire(realpathSync(program))("../").Test.prototype;
const { run } = prototype;
const report = openSync(join(process.env.MERGERATE_REPORTS ?? "", "cases.jsonl"), "a");
const enclosing = new WeakMap<Test, string[]>();

prototype.run = function () {
  const titles = [...(enclosing.get(this) ?? []), this.name];
  const note = (status: CaseLine["status"]): void => {
    writeSync(report, `${JSON.stringify({ file, titles, status } satisfies CaseLine)}\n`);
  };
  this.on("test", (subtest) => enclosing.set(subtest, titles));
  // An assertion may fail even after the test's end. Of one test's lines, a failure outranks a pass.
  this.on("result", (result) => {
    if (typeof result !== "string" && !result.ok && !result.todo) note("failed");
  });
  this.on("end", () => note(this._skip || this._todo ? "skipped" : "passed"));
  try {
    run.call(this);
  } catch (error) {
    // tape would stop here, and hide how the file's other tests fare.
    this.fail(String((error as Error | undefined)?.stack ?? error));
    this.end();
  }
};
