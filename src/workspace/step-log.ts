import { stripVTControlCharacters } from "node:util";
import { SERVICE_FAILED } from "../domain/inside.js";
import type { Step } from "../domain/recipe.js";
import type { Services } from "../domain/service.js";
import type { Exit } from "../sandbox/sandbox.js";
import { settingsOf } from "../sandbox/services/servers.js";

const HEAD_BYTES = 16 * 1024;
const TAIL_BYTES = 48 * 1024;

/** The output of a series of steps. Of a long one it keeps the start and the end, where the causes are. */
export class StepLog {
  private finished = "";
  private head = Buffer.alloc(0);
  private tail = Buffer.alloc(0);
  private bytes = 0;

  begin(step: Step, services: Services = {}): void {
    this.note(step.command.replace(/^/gm, "$ "));
    const running = Object.entries(services).map(([name, service]) =>
      "kind" in service ? `${service.host ?? name}:${settingsOf(service).port}` : name,
    );
    if (running.length > 0) this.note(`[with the services ${running.join(", ")}]`);
  }

  add(chunk: Buffer): void {
    const room = HEAD_BYTES - this.head.length;
    if (room > 0) this.head = Buffer.concat([this.head, chunk.subarray(0, room)]);
    this.tail = Buffer.concat([this.tail, chunk.subarray(room)]).subarray(-TAIL_BYTES);
    this.bytes += chunk.length;
  }

  end(exit: Exit): void {
    const omitted = this.bytes - this.head.length - this.tail.length;
    const gap = Buffer.from(omitted > 0 ? `\n[${omitted} bytes left out]\n` : "");
    const output = stripVTControlCharacters(Buffer.concat([this.head, gap, this.tail]).toString()).trimEnd();
    this.head = this.tail = Buffer.alloc(0);
    this.bytes = 0;
    if (output) this.note(output);
    this.note(`[${describeExit(exit)} after ${exit.seconds.toFixed(1)} s]`);
  }

  note(line: string): void {
    this.finished += `${line}\n`;
  }

  get text(): string {
    return this.finished;
  }
}

/** One step of a log, read back. */
export interface LoggedStep {
  /** Where each could be reached. */
  services: string[];
  output: string[];
  succeeded: boolean;
}

export function stepsIn(log: string): LoggedStep[] {
  const texts = log.split(/(?<=^\[[\w ]+ after [\d.]+ s\]\n)/m);
  const steps = texts.map((text) => ({
    services: /^\[with the services (.*)\]$/m.exec(text)?.[1]?.split(", ") ?? [],
    output: text.split("\n").filter((line) => line.trim() !== "" && !/^\$ |^\[with the /.test(line)),
    succeeded: /^\[exit status 0 after/m.test(text),
    isStep: /^\$ /m.test(text),
  }));
  return steps.filter(({ isStep }, at) => isStep || at === 0);
}

export function describeExit(exit: Exit): string {
  if (exit.stoppedAt) return `stopped at the ${exit.stoppedAt} limit`;
  if (exit.code === SERVICE_FAILED) return "a service did not start";
  return exit.code === null ? "killed by a signal" : `exit status ${exit.code}`;
}
