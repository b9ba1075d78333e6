import { digest } from "../../domain/digest.js";
import { INSIDE, toolchainHome } from "../../domain/inside.js";
import { type BuiltInService, HOST_NAME, type Services } from "../../domain/service.js";
import type { Command } from "../sandbox.js";
import type { ServiceOrder } from "./order.js";
import { settingsOf } from "./servers.js";

const PROGRAM = ["node", `${INSIDE.programs}/services.mjs`];

/** The command's arguments, run once its services are ready. It exits with `SERVICE_FAILED` if one never is. */
export function withServices({ services = {}, argv }: Pick<Command, "services" | "argv">): string[] {
  const orders = ordersOf(services);
  return orders.length === 0 ? argv : [...PROGRAM, "run", JSON.stringify(orders), ...argv];
}

/** The arguments that fill a service's template. */
export function creating(service: BuiltInService): string[] {
  return [...PROGRAM, "create", JSON.stringify(ordersOf({ [service.kind]: service }))];
}

export function templateOf({ kind, user, password, rootPassword, database }: BuiltInService): string {
  return toolchainHome(`${kind}-${digest([user, password, rootPassword, database])}`);
}

/** Of two on one port, such as a compose file's `db` and `test-db`, the later gets a loopback address of its own. */
function ordersOf(services: Services): ServiceOrder[] {
  const ports: number[] = [];
  return Object.entries(services).map(([name, service]) => {
    if ("start" in service) return { name, address: "127.0.0.1", ...service };
    const settings = settingsOf(service);
    ports.push(settings.port);
    const address = `127.0.0.${ports.filter((port) => port === settings.port).length}`;
    return { name, address, template: templateOf(service), ...settings };
  });
}

/** Lines for /etc/hosts, by which each service is found under its name. */
export function hostLines(services: Services = {}): string {
  const lines = ordersOf(services).flatMap((order) =>
    [...new Set([order.name, ("host" in order && order.host) || ""])]
      .filter((host) => HOST_NAME.test(host) && !/^(localhost|[\d.]+)$/.test(host))
      .map((host) => `${order.address} ${host}\n`),
  );
  return lines.join("");
}

export function hostsFile(services: Services = {}): string {
  return `127.0.0.1 localhost sandbox\n::1 ip6-localhost ip6-loopback\n${hostLines(services)}`;
}
