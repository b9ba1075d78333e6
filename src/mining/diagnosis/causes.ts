import semver from "semver";
import { listed } from "../../domain/phrases.js";
import type { Reason } from "../../domain/rejection.js";
import { builtInAmong, type Services } from "../../domain/service.js";
import { SERVERS } from "../../sandbox/services/servers.js";
import { installCommand } from "../../sandbox/system-packages.js";
import { runtimes } from "../../toolchains/registry.js";
import { neededIn, seriesOf } from "../../toolchains/versions.js";
import { stepsIn } from "../../workspace/step-log.js";
import { ABSENT, absentIn } from "./libraries.js";
import { firstMatching, type Place, suspectSteps } from "./logs.js";

/** What a log shows to have gone wrong. */
export interface Cause extends Place {
  /** Undefined where the line is an error of no kind that we know. */
  advice: string | undefined;
  /** The machine lacks something, so no setting would help. */
  isMissing: boolean;
}

interface Kind {
  sign: RegExp;
  /** Installs have the network and no source, and the rest have the source and no network. */
  during?: "install" | "tests";
  isMissing?: (place: Place) => boolean;
  advice?(place: Place, log: string): string;
}

const NO_SERVER =
  /ECONNREFUSED|connection refused|could not connect|can't connect to .*server|connection to server .*failed|can't reach database|ServerSelection(Timeout)?Error/i;
const NO_HOST =
  /ENOTFOUND|EAI_AGAIN|name resolution|network is unreachable|not (resolve|translate) host|no such host|dns error|UnknownHost|Name or service not known/i;
const NO_VARIABLE =
  /\b[A-Z][A-Z\d_]{2,}\b.{0,40}(is not set|must be set|is required|not be empty)|[Ee]nv(ironment)? var|KeyError: '[A-Z][A-Z\d_]+'|Field required \[type=missing|UndefinedValueError/;
const NO_FILE =
  /ENOENT|FileNotFound|NoSuchFile|[Nn]o such file or directory|unable to open database file|[Dd]irectory .* does not exist/;
const NO_MODULE = /Cannot find (module|package)|Failed to (resolve|load)|No module named|ImportError/;
const PUBLIC_HOST = /\w\.(com|org|net|io|dev)\b/;

/** Best first: a cause that can be mended says more than the assertion that it broke. */
const KINDS: Kind[] = [
  {
    sign: /^The service ".*" did not become ready/,
    advice: () => "A service did not start. Mend what its output shows, under `services` in mergerate.yaml.",
  },
  ...runtimes.flatMap((runtime): Kind[] => {
    const advice = ({ line }: Place): string => {
      const series = seriesOf(semver.coerce(neededIn(line, runtime)?.version)?.version ?? "", runtime);
      return `It needs ${runtime.title} ${series} or later. \`${runtime.installCommand(series)}\` installs that.`;
    };
    return runtime.neededIn ? [{ sign: runtime.neededIn, isMissing: () => true, advice }] : [];
  }),
  { sign: ABSENT, isMissing: ({ line }) => absentIn(line)?.packages !== undefined, advice: forLibrary },
  {
    sign: /certificate verify failed|invalid peer certificate|UnknownIssuer|SELF_SIGNED_CERT|UNABLE_TO_\w+_(CERT|SIGNATURE)|unknown authority|PKIX path/,
    during: "install",
    advice: () =>
      "The registry's certificate is not trusted. Add its authority to the system's certificates, or name a file that has it in SSL_CERT_FILE.",
  },
  {
    sign: /\bE40[134]\b|\b40[13]:? \(?(Unauthorized|Forbidden)|ERR_PNPM_FETCH_40|env in config|not found in the package registry/,
    during: "install",
    advice: () =>
      "If the package is private, grant its registry under `registries` in your own configuration.",
  },
  {
    sign: new RegExp(`${NO_SERVER.source}|${NO_HOST.source}|ETIMEDOUT|ECONNRESET|connection timed out`, "i"),
    during: "install",
    advice: () => "The install could not reach a host. Check the network and HTTPS_PROXY.",
  },
  { sign: NO_SERVER, during: "tests", advice: forServer },
  {
    sign: NO_HOST,
    during: "tests",
    advice: () =>
      "Tests and builds run offline. If that host is a server of yours, add a service of that name under `services` in mergerate.yaml. Otherwise leave those tests out with `test`.",
  },
  {
    sign: /relation "[^"]+" does not exist|no such table|Table '[^']+' doesn't exist/,
    during: "tests",
    advice: () =>
      "The database has no tables yet. Put the command that migrates it under `setup` in mergerate.yaml.",
  },
  {
    sign: /(database|role) "[^"]+" does not exist|Unknown database|Access denied for user|NOAUTH|WRONGPASS/,
    during: "tests",
    advice: () =>
      "The tests ask for another account or database than the service has. Give it their `user`, `password` and `database` under `services` in mergerate.yaml.",
  },
  {
    sign: /: bad option|ERR_UNKNOWN_(FILE_EXTENSION|BUILTIN_MODULE)/,
    advice: () =>
      "The project may need a later Node than the one that it names. Run mergerate with that Node, or set `image` in mergerate.yaml.",
  },
  {
    sign: NO_VARIABLE,
    during: "tests",
    advice: () => "Give the tests that variable with `env` or `envFile` in mergerate.yaml.",
  },
  {
    sign: /Formatting violations|format violations|Checkstyle violation|[Cc]ode style issues|[Nn]on-complying files/,
    advice: () =>
      "A check of style stopped the build. Turn it off with its property, in MAVEN_ARGS or the like under `env` in mergerate.yaml.",
  },
  {
    sign: /ERR_PNPM_\w+|\bETARGET\b|\bERESOLVE\b|No matching (version|distribution)|unsatisfiable|Could not resolve dependencies/,
    during: "install",
    advice: () =>
      "Its dependencies cannot be resolved as they stand. Mine later commits with --since, or set `install` in mergerate.yaml.",
  },
  {
    sign: /\S: (command )?not found$/,
    advice: () =>
      "That program is not in the sandbox. Install it with the system's package manager, or with `install` in mergerate.yaml.",
  },
  {
    sign: /Cannot find (module|package) '[^./]|No module named/,
    during: "tests",
    advice: () =>
      "That module is not there. If it is a dependency, set `install` in mergerate.yaml. If it is generated, set `build`.",
  },
  {
    sign: /Cannot find module|Failed to (resolve|load)/,
    during: "tests",
    advice: () => "If that file is generated, set `build` in mergerate.yaml to the command that makes it.",
  },
  {
    sign: NO_FILE,
    during: "tests",
    advice: () =>
      "A file or folder that git does not hold is missing. Make it with a command under `setup` in mergerate.yaml.",
  },
  {
    sign: NO_FILE,
    during: "install",
    advice: () =>
      "An install sees only manifests and lockfiles. Name the further files that it needs under `installFiles` in mergerate.yaml.",
  },
  { sign: /^\W*(E\s+)?([\w.]*(Error|Exception)\b|error\b|ERROR\b|npm (error|ERR!)|panic:|fatal\b)/ },
];

export function causeOf(reason: Reason, log: string): Cause | undefined {
  const steps = suspectSteps(log);
  const isInstall = reason === "install-failed";
  for (const { sign, during, isMissing, advice } of KINDS) {
    const place = during === (isInstall ? "tests" : "install") ? undefined : firstMatching(sign, steps);
    if (place) return { ...place, advice: advice?.(place, log), isMissing: isMissing?.(place) ?? false };
  }
  return undefined;
}

/** The line of a log that best names why it failed. */
export function errorLine(reason: Reason, log: string): string | undefined {
  return causeOf(reason, log)?.line.trim().slice(0, 200);
}

/** Whether a log shows a search for one of these services. A host of any other name is one on the internet. */
export function looksForServer(log: string, services: Services | undefined): boolean {
  const hosts = builtInAmong(services).map(([name, { host = name }]) => host);
  const namesOne = (line: string): boolean => line.split(/[^\w.-]+/).some((word) => hosts.includes(word));
  return NO_SERVER.test(log) || log.split("\n").some((line) => NO_HOST.test(line) && namesOne(line));
}

/** Whether tests failed for want of the internet, and missed no file that a build could make. */
export function onlyLacksInternet(log: string): boolean {
  const lines = suspectSteps(log).flatMap(({ output }) => output);
  return (
    lines.some((line) => NO_HOST.test(line) && PUBLIC_HOST.test(line)) &&
    !lines.some((line) => NO_FILE.test(line) || NO_MODULE.test(line) || NO_SERVER.test(line))
  );
}

function forLibrary({ line }: Place): string {
  const { name = "", packages } = absentIn(line) ?? {};
  if (packages)
    return `It needs ${name}, which is not installed. \`${installCommand(packages)}\` installs it.`;
  return `It needs ${name}. If that is a system library's, \`apt-file search ${name}\` names the package to install.`;
}

function forServer({ step, line }: Place, log: string): string {
  if (step.services.length > 0) {
    const running = listed(step.services);
    return `The tests looked for a server elsewhere than at ${running}. Set that service's \`port\` and \`host\` in mergerate.yaml, or the tests' address under \`env\`. If it is another server, add that one too.`;
  }
  if (stepsIn(log).some(({ services }) => services.length > 0))
    return "Services are not running during `build`. Move that command to `setup` in mergerate.yaml.";
  const [kind] =
    Object.entries(SERVERS).find(
      ([, { port, sign }]) => line.includes(`${port}`) || sign.test(line.toLowerCase()),
    ) ?? [];
  return kind === undefined
    ? "The tests need a server. Add it under `services` in mergerate.yaml, with its `start` and `ready` commands."
    : `The tests need a server that the project does not state. Add \`services: { db: ${kind} }\` to mergerate.yaml.`;
}
