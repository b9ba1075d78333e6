import { createRequire } from "node:module";
import { dirname } from "node:path";
import { pathToFileURL } from "node:url";
import { execa } from "execa";
import { MergerateError } from "../../domain/errors.js";
import { packagePath } from "../../files/package-root.js";
import { realPaths, viewRules } from "../paths.js";
import { SYSTEM_PATH } from "../variables.js";
import type { Wrapping } from "./wrap.inside.js";

export interface Confinement {
  readable: string[];
  hidden: string[];
  writable: string[];
  /** Links that must be followed, without opening all that they lead to. */
  links: string[];
  offline: boolean;
}

/** Nothing can be read unless it is listed, so what the other back ends make afresh is listed here. */
const MACHINE_FILES = ["/etc/passwd", "/etc/group", "/etc/hosts", "/etc/nsswitch.conf", "/etc/localtime"];
const MACOS_FILES = ["/dev", "/private/etc/ssl", "/Library/Preferences/com.apple.dt.Xcode.plist"];
/** Seatbelt checks each link on the way to a file. As a pattern, a name covers the link and nothing beyond it. */
const MACOS_LINKS = ["/et[c]", "/tm[p]", "/va[r]"];

/** The shell command that runs `command` under this policy. `folder` must be empty. */
export async function wrap(
  command: string,
  policy: Confinement,
  folder: string,
  path: string,
): Promise<string> {
  const { offline, writable } = policy;
  const onMac = process.platform === "darwin";
  const listed = [
    ...policy.readable,
    ...MACHINE_FILES,
    ...(offline ? [] : ["/etc/resolv.conf"]),
    ...(onMac ? MACOS_FILES : []),
  ];
  const rules = viewRules(realPaths(listed), policy.hidden);
  const paths = (show: boolean): string[] =>
    rules.filter((rule) => rule.show === show).map((rule) => rule.path);
  const pattern = [...paths(true), ...paths(false), ...writable].find((name) => /[*?[\]]/.test(name));
  if (pattern) {
    throw new MergerateError(
      `sandbox-runtime would read the path ${JSON.stringify(pattern)} as a pattern.`,
      "Rename it, or set `sandbox` to another back end.",
    );
  }
  const wrapping: Wrapping = {
    library: pathToFileURL(createRequire(import.meta.url).resolve("@anthropic-ai/sandbox-runtime")).href,
    command,
    offline,
    config: {
      filesystem: {
        denyRead: ["/", ...paths(false)],
        allowRead: [
          ...paths(true),
          ...writable,
          ...policy.links.map((link) => dirname(link)),
          ...(onMac ? MACOS_LINKS : []),
        ],
        allowWrite: writable,
        // The library's own temporary folder would be shared by all boxes.
        denyWrite: onMac ? ["/tmp/claude", "/private/tmp/claude"] : [],
        allowGitConfig: true,
      },
      // On Linux no socket of the host can be seen, and the only alternative is to forbid the tests their own.
      network: {
        allowedDomains: [],
        deniedDomains: [],
        allowLocalBinding: true,
        allowUnixSockets: writable,
        allowAllUnixSockets: !onMac,
      },
      allowPty: true,
      // Go checks certificates through a system service.
      enableWeakerNetworkIsolation: !offline,
    },
  };
  const { stdout } = await execa(process.execPath, [packagePath("dist", "inside", "wrap.mjs")], {
    cwd: folder,
    env: { PATH: [...SYSTEM_PATH, path].join(":"), HOME: folder },
    extendEnv: false,
    input: JSON.stringify(wrapping),
  });
  return stdout;
}
