import { Decompress } from "fzstd";
import { type Entry, fromBufferPromise, type ZipFile } from "yauzl";
import { LIMITS, refuseCount, refuseSize } from "./limits.js";
import { unreadable } from "./source.js";

const ZSTANDARD = 93;

/** A ZIP file whose members are stored, deflated or in zstd. Together they may not unpack past the limit. */
export class Archive {
  private unpacked = 0;

  private constructor(
    private readonly file: string,
    private readonly zip: ZipFile,
    private readonly entries: Map<string, Entry>,
  ) {}

  static async open(bytes: Buffer, file: string): Promise<Archive> {
    try {
      const zip = await fromBufferPromise(bytes);
      refuseCount(file, zip.entryCount, "members", LIMITS.filesInFolder);
      // Of two members with one name the later counts: that is how a log is updated in place.
      const entries = new Map<string, Entry>();
      for await (const entry of zip.eachEntry()) entries.set(entry.fileName, entry);
      return new Archive(file, zip, entries);
    } catch (error) {
      throw unreadable(file, error);
    }
  }

  get names(): string[] {
    return [...this.entries.keys()];
  }

  async read(name: string): Promise<Buffer> {
    try {
      const entry = this.entries.get(name);
      if (!entry) throw new Error("there is no such member");
      this.unpacked += entry.uncompressedSize;
      refuseSize(`${this.file}, unpacked as far as ${name},`, this.unpacked);
      return await this.unpack(entry);
    } catch (error) {
      throw unreadable(`${this.file}, member ${name}`, error);
    }
  }

  /** Stops as soon as a member outgrows the size that it declares. */
  private async unpack(entry: Entry): Promise<Buffer> {
    const chunks: Uint8Array[] = [];
    let size = 0;
    const keep = (chunk: Uint8Array): void => {
      size += chunk.length;
      if (size > entry.uncompressedSize) throw new Error("it unpacks to more than the size that it declares");
      chunks.push(chunk);
    };
    const zstd = entry.compressionMethod === ZSTANDARD ? new Decompress(keep) : undefined;
    const stream = await this.zip.openReadStreamPromise(entry, zstd ? { decodeFileData: false } : {});
    for await (const chunk of stream) {
      if (zstd) zstd.push(chunk);
      else keep(chunk);
    }
    zstd?.push(new Uint8Array(), true);
    return Buffer.concat(chunks);
  }
}
