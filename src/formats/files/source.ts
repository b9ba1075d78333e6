import { createReadStream, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { decodeText } from "../../domain/decode-text.js";
import { codeOf, InputError, messageOf } from "../../domain/errors.js";
import { type JsonContent, type JsonDocument, parseJson } from "./json.js";
import { LIMITS, refuseCount, refuseSize } from "./limits.js";

export type Content =
  | { kind: "zip" | "parquet"; bytes: Buffer }
  | { kind: "text"; text: string }
  | JsonContent
  | { kind: "folder" };

/** A file or folder that the user named, or one inside it. It is read at most once, and only when asked. */
export class Source {
  private loaded: Promise<Content> | undefined;

  private constructor(
    /** As the user would write it: for messages. */
    readonly name: string,
    readonly path: string,
    readonly isFolder: boolean,
    private readonly size: number | undefined,
  ) {}

  static open(name: string, directory = "."): Source {
    const source = Source.at(name, resolve(directory, name));
    if (source) return source;
    throw new InputError(`There is no file or folder ${JSON.stringify(name)}.`, "Check the path.");
  }

  private static at(name: string, path: string): Source | undefined {
    try {
      const stats = statSync(path);
      return new Source(name, path, stats.isDirectory(), stats.isFile() ? stats.size : undefined);
    } catch (error) {
      if (["ENOENT", "ENOTDIR", "ELOOP"].includes(codeOf(error) ?? "")) return undefined;
      throw unreadable(name, error);
    }
  }

  /** Its own name, without `.json`. */
  get stem(): string {
    return basename(this.path).replace(/\.json$/i, "");
  }

  /** The file or folder at a relative path, if there is one. Pipes and devices are read only when named. */
  find(...parts: string[]): Source | undefined {
    const found = Source.at(join(this.name, ...parts), join(this.path, ...parts));
    return found?.isFolder || found?.size !== undefined ? found : undefined;
  }

  /** In name order, without hidden entries and the lock files of office programs. */
  children(): Source[] {
    if (!this.isFolder) return [];
    const names = this.names();
    refuseCount(`The folder ${this.name}`, names.length, "files", LIMITS.filesInFolder);
    return names
      .filter((name) => !/^(\.|~\$)/.test(name))
      .sort()
      .flatMap((name) => this.find(name) ?? []);
  }

  content(): Promise<Content> {
    this.loaded ??= this.load();
    return this.loaded;
  }

  /** Its JSON document or lines. None, if it is no JSON. */
  async documents(): Promise<JsonDocument[]> {
    const content = await this.content();
    return content.kind === "json" ? content.documents : [];
  }

  /** The file's JSON document, or the first of its JSON lines: enough to tell a format by. */
  async json(): Promise<unknown> {
    return (await this.documents())[0]?.value;
  }

  /** For a file that is known to be text, whatever it looks like. */
  async text(): Promise<string> {
    const text = await decodeText(await this.bytes());
    if (text !== undefined) return text;
    throw new InputError(`${this.name} is not text.`, "Save it in UTF-8.");
  }

  async bytes(): Promise<Buffer> {
    refuseSize(this.name, this.size ?? 0);
    try {
      if (this.size !== undefined) return readFileSync(this.path);
      const chunks: Buffer[] = [];
      let size = 0;
      for await (const chunk of createReadStream(this.path)) {
        size += chunk.length;
        refuseSize(this.name, size);
        chunks.push(chunk);
      }
      return Buffer.concat(chunks);
    } catch (error) {
      throw unreadable(this.name, error);
    }
  }

  private names(): string[] {
    try {
      return readdirSync(this.path);
    } catch (error) {
      throw unreadable(this.name, error);
    }
  }

  private async load(): Promise<Content> {
    if (this.isFolder) return { kind: "folder" };
    const bytes = await this.bytes();
    const magic = bytes.toString("latin1", 0, 4);
    if (magic === "PK\x03\x04") return { kind: "zip", bytes };
    if (magic === "PAR1") return { kind: "parquet", bytes };
    const text = await decodeText(bytes);
    if (text === undefined || text.slice(0, 4096).includes("\0")) {
      throw new InputError(
        `${this.name} holds a NUL or other binary data, and is neither text, XLSX, Parquet nor an Inspect log.`,
        "Unpack it if it is compressed. Save a spreadsheet as XLSX, or as CSV in UTF-8.",
      );
    }
    // A file that was pasted from a chat may still stand in its code fence.
    const bare = text.startsWith("```") ? text.replace(/^```.*|```\s*$/g, "") : text;
    return parseJson(bare, this.name) ?? { kind: "text", text: bare };
  }
}

export function unreadable(name: string, error: unknown): InputError {
  if (error instanceof InputError) return error;
  return new InputError(
    `Cannot read ${name}: ${messageOf(error)}.`,
    "Check that the file is whole and that you may read it.",
    { cause: error },
  );
}
