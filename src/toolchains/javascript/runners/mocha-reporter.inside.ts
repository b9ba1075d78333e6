// Mocha's own JSON reporter shares standard output with the tests before version 9, and loses everything on an exit.
import { openSync, writeSync } from "node:fs";
import { join } from "node:path";
import type { CaseLine } from "./case-lines.js";

interface Runnable {
  title: string;
  file?: string;
  parent?: Runnable;
  titlePath?(): string[];
}

interface Runner {
  on(event: string, listener: (test: Runnable, error?: Error) => void): void;
}

function titlesOf(test: Runnable | undefined): string[] {
  return test?.titlePath?.() ?? (test?.title ? [...titlesOf(test.parent), test.title] : []);
}

export default class Reporter {
  constructor(runner: Runner) {
    const report = openSync(join(process.env.MERGERATE_REPORTS ?? "", "cases.jsonl"), "w");
    const statuses = { pass: "passed", fail: "failed", pending: "skipped" } as const;
    for (const [event, status] of Object.entries(statuses)) {
      runner.on(event, (test, error) => {
        const line: CaseLine = { file: test.file ?? "", titles: titlesOf(test), status };
        if (error) line.error = String(error.message);
        writeSync(report, `${JSON.stringify(line)}\n`);
        if (status === "failed")
          process.stderr.write(`${line.titles.join(" > ")}\n${error?.stack ?? error}\n\n`);
      });
    }
  }
}
