import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { writeWhole } from "../files/write-whole.js";

/** Transcripts and test output as plain files, which a person can open. Names look like `transcripts/ID.log`. */
export class Logs {
  constructor(private readonly folder: string) {}

  path(name: string): string {
    return join(this.folder, name);
  }

  /** The caller redacts `text` first. */
  write(name: string, text: string): void {
    writeWhole(this.path(name), text);
  }

  has(name: string): boolean {
    return existsSync(this.path(name));
  }

  read(name: string): string | undefined {
    return this.has(name) ? readFileSync(this.path(name), "utf8") : undefined;
  }
}

export function transcriptLog(trial: string): string {
  return `transcripts/${trial}.log`;
}

export function gradingLog(trial: string): string {
  return `gradings/${trial}.log`;
}

export function rejectionLog(rejection: string): string {
  return `rejections/${rejection}.log`;
}
