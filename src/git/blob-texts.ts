const MOST_CHARACTERS_KEPT = 32 * 1024 * 1024;

/** Reads blobs as text. Those asked for together share one git process, and recent ones are kept. */
export class BlobTexts {
  private readonly known = new Map<string, Promise<string>>();
  private characters = 0;
  private batch: { hashes: string[]; texts: Promise<string[]> } | undefined;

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
    return (await texts)[at] ?? "";
  }

  private async readBatch(): Promise<string[]> {
    const hashes = this.batch?.hashes ?? [];
    this.batch = undefined;
    const output = await this.git(["cat-file", "--batch"], `${hashes.join("\n")}\n`);
    this.characters += output.length;
    if (this.characters > MOST_CHARACTERS_KEPT) {
      this.known.clear();
      this.characters = 0;
    }
    let offset = 0;
    return hashes.map((hash) => {
      const start = output.indexOf("\n", offset) + 1;
      const size = Number(output.toString("latin1", offset, start).split(" ")[2]);
      if (Number.isNaN(size)) throw new Error(`The repository lacks the object ${hash}.`);
      offset = start + size + 1;
      return new TextDecoder().decode(output.subarray(start, start + size));
    });
  }
}
