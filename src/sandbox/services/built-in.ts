// Runs inside a sandbox, as part of services.mjs.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import {
  chownSync,
  existsSync,
  mkdirSync,
  openSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  symlinkSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import which from "which";
import type { Instance, Runner, Server, ServiceWithPort } from "./server.js";
import { SERVERS, searchPath, underName } from "./servers.js";

export const READY_MS = 120_000;
const POLL_MS = 10;
const NOBODY = 65534;

/** One built-in service of a box. Its data is a copy of the template, or of what set-up has left. */
export class BuiltInServer implements Runner {
  private readonly server: Server;
  private readonly instance: Instance;
  private readonly kept: string;
  private readonly log: string;
  /** Servers refuse to run as root, as which other tools' containers run an exported task. */
  private readonly user: { prelude: string[]; uid?: number; gid?: number } = { prelude: [] };
  private process: ChildProcess | undefined;

  constructor(private readonly order: ServiceWithPort & { address: string; template: string }) {
    this.server = SERVERS[order.kind];
    const path = searchPath(order, process.env.PATH);
    const [program] = this.server.programs.flatMap((name) => which.sync(name, { path, nothrow: true }) ?? []);
    if (!program) throw new Error(`${this.server.programs[0]} is not installed.`);
    const temporary = join(tmpdir(), `db${order.port}.${order.address.split(".").at(-1)}`);
    this.instance = {
      ...order,
      program: underName(realpathSync(program), basename(program)),
      temporary,
      data: join(temporary, "data"),
    };
    this.kept = `${temporary}-kept`;
    this.log = join(temporary, "log");
    rmSync(temporary, { recursive: true, force: true });
    mkdirSync(this.instance.data, { recursive: true, mode: 0o700 });
    if (process.getuid?.() !== 0) return;
    try {
      for (const folder of [temporary, this.instance.data]) chownSync(folder, NOBODY, NOBODY);
      this.user = { prelude: [], uid: NOBODY, gid: NOBODY };
    } catch {
      // This user namespace has no other user. In a further one with no map, everyone is nobody.
      this.user = { prelude: ["unshare", "--user"] };
    }
  }

  async fillTemplate(): Promise<void> {
    await this.server.create(this.instance, this);
    await this.run(["cp", "-R", `${this.instance.data}/.`, this.order.template]);
  }

  async start(): Promise<void> {
    const source = [this.kept, this.order.template].find(existsSync);
    if (source) await this.run(["cp", "-R", `${source}/.`, this.instance.data]);
    else await this.server.create(this.instance, this);
    await this.launch([]);
    if (this.instance.address === "127.0.0.1") this.linkSocket();
  }

  /** Shuts it down, and leaves its data for the box's later commands. */
  async keep(): Promise<void> {
    await this.stop();
    rmSync(this.kept, { recursive: true, force: true });
    renameSync(this.instance.data, this.kept);
  }

  async run(argv: string[]): Promise<string> {
    const [code] = await once(this.spawn(argv), "exit");
    if (code !== 0) throw new Error(this.said);
    return this.said;
  }

  async whileUp(options: string[], work?: () => Promise<unknown>): Promise<void> {
    await this.launch(options);
    await work?.();
    await this.stop();
  }

  private async launch(options: string[]): Promise<void> {
    this.process = this.spawn([this.instance.program, ...this.server.options(this.instance), ...options]);
    const deadline = Date.now() + READY_MS;
    while (!this.server.ready.test(this.said)) {
      if (!this.isUp || Date.now() > deadline) throw new Error(this.said);
      await sleep(POLL_MS);
    }
  }

  private async stop(): Promise<void> {
    this.process?.kill(this.server.stopSignal);
    while (this.isUp) await sleep(POLL_MS);
  }

  private get isUp(): boolean {
    return this.process?.exitCode === null && this.process.signalCode === null;
  }

  private get said(): string {
    return readFileSync(this.log, "utf8");
  }

  /** The project's variables, such as PGUSER, are for its clients and would mislead the server's own programs. */
  private spawn(argv: string[]): ChildProcess {
    const { PATH, LANG, TZ } = process.env;
    const { prelude, ...ids } = this.user;
    const { temporary } = this.instance;
    const log = openSync(this.log, "w");
    const env = { PATH, LANG, TZ, HOME: temporary, TMPDIR: temporary };
    return spawn("env", [...prelude, ...argv], { ...ids, env, cwd: temporary, stdio: ["ignore", log, log] });
  }

  private linkSocket(): void {
    const socket = this.server.socket?.(this.instance.port);
    for (const path of socket?.usualPaths ?? []) {
      try {
        mkdirSync(dirname(path), { recursive: true });
        symlinkSync(join(this.instance.temporary, socket?.name ?? ""), path);
      } catch {
        // It is there from an earlier command, or this sandbox cannot write there.
      }
    }
  }
}
