import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, realpathSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { quote } from "shell-quote";
import type { Variables } from "../../config/folders.js";
import { INSIDE } from "../../domain/inside.js";
import { packagePath } from "../../files/package-root.js";
import type { Scratch } from "../../files/scratch.js";
import { HOME, type Interior, openBox, TOOLS } from "../box.js";
import { readOnlyDevices } from "../devices.js";
import { attend } from "../keeper/attend.js";
import type { Lender } from "../lending/lender.js";
import { ProcessTree } from "../limits/process-tree.js";
import type { Box, BoxSpec, Mount, Sandbox } from "../sandbox.js";
import { withServices } from "../services/command.js";
import { FIXED_VARIABLES, networkSettings, SYSTEM_PATH, withSystemCertificates } from "../variables.js";
import { Arrangement } from "./arrangement.js";
import { Places } from "./places.js";
import { wrap } from "./policy.js";

/** Not /tmp, which would be substituted in every text that mentions it. */
const TEMPORARY = "/mergerate/tmp";

/** Anthropic's sandbox-runtime: Seatbelt on macOS. It confines a command to paths, and cannot remap them. */
export class SandboxRuntime implements Sandbox {
  readonly identity = `sandbox-runtime ${process.platform}-${process.arch}`;
  readonly privateLoopback = process.platform === "linux";
  readonly hasImages = false;

  constructor(
    private readonly env: Variables,
    private readonly scratch: Scratch,
    private readonly lender: Lender,
  ) {}

  open(spec: BoxSpec): Promise<Box> {
    return openBox(spec, this.scratch, async (folder) => {
      const arrangement = new Arrangement(realpathSync(folder));
      return this.furnish(spec, folder, arrangement).catch(async (error: unknown) => {
        await arrangement.undo();
        throw error;
      });
    });
  }

  private async furnish(
    { tools, mounts, network, limits }: BoxSpec,
    folder: string,
    arrangement: Arrangement,
  ): Promise<Interior> {
    const loan = await this.lender.lend(tools);
    const { proxies, certificates } = networkSettings(
      network.mode === "host" ? withSystemCertificates(this.env) : {},
    );
    const home = join(folder, "home");
    const temporary = join(folder, "tmp");
    const empty = join(folder, "empty");
    for (const path of [home, temporary, empty]) mkdirSync(path);
    const own: Mount[] = [
      { source: home, target: HOME, mode: "write" },
      { source: temporary, target: TEMPORARY, mode: "write" },
      { source: loan.links, target: TOOLS, mode: "read" },
      { source: packagePath("dist", "inside"), target: INSIDE.programs, mode: "read" },
    ];
    for (const mount of [...own, ...mounts]) await arrangement.add(mount);
    const { toReal, toInside, links } = new Places(arrangement.places, arrangement.readable);

    const keeper = quote([
      join(loan.links, "node"),
      realpathSync(packagePath("dist", "inside", "keeper.mjs")),
    ]);
    const policy = {
      readable: [...loan.shown, ...Object.values(certificates), ...arrangement.readable],
      hidden: loan.hidden,
      writable: arrangement.writable,
      links,
      offline: network.mode !== "host",
    };
    const wrapped = await wrap(`${keeper}; exit`, policy, empty, this.env.PATH ?? "");
    const PATH = [TOOLS, ...loan.bins, ...SYSTEM_PATH].join(":");
    const base = { HOME, TMPDIR: TEMPORARY, PATH, ...FIXED_VARIABLES, ...proxies, ...certificates };
    const gateway = network.mode === "gateway" ? network.socket : undefined;
    const gatewayPort = await freePort();

    return {
      gatewayPort,
      mounts: arrangement.mounts,
      asInside: toInside,
      close: () => arrangement.undo(),
      async launch({ argv, services, cwd, env, path = [], stdin }) {
        const child = spawn("/bin/sh", ["-c", `exec ${quote(readOnlyDevices())} ${wrapped}`], {
          cwd: "/",
          env: { PATH: SYSTEM_PATH.join(":") },
          detached: true,
        });
        const order = {
          argv: withServices({ argv, services }).map(toReal),
          cwd: toReal(cwd),
          env: Object.fromEntries(
            Object.entries({ ...base, ...env }).map(([name, value]) => [name, toReal(value)]),
          ),
          path: path.map(toReal),
          temporary: realpathSync(temporary),
          gatewayPort: gateway ? gatewayPort : undefined,
          container: undefined,
        };
        // A request may name one of our programs. The rest of it is the user's text, and stays as it is.
        const input = typeof stdin === "string" ? stdin.replaceAll(`${INSIDE.programs}/`, toReal) : stdin;
        const processes = new ProcessTree(child.pid);
        const launch = attend({
          child,
          order,
          stdin: input,
          gateway,
          force: () => void processes.end().catch(() => child.kill("SIGKILL")),
        });
        const ended = launch.ended.finally(async () => {
          await processes.end();
          arrangement.mendFolders();
        });
        return { ...launch, ended, gauges: [() => processes.excess(limits)] };
      },
    };
  }
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
