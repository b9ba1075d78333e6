import { GitError } from "./git.js";

const MOST_CHARACTERS_KEPT = 32 * 1024 * 1024;

/** Reads blobs as text. Those asked for together share one git process, and recent ones are kept. */
export class BlobTexts {
  private readonly known = new Map<string, Promise<string>>();
  private characters = 0;
  private batch: { hashes: string[]; texts: Promise<(string | undefined)[]> } | undefined;

  constructor(private readonly git: (args: string[], input: string) => Promise<Buffer>) {}

  read(hash: string): Promise<string> {
    const text = this.known.get(hash) ?? this.enqueue(hash);
    this.known.set(hash, text);
    return text;
  }

  private async enqueue(hash: string): Promise<string> {
    this.batch ??= { hashes: [], texts: new Promise(setImmediate).then(() => this.readBatch()) };
    const { hashes, texts } = this.batch;
    const at = hashes.push(hash) - 1;
    const text = (await texts)[at];
    if (text === undefined) throw new GitError(`The repository lacks the object ${hash}.`);
    return text;
  }

  private async readBatch(): Promise<(string | undefined)[]> {
    const hashes = this.batch?.hashes ?? [];
    this.batch = undefined;
    const output = await this.git(["cat-file", "--batch"], `${hashes.join("\n")}\n`);
    this.characters += output.length;
    if (this.characters > MOST_CHARACTERS_KEPT) {
      this.known.clear();
      this.characters = 0;
    }
    let offset = 0;
    return hashes.map(() => {
      const start = output.indexOf("\n", offset) + 1;
      const size = Number(output.toString("latin1", offset, start).split(" ")[2]);
      offset = Number.isNaN(size) ? start : start + size + 1;
      return Number.isNaN(size) ? undefined : new TextDecoder().decode(output.subarray(start, start + size));
    });
  }
}
