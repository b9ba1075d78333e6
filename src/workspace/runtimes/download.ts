import { createHash } from "node:crypto";
import { createWriteStream } from "node:fs";
import { mkdir, rm } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import { execa } from "execa";
import { fetch, type Response } from "undici";
import type { Variables } from "../../config/folders.js";
import { messageOf } from "../../domain/errors.js";
import { dispatcherFor } from "../../network/dispatcher.js";
import type { Release } from "../../toolchains/runtime.js";

const SILENCE_MS = 30_000;

/** A language's download site, or the user's mirror of it. */
export class Site {
  constructor(
    private readonly address: string,
    private readonly env: Variables,
    private readonly signal: AbortSignal | undefined,
  ) {}

  readonly read = async (path: string): Promise<string> => (await this.get(path)).text();

  /** Nothing is unpacked unless the archive has the published checksum. */
  async unpack(release: Release, depth: number, folder: string): Promise<void> {
    const expected = await release.sha256();
    if (!expected) throw new Error(`no checksum is published for ${release.url}`);
    const archive = `${folder}.tar.gz`;
    const hash = createHash("sha256");
    const { body } = await this.get(release.url);
    await pipeline(async function* () {
      for await (const chunk of body ?? []) {
        hash.update(chunk);
        yield chunk;
      }
    }, createWriteStream(archive));
    if (hash.digest("hex") !== expected)
      throw new Error(`${release.url} does not have its published checksum`);
    await mkdir(folder);
    const options = ["--no-same-owner", `--strip-components=${depth}`, "--exclude=*/share/doc"];
    await execa("tar", [...options, "-xzf", archive, "-C", folder]);
    await rm(archive);
  }

  private async get(path: string): Promise<Response> {
    const url = new URL(path, this.address.replace(/\/?$/, "/"));
    const dispatcher = dispatcherFor(url, this.env, { headersTimeout: SILENCE_MS, bodyTimeout: SILENCE_MS });
    const response = await fetch(url, { dispatcher, signal: this.signal ?? null }).catch((error: Error) => {
      throw new Error(
        `${url.host} cannot be reached (${messageOf(error.cause ?? "its address is refused")})`,
      );
    });
    if (response.ok) return response;
    await response.body?.cancel();
    throw new Error(`${url.host} answered ${response.status} for ${url.pathname}`);
  }
}
