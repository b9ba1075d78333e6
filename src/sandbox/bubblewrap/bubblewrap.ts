import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Variables } from "../../config/folders.js";
import { INSIDE } from "../../domain/inside.js";
import { packagePath } from "../../files/package-root.js";
import type { Scratch } from "../../files/scratch.js";
import { GATEWAY_PORT, HOME, type Interior, openBox, ownMounts, TOOLS } from "../box.js";
import { devicesFor } from "../devices.js";
import { layersOf } from "../layers.js";
import type { Lender } from "../lending/lender.js";
import type { Box, BoxSpec, Network, Sandbox } from "../sandbox.js";
import { hostsFile, withServices } from "../services/command.js";
import { FIXED_VARIABLES, networkSettings, SYSTEM_PATH, withSystemCertificates } from "../variables.js";
import { hostView } from "./host-view.js";
import { launch } from "./launch.js";
import { mountLayers, type OverlayMethod } from "./overlays.js";

const GATEWAY_SOCKET = "/mergerate/gateway.sock";
const FORWARDER = `${TOOLS}/node ${INSIDE.programs}/forward.mjs ${GATEWAY_SOCKET} ${GATEWAY_PORT}`;

/** The same ordinary user whoever runs us, since tests of permissions and some agents behave otherwise as root. */
const USER = { uid: 1000, gid: 1000 };

const ISOLATION = [
  ["--unshare-all", "--unshare-user", "--new-session"],
  ["--cap-drop", "ALL"],
  ["--uid", `${USER.uid}`, "--gid", `${USER.gid}`],
  ["--proc", "/proc"],
  ["--dev", "/dev"],
].flat();

export interface BubblewrapParts {
  /** The path of `bwrap`. */
  program: string;
  overlays: OverlayMethod;
  env: Variables;
  scratch: Scratch;
  lender: Lender;
}

export class Bubblewrap implements Sandbox {
  readonly identity = `bubblewrap ${process.platform}-${process.arch}`;
  readonly privateLoopback = true;
  readonly hasImages = false;

  constructor(private readonly parts: BubblewrapParts) {}

  open(spec: BoxSpec): Promise<Box> {
    return openBox(spec, this.parts.scratch, (folder) => this.furnish(spec, folder));
  }

  private async furnish({ tools, mounts, network, limits }: BoxSpec, folder: string): Promise<Interior> {
    const { program, overlays, env, lender } = this.parts;
    const loan = await lender.lend(tools);
    const { proxies, certificates } = networkSettings(
      network.mode === "host" ? withSystemCertificates(env) : {},
    );
    const devices = await devicesFor(folder);
    const view = hostView(
      [...loan.shown, ...Object.values(certificates)],
      loan.hidden,
      join(devices.folder, "null"),
    );
    const own = await layersOf(ownMounts(folder, USER), folder, false);
    const layers = await layersOf(mounts, folder, overlays === "copy");
    const mounted = mountLayers(layers, overlays);
    const options = [
      ISOLATION,
      devices.options,
      mountLayers(own, overlays).options,
      view.options,
      ["--ro-bind", loan.links, TOOLS],
      ["--ro-bind", packagePath("dist", "inside"), INSIDE.programs],
      networkOptions(network, folder),
      mounted.options,
      view.closingOptions,
    ].flat();
    const PATH = [TOOLS, ...loan.bins, ...SYSTEM_PATH].join(":");
    const base = { HOME, TMPDIR: "/tmp", PATH, ...FIXED_VARIABLES, ...proxies, ...certificates };
    const companion = network.mode === "gateway" ? FORWARDER : undefined;

    return {
      gatewayPort: GATEWAY_PORT,
      mounts: [...own, ...view.mounts, ...layers],
      launch(command) {
        const variables = { ...base, ...command.env };
        variables.PATH = [...(command.path ?? []), variables.PATH].join(":");
        const settings = Object.entries(variables).flatMap(([name, value]) => ["--setenv", name, value]);
        // In the pipe, a NUL would end the value and start an option of the caller's choosing.
        if (settings.some((word) => word.includes("\0"))) throw new Error("A variable holds a NUL byte.");
        const start = {
          program: [...devices.prelude, ...mounted.prelude, program],
          options: [...options, ...settings],
        };
        writeFileSync(join(folder, "hosts"), hostsFile(command.services));
        return launch({ ...start, folder, companion, limits }, { ...command, argv: withServices(command) });
      },
    };
  }
}

function networkOptions(network: Network, folder: string): string[] {
  if (network.mode === "host") {
    return [
      "--share-net",
      ...["/etc/resolv.conf", "/etc/hosts"].flatMap((file) => ["--ro-bind-try", file, file]),
    ];
  }
  const gateway = network.mode === "gateway" ? ["--ro-bind", network.socket, GATEWAY_SOCKET] : [];
  // Some libraries fail as they load where no name server is listed. Nothing answers at this one.
  writeFileSync(join(folder, "resolv.conf"), "nameserver 127.0.0.1\n");
  const files = ["hosts", "resolv.conf"].flatMap((name) => ["--ro-bind", join(folder, name), `/etc/${name}`]);
  return ["--hostname", "sandbox", ...files, ...gateway];
}
