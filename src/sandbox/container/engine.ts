import { execa } from "execa";
import which from "which";
import type { Variables } from "../../config/folders.js";
import { MergerateError } from "../../domain/errors.js";

export type EngineName = "podman" | "docker";

export interface Reply {
  failed: boolean;
  stdout: string;
  /** The end of all that it wrote. */
  said: string;
}

const ANSWER_SECONDS = 60;
const LINES_KEPT = 20;

const INFO_FORMAT: Record<EngineName, string> = {
  podman: "{{if .Host.Security.Rootless}}rootless{{end}}",
  docker: "{{.SecurityOptions}}",
};

const START: Record<EngineName, string> = {
  podman: "Check that `podman info` works. On macOS, run `podman machine start`.",
  docker: "Start Docker, and check that `docker info` works.",
};

/** Docker or Podman, driven through its command. */
export class Engine {
  /** Who commands run as, so that what they write is the user's. Without root, the engine maps 0 to the user. */
  user = { uid: process.getuid?.() ?? 0, gid: process.getgid?.() ?? 0 };

  private constructor(
    readonly name: EngineName,
    readonly program: string,
    readonly env: Variables,
    private readonly signal: AbortSignal | undefined,
  ) {}

  static async find(name: EngineName, env: Variables, signal?: AbortSignal): Promise<Engine> {
    const program = await which(name, { path: env.PATH || "/usr/bin:/bin", nothrow: true });
    if (!program) throw new MergerateError("It is not installed.", "Install it.");
    const engine = new Engine(name, program, env, signal);
    const info = await engine.ask(["info", "--format", INFO_FORMAT[name]], ANSWER_SECONDS);
    if (info.failed) throw new MergerateError(`It does not answer: ${info.said}`, START[name]);
    if (info.stdout.includes("rootless")) engine.user = { uid: 0, gid: 0 };
    return engine;
  }

  async ask(args: string[], seconds = 0): Promise<Reply> {
    const { failed, stdout, all } = await execa(this.program, args, {
      env: this.env,
      extendEnv: false,
      stdin: "ignore",
      all: true,
      reject: false,
      timeout: seconds * 1000,
      ...(this.signal && { cancelSignal: this.signal }),
    });
    this.signal?.throwIfAborted();
    return { failed, stdout, said: all.split("\n").slice(-LINES_KEPT).join("\n") };
  }

  /** The start of every `run`: no privilege, nothing kept afterwards, and nothing of the image's own start-up. */
  isolation(network: string): string[] {
    return [
      "run",
      "--rm",
      "--pull=never",
      "--log-driver=none",
      `--network=${network}`,
      "--cap-drop=ALL",
      "--security-opt=no-new-privileges",
      "--security-opt=label=disable",
      "--no-healthcheck",
      "--entrypoint=/bin/sh",
    ];
  }

  /** The start of a `run` for a box's command. */
  runArguments(network: string): string[] {
    return [
      ...this.isolation(network),
      "--read-only",
      `--user=${this.user.uid}:${this.user.gid}`,
      "--workdir=/",
    ];
  }
}
