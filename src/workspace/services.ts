import { mkdir, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Variables } from "../config/folders.js";
import { digest } from "../domain/digest.js";
import { MergerateError } from "../domain/errors.js";
import { remember } from "../domain/remember.js";
import type { BuiltInService } from "../domain/service.js";
import { locate } from "../sandbox/lending/locate.js";
import { Missing } from "../sandbox/missing-tool.js";
import type { Command, Mount } from "../sandbox/sandbox.js";
import { creating, templateOf } from "../sandbox/services/command.js";
import { SERVERS, searchPath, underName } from "../sandbox/services/servers.js";
import { installCommand } from "../sandbox/system-packages.js";
import type { CachedFolders } from "./cache/folders.js";
import type { Host, InstallPorts } from "./install-ports.js";
import { type Contents, runOffline, usesImages } from "./offline.js";
import { hasTool } from "./tool-versions.js";

/** What a box needs in order to start a service. */
export interface ServiceParts {
  tools: string[];
  mounts: Mount[];
  /** Changes with the server's version. */
  identity: unknown;
}

const START_SECONDS = 300;
const LINES_SHOWN = 6;

/** Finds the programs of built-in services, and makes their first data once, so that each start only copies it. */
export class ServiceSupply {
  private readonly inImages = new Map<string, Promise<ServiceParts>>();
  private readonly failures = new Map<string, Missing>();
  private readonly programs = new Map<string, Promise<string[]>>();

  constructor(
    private readonly folders: CachedFolders,
    private readonly host: Host,
  ) {}

  /** Throws `Missing` where the service cannot start on this machine. */
  async ensure(
    service: BuiltInService,
    image: string | undefined,
    ports: InstallPorts,
  ): Promise<ServiceParts> {
    const key = digest([service, image]);
    if (this.failures.has(key)) throw this.failures.get(key);
    const parts = usesImages(image, ports)
      ? remember(this.inImages, key, () => fromImage(service, image, ports))
      : this.fromHost(service, ports);
    return await parts.catch((error: unknown) => {
      if (error instanceof Missing) this.failures.set(key, error);
      throw error;
    });
  }

  private async fromHost(service: BuiltInService, ports: InstallPorts): Promise<ServiceParts> {
    const tools = await remember(this.programs, digest([service.kind, service.image]), () =>
      this.locate(service),
    );
    const [program = ""] = tools;
    const { size, mtimeMs } = await stat(program);
    const identity = [program, size, mtimeMs];
    const target = templateOf(service);
    const fill = async (folder: string): Promise<string> => {
      this.host.emit({ type: "stage", message: `Preparing ${SERVERS[service.kind].title}` });
      const source = join(folder, "data");
      await mkdir(source);
      const mounts: Mount[] = [{ source, target, mode: "write" }];
      await prove(service, { tools, mounts }, { argv: creating(service) }, ports);
      return "";
    };
    const name = `${service.kind}-${digest([target, identity, ports.sandbox.identity])}`;
    const { folder } = await this.folders.ensure(name, fill, ports.signal);
    return { tools, mounts: [{ source: join(folder, "data"), target, mode: "read" }], identity };
  }

  /** The server's program, and then its clients. */
  private async locate(service: BuiltInService): Promise<string[]> {
    const { title, programs, clients, packages } = SERVERS[service.kind];
    const env = { ...this.host.env, PATH: searchPath(service, this.host.env.PATH) };
    const found = await Promise.all(programs.map((name) => pathOf(name, env)));
    const [program] = found.flat();
    if (program === undefined)
      throw new Missing(
        `${service.source ?? "mergerate.yaml"} asks for ${title}, which is not installed.`,
        `Install it with \`${installCommand(packages)}\`, so that \`${programs[0]}\` is on PATH, or use a container engine.`,
      );
    const nearby = { ...env, PATH: `${dirname(program)}:${env.PATH}` };
    return [program, ...(await Promise.all(clients.map((name) => pathOf(name, nearby)))).flat()];
  }
}

async function pathOf(name: string, env: Variables): Promise<string[]> {
  const real = await locate(name, env);
  return real === undefined ? [] : [underName(real, name)];
}

async function fromImage(
  service: BuiltInService,
  image: string | undefined,
  ports: InstallPorts,
): Promise<ServiceParts> {
  try {
    await prove(
      service,
      { image, tools: [], mounts: [] },
      { argv: ["true"], services: { [service.kind]: service } },
      ports,
    );
  } catch (error) {
    if (!(error instanceof MergerateError) || ports.signal?.aborted) throw error;
    throw new Missing(error.message, error.next);
  }
  const [client = ""] = SERVERS[service.kind].clients;
  return {
    tools: (await hasTool(client, image, ports)) ? [client] : [],
    mounts: [],
    identity: service.image,
  };
}

async function prove(
  { kind }: BuiltInService,
  contents: Contents,
  command: Pick<Command, "argv" | "services">,
  ports: InstallPorts,
): Promise<void> {
  const { code, stderr } = await runOffline(
    contents,
    { ...command, cwd: "/", timeoutSeconds: START_SECONDS },
    ports,
  );
  if (code === 0) return;
  const said = stderr.trimEnd().split("\n").slice(1).slice(-LINES_SHOWN).join("\n");
  throw new Missing(
    `${SERVERS[kind].title} does not start in the sandbox:\n${said}`,
    "Mend that, or give it `start` and `ready` commands under `services` in mergerate.yaml.",
  );
}
