import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { SERVICE_FAILED } from "../../domain/inside.js";
import { type BuiltInService, builtInAmong } from "../../domain/service.js";
import type { Command } from "../sandbox.js";
import { withServices } from "../services/command.js";
import { keepsData, notReady } from "../services/order.js";
import { SERVERS, settingsOf } from "../services/servers.js";
import type { Engine } from "./engine.js";
import type { Images } from "./images.js";

/** What an image's entry point needs in order to hand its data to the server's own user. */
const CAPABILITIES = ["CHOWN", "DAC_OVERRIDE", "FOWNER", "SETUID", "SETGID", "KILL"];
const LOG_KEPT = 8000;

/**
 * The first process of a service's container. It is given the folder of the data, the port, and the image's command.
 * Before each command of the box it reads `keep` or `copy`, and answers once the server is ready. It ends with its
 * input, and so with us. An entry point may run the server on 127.0.0.1 while it prepares it, so only a listener on
 * every address counts.
 */
const SUPERVISOR = `
data=$1; port=$(printf %04X "$2"); shift 2
start() {
  "$@" </dev/null >&2 & server=$!
  for try in $(seq 1200); do
    cat /proc/net/tcp* | grep -qE ": 0+:$port 0+:0000 0A" && return
    kill -0 $server 2>/dev/null || break
    sleep 0.1
  done
  exit 1
}
last=keep
start "$@"
while read -r mode; do
  if [ $last = copy ] || [ $mode = copy ]; then
    kill $server; wait $server
    if [ $last = keep ]; then rm -rf /tmp/kept; cp -a "$data" /tmp/kept
    else rm -rf "$data"/* "$data"/.[!.]*; cp -a /tmp/kept/. "$data"; fi
    start "$@"
  fi
  last=$mode
  echo ready
done`;

interface Sidecar {
  container: string;
  child: ChildProcessWithoutNullStreams;
  answers: AsyncIterator<string>;
  closed: Promise<unknown>;
  log: string;
}

/** A box's built-in services, each in a container of its own image. They share one network, with no way out. */
export class Sidecars {
  private readonly running = new Map<string, Sidecar>();

  constructor(
    private readonly engine: Engine,
    private readonly images: Images,
  ) {}

  /** What a container is given as `--network` in order to reach them. */
  get network(): string {
    const [first] = this.running.values();
    return first ? `container:${first.container}` : "none";
  }

  /** Has the command's built-in services ready. Returns its arguments, or some that fail as `services.mjs` would. */
  async prepare({ services = {}, argv, env }: Command): Promise<string[]> {
    for (const [name, service] of builtInAmong(services)) {
      const sidecar = this.running.get(name) ?? (await this.start(service));
      this.running.set(name, sidecar);
      sidecar.child.stdin.write(keepsData(env) ? "keep\n" : "copy\n");
      if (!(await sidecar.answers.next()).done) continue;
      await sidecar.closed;
      this.running.delete(name);
      return ["sh", "-c", `printf %s "$0" >&2; exit ${SERVICE_FAILED}`, notReady(name, sidecar.log)];
    }
    const others = Object.entries(services).filter(([name]) => !this.running.has(name));
    return withServices({ argv, services: Object.fromEntries(others) });
  }

  /** The first goes last, since an engine keeps a container whose network others use. */
  async close(): Promise<void> {
    for (const { child, closed } of [...this.running.values()].reverse()) {
      child.stdin.end();
      await closed;
    }
  }

  private async start(service: BuiltInService): Promise<Sidecar> {
    const { engine, images } = this;
    const settings = settingsOf(service);
    const { image, data, env, options } = SERVERS[service.kind].container(settings);
    const id = await images.base({ name: service.image ?? image });
    const { stdout } = await engine.ask(["image", "inspect", "--format", "{{json .Config}}", id]);
    const { Entrypoint, Cmd }: Record<string, string[] | null> = JSON.parse(stdout);
    const container = `mergerate-${randomUUID()}`;
    const args = [
      ...engine.isolation(this.network),
      ...(this.running.size === 0 ? ["--hostname=sandbox", "--add-host=sandbox:127.0.0.1"] : []),
      ...CAPABILITIES.map((name) => `--cap-add=${name}`),
      ...Object.entries(env).map(([name, value]) => `--env=${name}=${value}`),
      ...["--interactive", "--shm-size=1g", `--name=${container}`, id],
      ...[
        "-c",
        SUPERVISOR,
        "sh",
        data,
        `${settings.port}`,
        ...(Entrypoint ?? []),
        ...(Cmd ?? []),
        ...options,
      ],
    ];
    const child = spawn(engine.program, args, { env: engine.env, detached: true });
    const answers = createInterface(child.stdout)[Symbol.asyncIterator]();
    const sidecar = { container, child, answers, closed: once(child, "close"), log: "" };
    child.stdin.on("error", () => {});
    child.stderr.on("data", (chunk) => {
      sidecar.log = `${sidecar.log}${chunk}`.slice(-LOG_KEPT);
    });
    return sidecar;
  }
}
