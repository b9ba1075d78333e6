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

/** Those of the certificate variables that name one file, which can be copied to where an engine sees it. */
export function certificateFiles(env: Variables): Record<string, string> {
  return Object.fromEntries(
    Object.entries(networkSettings(env).certificates).filter(([, path]) => statSync(path).isFile()),
  );
}
