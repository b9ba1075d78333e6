import { BuiltInService, builtInAmong, type Service, type Services } from "../../domain/service.js";
import type { StatedService } from "../../domain/stated.js";
import { SERVERS, settingsOf } from "./servers.js";

/** The services that a project states, with those of mergerate.yaml in their place or beside them. */
export function servicesFor(stated: StatedService[], configured: Services): Services {
  const services = { ...configured };
  for (const found of stated.map(usable)) {
    const [name, own] = Object.entries(configured).find(([, service]) => standsFor(service, found)) ?? [];
    if (name !== undefined && own !== undefined) {
      const { source: _source, ...defaults } = found;
      if ("kind" in own) services[name] = { ...defaults, ...own };
    } else if (!builtInAmong(services).some(([, other]) => isSamePlace(other, found))) {
      const names = [found.kind, `${found.kind}-${Object.keys(services).length + 1}`];
      services[names.find((one) => !(one in services)) ?? found.kind] = found;
    }
  }
  return services;
}

/** Without the values that no service can have, such as a variable that was never expanded. */
function usable(stated: StatedService): BuiltInService {
  const fields = Object.entries(stated).filter(
    ([key, value]) =>
      value !== undefined && BuiltInService.safeParse({ kind: stated.kind, [key]: value }).success,
  );
  return BuiltInService.parse(Object.fromEntries(fields));
}

function standsFor(own: Service, found: BuiltInService): boolean {
  const { sign } = SERVERS[found.kind];
  return "start" in own ? sign.test(own.start) : SERVERS[own.kind].sign === sign;
}

function isSamePlace(earlier: BuiltInService, later: BuiltInService): boolean {
  const hasOwnName = ![undefined, "localhost", "127.0.0.1", earlier.host].includes(later.host);
  return settingsOf(earlier).port === settingsOf(later).port && !hasOwnName;
}
