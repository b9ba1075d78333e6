import type { Variables } from "../config/folders.js";

export function isLoopback(url: URL): boolean {
  return /^(localhost|127\.[\d.]+|\[::1\])$/.test(url.hostname);
}

/** A variable that names a proxy on this machine, with or without its scheme. */
export function localProxyIn(env: Variables): string | undefined {
  return Object.keys(env).find((name) => {
    const url =
      /^(https?|all)_proxy$/i.test(name) && URL.parse(`http://${env[name]?.replace(/^\w+:\/\//, "")}`);
    return url && isLoopback(url);
  });
}
