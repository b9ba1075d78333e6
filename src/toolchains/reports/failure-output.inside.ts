// Prints what failed tests wrote, from the JSON lines of `go test` or of Rust's test harness, for the log.
import { existsSync, readFileSync } from "node:fs";

interface GoEvent {
  Action?: string;
  Package?: string;
  Test?: string;
  Output?: string;
}

interface RustEvent {
  event?: string;
  name?: string;
  stdout?: string;
}

/** Go's output by test. What is left at the end belongs to tests and builds that failed or never ended. */
const pending = new Map<string, string>();

function noteGo({ Action, Package, Test, Output }: GoEvent): void {
  const test = `${Package} ${Test}`;
  if (Output) pending.set(test, (pending.get(test) ?? "") + Output);
  if (Action === "pass" || Action === "skip") pending.delete(test);
}

function printRust({ event, name, stdout = "" }: RustEvent): void {
  if (event === "failed" && name) process.stdout.write(`FAILED ${name}\n${stdout}\n`);
}

for (const file of process.argv.slice(2).filter((path) => existsSync(path))) {
  for (const line of readFileSync(file, "utf8").split("\n")) {
    if (!/^\{ ?"(type|Time|Action|ImportPath)":.*\}$/.test(line)) continue;
    const event = JSON.parse(line) as GoEvent & RustEvent;
    noteGo(event);
    printRust(event);
  }
}
process.stdout.write([...pending.values()].join(""));
