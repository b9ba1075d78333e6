// A reporter for `node --test`: cases go to its destination, and what a person needs goes to standard error.
import { resolve } from "node:path";
import type { TestEvent } from "node:test/reporters";
import { inspect } from "node:util";
import type { CaseLine } from "./case-lines.js";

type Ending = Extract<TestEvent, { type: "test:pass" | "test:fail" }>;

export default async function* report(events: AsyncIterable<TestEvent>): AsyncGenerator<string> {
  // Tests are announced in the order of their definition, each after those that enclose it.
  const open: string[] = [];
  for await (const event of events) {
    if (event.type === "test:start") open.splice(event.data.nesting, open.length, event.data.name);
    if (event.type === "test:stdout" || event.type === "test:stderr")
      process.stderr.write(event.data.message);
    if (event.type !== "test:pass" && event.type !== "test:fail") continue;
    const titles = [...open.slice(0, event.data.nesting), event.data.name];
    const line: CaseLine = { file: event.data.file ?? "", titles, status: statusOf(event) };
    if (event.type === "test:fail") {
      const { error } = event.data.details;
      line.error = String(error.message);
      process.stderr.write(`${titles.join(" > ")}\n${inspect(error.cause ?? error)}\n\n`);
    }
    if (isTest(event)) yield `${JSON.stringify(line)}\n`;
  }
}

/** Node also reports suites, and a file that defines no test or fails to load. */
function isTest({ data }: Ending): boolean {
  return data.details.type !== "suite" && !(data.nesting === 0 && resolve(data.name) === data.file);
}

function statusOf({ type, data }: Ending): CaseLine["status"] {
  if (data.skip !== undefined || data.todo !== undefined) return "skipped";
  return type === "test:pass" ? "passed" : "failed";
}
