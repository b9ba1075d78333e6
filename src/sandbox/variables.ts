import { existsSync, statSync } from "node:fs";
import type { Variables } from "../config/folders.js";

export const SYSTEM_PATH = ["/usr/local/bin", "/usr/bin", "/bin", "/usr/local/sbin", "/usr/sbin", "/sbin"];

/** The same in every box, so that no test result depends on whose machine it ran on. */
export const FIXED_VARIABLES = {
  TZ: "UTC",
  LANG: process.platform === "darwin" ? "en_US.UTF-8" : "C.UTF-8",
  PYTHONHASHSEED: "0",
};

export const PROXY = /^(https?|all|no)_proxy$/i;

const CERTIFICATES = [
  "SSL_CERT_FILE",
  "SSL_CERT_DIR",
  "NODE_EXTRA_CA_CERTS",
  "PIP_CERT",
  "REQUESTS_CA_BUNDLE",
  "CURL_CA_BUNDLE",
  "GIT_SSL_CAINFO",
  "CARGO_HTTP_CAINFO",
  "NIX_SSL_CERT_FILE",
];

const SYSTEM_BUNDLES = ["/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt"];

/** What an install needs to reach its registry from behind a company's proxy. No other box gets these. */
export function networkSettings(env: Variables): {
  proxies: Record<string, string>;
  /** Variables that name a file or folder of the host. */
  certificates: Record<string, string>;
} {
  const set = Object.entries(env).filter((entry): entry is [string, string] => Boolean(entry[1]));
  return {
    proxies: Object.fromEntries(set.filter(([name]) => PROXY.test(name))),
    certificates: Object.fromEntries(
      set.filter(([name, path]) => CERTIFICATES.includes(name) && path.startsWith("/") && existsSync(path)),
    ),
  };
}

/**
 * uv, Node, pip and Poetry each trust a list of their own, which lacks a company's authority, unless a variable names
 * the system's. For boxes that see the host's files.
 */
export function withSystemCertificates(env: Variables): Variables {
  const bundle = env.SSL_CERT_FILE || SYSTEM_BUNDLES.find((path) => existsSync(path));
  const names = ["SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS", "PIP_CERT", "REQUESTS_CA_BUNDLE"];
  return { ...env, ...Object.fromEntries(names.map((name) => [name, env[name] || bundle])) };
}

/** Those of the certificate variables that name one file, which can be copied to where an engine sees it. */
export function certificateFiles(env: Variables): Record<string, string> {
  return Object.fromEntries(
    Object.entries(networkSettings(env).certificates).filter(([, path]) => statSync(path).isFile()),
  );
}
