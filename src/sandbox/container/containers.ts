import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { copyFile, mkdir, writeFile } from "node:fs/promises";
import { basename, isAbsolute, join } from "node:path";
import { execa } from "execa";
import { INSIDE } from "../../domain/inside.js";
import type { Scratch } from "../../files/scratch.js";
import { GATEWAY_PORT, HOME, type Interior, openBox, ownMounts, TOOLS } from "../box.js";
import { attend } from "../keeper/attend.js";
import { type Layer, layersOf } from "../layers.js";
import type { Box, BoxSpec, Mount, Sandbox } from "../sandbox.js";
import { hostsFile } from "../services/command.js";
import { certificateFiles, FIXED_VARIABLES, networkSettings } from "../variables.js";
import type { BaseImage } from "./devcontainer.js";
import type { Engine } from "./engine.js";
import type { Images } from "./images.js";
import { Sidecars } from "./sidecars.js";

const CERTIFICATES = "/mergerate/certificates";

/** The shell stays as the first process, to collect orphans. The container ends with the keeper. */
const START = `node ${INSIDE.programs}/keeper.mjs; exit`;

export interface ContainerParts {
  engine: Engine;
  images: Images;
  base: BaseImage;
  identity: string;
  /** Podman on Linux has overlays. Elsewhere each is a copy. */
  copies: boolean;
  /** A copy of our programs, in a folder that Docker Desktop shares. */
  programs: string;
  scratch: Scratch;
}

/** One container for each command. What lasts from one command to the next is in the box's folder on the host. */
export class Containers implements Sandbox {
  readonly identity: string;
  readonly privateLoopback = true;
  readonly hasImages = true;

  constructor(private readonly parts: ContainerParts) {
    this.identity = parts.identity;
  }

  open(spec: BoxSpec): Promise<Box> {
    return openBox(spec, this.parts.scratch, (folder) => this.furnish(spec, folder));
  }

  private async furnish(
    { image, tools, mounts, network, limits }: BoxSpec,
    folder: string,
  ): Promise<Interior> {
    const { engine, images, base, copies, programs } = this.parts;
    const { id, scripts } = await images.holding(image === undefined ? base : { name: image }, tools);
    const granted = network.mode === "host" ? engine.env : {};
    const certificates = certificateFiles(granted);
    const all: Mount[] = [
      ...ownMounts(folder, engine.user),
      { source: programs, target: INSIDE.programs, mode: "read" },
      await copiesOf(scripts, join(folder, "tools"), TOOLS),
      ...Object.keys(scripts)
        .filter(isAbsolute)
        .map((target): Mount => ({ source: join(folder, "tools", basename(target)), target, mode: "read" })),
      await copiesOf(certificates, join(folder, "certificates"), CERTIFICATES),
      ...mounts,
    ];
    // An engine refuses two mounts at one place, where the later one is meant to win.
    const layers = await layersOf(
      [...new Map(all.map((mount) => [mount.target, mount])).values()],
      folder,
      copies,
    );
    const sidecars = new Sidecars(engine, images);
    const hosts = join(folder, "hosts");
    const networkOptions = (): string[] => {
      if (network.mode === "host") return engine.runArguments("host");
      // Docker gives a container that joins another's network that one's name, and refuses any other.
      const isNamed = engine.name === "docker" && sidecars.network !== "none";
      return [
        ...engine.runArguments(sidecars.network),
        ...(isNamed ? [] : ["--hostname=sandbox"]),
        `--volume=${hosts}:/etc/hosts:ro`,
      ];
    };
    const variables = {
      HOME,
      TMPDIR: "/tmp",
      ...FIXED_VARIABLES,
      ...networkSettings(granted).proxies,
      ...Object.fromEntries(Object.keys(certificates).map((name) => [name, `${CERTIFICATES}/${name}`])),
    };
    const gateway = network.mode === "gateway" ? network.socket : undefined;

    return {
      gatewayPort: GATEWAY_PORT,
      mounts: layers,
      close: () => sidecars.close(),
      async launch(command) {
        const { cwd, env, path = [], stdin } = command;
        const argv = await sidecars.prepare(command);
        await writeFile(hosts, hostsFile(command.services));
        const args = [...networkOptions(), "--interactive", "--shm-size=1g", ...layers.map(volume)];
        const name = `mergerate-${randomUUID()}`;
        const child = spawn(engine.program, [...args, `--name=${name}`, id, "-c", START], {
          env: engine.env,
          detached: true,
        });
        const tell = (...order: string[]): Promise<{ failed: boolean }> =>
          execa(engine.program, [...order, name], { env: engine.env, extendEnv: false, reject: false });
        let isAbandoned = false;
        const running = attend({
          child,
          order: {
            argv,
            cwd,
            env: { ...variables, ...env },
            path: [...path, TOOLS],
            temporary: "/dev/shm",
            gatewayPort: gateway ? GATEWAY_PORT : undefined,
            container: { limits },
          },
          stdin,
          gateway,
          async force() {
            if ((await tell("kill")).failed) isAbandoned = child.kill("SIGKILL");
          },
        });
        // A client that is killed before its container runs, or while it tidies up, leaves the container behind.
        return { ...running, ended: running.ended.finally(() => isAbandoned && tell("rm", "--force")) };
      },
    };
  }
}

function volume({ source, target, mode, overlay }: Layer): string {
  if (overlay) return `--volume=${overlay.lower}:${target}:O,upperdir=${source},workdir=${overlay.work}`;
  return `--volume=${source}:${target}:${mode === "read" ? "ro" : "rw"}`;
}

async function copiesOf(files: Record<string, string>, source: string, target: string): Promise<Mount> {
  await mkdir(source);
  for (const [name, file] of Object.entries(files)) await copyFile(file, join(source, basename(name)));
  return { source, target, mode: "read" };
}
