import { createCipheriv, createDecipheriv, createHmac, randomBytes, scryptSync } from "node:crypto";
import { gunzipSync, gzipSync } from "node:zlib";
import type { Variables } from "../config/folders.js";
import { InputError } from "../domain/errors.js";

export const KEY_VARIABLE = "MERGERATE_STORE_KEY";
const SHORTEST_SECRET = 32;
const CIPHER = "aes-256-gcm";
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** Makes bytes fit to lie in public: without the secret they can be neither read nor changed unnoticed. */
export class Seal {
  private readonly cipherKey: Buffer;
  private readonly namingKey: Buffer;

  constructor(env: Variables) {
    const secret = env[KEY_VARIABLE]?.trim() ?? "";
    if (secret.length < SHORTEST_SECRET) {
      throw new InputError(
        `${KEY_VARIABLE} ${secret ? `has fewer than ${SHORTEST_SECRET} characters` : "is not set"}, and the store is kept only in encrypted form.`,
        "Make a secret of the output of `openssl rand -hex 32`, and keep a copy. A job that a fork starts has no secrets.",
      );
    }
    const keys = scryptSync(secret, "mergerate store", 64);
    this.cipherKey = keys.subarray(0, 32);
    this.namingKey = keys.subarray(32);
  }

  /** The same for the same bytes, and of no use for testing a guess at them. */
  nameOf(bytes: Buffer): string {
    return createHmac("sha256", this.namingKey).update(bytes).digest("hex");
  }

  /** The result opens only under the same name. */
  close(name: string, bytes: Buffer): Buffer {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, this.cipherKey, nonce).setAAD(Buffer.from(name));
    return Buffer.concat([nonce, cipher.update(gzipSync(bytes)), cipher.final(), cipher.getAuthTag()]);
  }

  open(name: string, sealed: Buffer): Buffer {
    try {
      const nonce = sealed.subarray(0, NONCE_BYTES);
      const decipher = createDecipheriv(CIPHER, this.cipherKey, nonce, { authTagLength: TAG_BYTES })
        .setAAD(Buffer.from(name))
        .setAuthTag(sealed.subarray(-TAG_BYTES));
      return gunzipSync(
        Buffer.concat([decipher.update(sealed.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]),
      );
    } catch {
      throw new InputError(
        `${KEY_VARIABLE} does not open the store that is kept: it is another key, or the store was altered.`,
        "Use the key that it was kept with, or start afresh under another --name. It was left untouched.",
      );
    }
  }
}
