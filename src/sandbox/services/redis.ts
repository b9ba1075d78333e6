import type { Server, ServiceWithPort } from "./server.js";

export const redis: Server = {
  title: "Redis",
  port: 6379,
  programs: ["redis-server", "valkey-server"],
  folders: [],
  clients: ["redis-cli", "valkey-cli"],
  packages: { apt: "redis-server", dnf: "redis", apk: "redis", brew: "redis" },
  sign: /redis|valkey/,
  create: async () => {},
  options: (instance) => ["--dir", instance.data, "--bind", instance.address, ...optionsOf(instance)],
  ready: /ready to accept connections/i,
  stopSignal: "SIGTERM",
  container: (settings) => ({ image: "redis:7", data: "/data", env: {}, options: optionsOf(settings) }),
};

function optionsOf({ port, user = "default", password }: ServiceWithPort): string[] {
  const account =
    user === "default"
      ? ["--requirepass", password ?? ""]
      : ["--user", user, "on", password ? `>${password}` : "nopass", "allkeys", "allchannels", "allcommands"];
  return ["--port", `${port}`, ...account];
}
