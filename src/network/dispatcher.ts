import { Agent, type Dispatcher, EnvHttpProxyAgent } from "undici";
import type { Variables } from "../config/folders.js";
import { isLoopback } from "./loopback.js";

/** The way to a host: through the proxy that the user's environment names, unless the host is this machine. */
export function dispatcherFor(url: URL, env: Variables, options: Agent.Options = {}): Dispatcher {
  if (isLoopback(url)) return new Agent(options);
  const variable = (name: string): string => env[name] ?? env[name.toUpperCase()] ?? "";
  return new EnvHttpProxyAgent({
    ...options,
    httpProxy: variable("http_proxy"),
    httpsProxy: variable("https_proxy"),
    noProxy: variable("no_proxy"),
  });
}
