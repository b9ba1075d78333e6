import { readdirSync } from "node:fs";

const BREWS = ["/home/linuxbrew/.linuxbrew", "/opt/homebrew"];

const FOLDERS = [
  "/usr",
  "/bin",
  "/sbin",
  "/lib",
  "/lib32",
  "/lib64",
  "/nix/store",
  // MongoDB's allocator stops without it.
  "/sys/devices/system/cpu/possible",
  "/System/Library",
  "/System/Cryptexes",
  "/System/Volumes/Preboot/Cryptexes",
  "/Library/Apple",
  "/Library/Developer",
  "/Library/Frameworks",
  "/Library/Java",
  "/Applications/Xcode.app",
  "/private/var/db/dyld",
  "/private/var/db/timezone",
  "/private/var/select",
  "/private/var/db/xcode_select_link",
  ...BREWS.flatMap((brew) => ["Cellar", "opt", "lib", "etc/openssl@3"].map((part) => `${brew}/${part}`)),
];

/** Only what programs need in order to start and to check certificates. The rest of /etc may hold secrets. */
const SETTINGS = [
  "alternatives",
  "ld.so.cache",
  "os-release",
  "debian_version",
  "alpine-release",
  "protocols",
  "services",
  "mime.types",
  "fonts",
  "terminfo",
  "perl",
  "ssl/certs",
  "ssl/cert.pem",
  "ssl/openssl.cnf",
  "ca-certificates",
  "crypto-policies",
  "pki/ca-trust",
  "pki/java",
  "pki/tls/certs",
  "pki/tls/cert.pem",
  "pki/tls/openssl.cnf",
  "maven/m2.conf",
  "maven/logging",
];

/** A distribution's JDK and Python link to these. */
const VERSIONED_SETTINGS = /^(java|python3|ld-musl)/;

/** Registry tokens, source code, and global npm packages, one of which could be the project itself. */
export const SYSTEM_SECRETS = [
  ...["/usr", "/usr/local"].flatMap((prefix) => [`${prefix}/etc`, `${prefix}/src`]),
  ...["/usr", "/usr/local", ...BREWS].map((prefix) => `${prefix}/lib/node_modules`),
  "/usr/local/var",
  "/usr/local/share/.config",
  "/usr/local/share/.cache",
];

export function systemPaths(): string[] {
  const versioned = readdirSync("/etc").filter((name) => VERSIONED_SETTINGS.test(name));
  return [...FOLDERS, ...[...SETTINGS, ...versioned].map((name) => `/etc/${name}`)];
}
