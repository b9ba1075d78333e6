import { isUtf8 } from "node:buffer";

/** Text in whichever encoding it was saved, without a byte-order mark. Undefined if the bytes are no text. */
export async function decodeText(bytes: Buffer): Promise<string | undefined> {
  const encoding = isUtf8(bytes) ? "utf-8" : (await import("chardet")).detect(bytes);
  try {
    return new TextDecoder(encoding ?? "").decode(bytes);
  } catch {
    return undefined;
  }
}
