import { createReadStream, existsSync } from "node:fs";
import { appendFile, mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { InputError, MergerateError } from "../domain/errors.js";
import type { Connection } from "../forges/forge.js";
import { GitError, git } from "../git/git.js";
import { isLoopback } from "../network/loopback.js";
import type { Seal } from "./seal.js";

/** For each file's path, the names of its pieces. */
export type Files = Record<string, string[]>;

/** One commit of a ref. */
export interface Deposit {
  commit: string;
  /** By each store's path from the folder of the job. */
  stores: Record<string, Files>;
}

/** Its number is the format's. */
const INDEX = "index-1";
/** Far below a forge's limit for a file. A piece that did not change is not sent again. */
const PIECE_BYTES = 4 * 1024 ** 2;
const NETWORK_VARIABLES = /^(GIT_SSL_CA(INFO|PATH)|SSL_CERT_(FILE|DIR)|(https?|no)_proxy)$/i;

/**
 * Sealed files in refs of the forge's repository. A ref does not expire as a cache does, no clone fetches one outside
 * refs/heads, and a push that is not forced fails where another job's came first.
 */
export class Vault {
  private readonly url: string;
  private readonly env: Record<string, string>;

  private constructor(
    private readonly folder: string,
    private readonly seal: Seal,
    private readonly connection: Pick<Connection, "target" | "token" | "tokenVariable" | "env">,
  ) {
    this.url = `${connection.target.id}.git`;
    const settings = Object.entries({
      "http.extraHeader": `Authorization: Basic ${btoa(`x-access-token:${connection.token}`)}`,
      "http.followRedirects": "false",
      "credential.helper": "",
      "core.autocrlf": "false",
      "gc.auto": "0",
      "maintenance.auto": "false",
      "user.name": "mergerate",
      "user.email": "mergerate@localhost",
    });
    const isRemote = !isLoopback(new URL(this.url));
    // The token stays out of the command line, which other processes can read.
    this.env = Object.fromEntries([
      ...Object.entries(connection.env).filter(([name]) => isRemote && NETWORK_VARIABLES.test(name)),
      ["GIT_CONFIG_COUNT", `${settings.length}`],
      ...settings.flatMap(([key, value], at) => [
        [`GIT_CONFIG_KEY_${at}`, key],
        [`GIT_CONFIG_VALUE_${at}`, value],
      ]),
    ]);
  }

  /** `folder` is an empty one to work in. */
  static async open(folder: string, seal: Seal, connection: Connection): Promise<Vault> {
    await git(["init", "--quiet", "--template="], { cwd: folder });
    return new Vault(folder, seal, connection);
  }

  /** Undefined only where the forge says that there is no such ref. */
  async headOf(ref: string): Promise<string | undefined> {
    const lines = (await this.remote(["ls-remote", this.url, ref])).split("\n");
    return lines.find((line) => line.endsWith(`\t${ref}`))?.split("\t")[0];
  }

  async fetch(ref: string): Promise<Deposit | undefined> {
    if (!(await this.headOf(ref))) return undefined;
    await this.remote(["fetch", "--quiet", "--depth=1", "--no-tags", this.url, ref]);
    const commit = await this.git(["rev-parse", "FETCH_HEAD"]);
    if (!(await this.git(["ls-tree", commit, INDEX]))) {
      throw new InputError(
        `${ref} holds no store that this release can read.`,
        "Upgrade mergerate, or choose another --name. It was left untouched.",
      );
    }
    await this.git(["read-tree", commit]);
    // Whoever can push could plant a link, through which we would later write.
    await this.git(["-c", "core.symlinks=false", "checkout-index", "--all", "--force"]);
    return { commit, stores: JSON.parse((await this.read(INDEX)).toString()) };
  }

  /** Returns the new commit. */
  async push(ref: string, stores: Deposit["stores"], parent: string | undefined): Promise<string> {
    await this.write(INDEX, Buffer.from(JSON.stringify(stores)));
    const names = new Set([INDEX, ...Object.values(stores).flatMap(Object.values).flat()]);
    await this.git(["read-tree", "--empty"]);
    await this.git(["update-index", "--add", "--stdin"], [...names].map((name) => `${name}\n`).join(""));
    const tree = await this.git(["write-tree"]);
    const parents = parent ? ["-p", parent] : [];
    const commit = await this.git(["commit-tree", "--no-gpg-sign", ...parents, "-m", "Keep the store", tree]);
    await this.remote(["push", "--quiet", "--no-verify", this.url, `${commit}:${ref}`]);
    return commit;
  }

  /** Seals a file for the next push, and returns the names of its pieces. */
  async pack(path: string): Promise<string[]> {
    const names: string[] = [];
    for await (const piece of createReadStream(path, { highWaterMark: PIECE_BYTES })) {
      const name = this.seal.nameOf(piece).replace(/^../, "$&/");
      if (!existsSync(join(this.folder, name))) await this.write(name, piece);
      names.push(name);
    }
    return names;
  }

  /** Writes a file whose pieces were fetched. */
  async unpack(names: string[], path: string): Promise<void> {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, "");
    for (const name of names) await appendFile(path, await this.read(name));
  }

  private async read(name: string): Promise<Buffer> {
    return this.seal.open(name, await readFile(join(this.folder, name)));
  }

  private async write(name: string, bytes: Buffer): Promise<void> {
    await mkdir(dirname(join(this.folder, name)), { recursive: true });
    await writeFile(join(this.folder, name), this.seal.close(name, bytes));
  }

  private async git(args: string[], input?: string): Promise<string> {
    return (await git(args, { cwd: this.folder, env: this.env, input })).toString().trim();
  }

  private async remote(args: string[]): Promise<string> {
    try {
      return await this.git(args);
    } catch (error) {
      if (!(error instanceof GitError)) throw error;
      const { target, tokenVariable } = this.connection;
      const rights = {
        github: "the permission `contents: write`",
        gitlab: "the scope write_repository and the Developer role",
      };
      throw new MergerateError(
        `The store cannot be kept in ${target.id}: ${error.message}`,
        `Check that the token in ${tokenVariable} has ${rights[target.forge]}.`,
      );
    }
  }
}
