import { unescape as decoded } from "node:querystring";
import type { ServiceKind, StatedService, StatedVariable } from "../domain/stated.js";

/** How images, system services and URL schemes call each kind, and the port on which it listens unless told. */
const KINDS: { kind: ServiceKind; name: RegExp; port: number }[] = [
  { kind: "postgres", name: /\b(postgres(ql)?|postgis|pgvector|timescaledb|pgsql|psql)\b/, port: 5432 },
  { kind: "mariadb", name: /\bmariadb\b/, port: 3306 },
  { kind: "mysql", name: /\b(mysql[2d]?|percona)\b/, port: 3306 },
  { kind: "redis", name: /\b(redis|valkey)\b/, port: 6379 },
  { kind: "mongodb", name: /\bmongo(db?)?\b/, port: 27017 },
];
/** Tools that are named after the server that they watch or serve. */
const COMPANION = /express|exporter|commander|insight|admin|backup|client|sentinel|proxy|-tools|-cli|gui/;
const LOOPBACK = /^(localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\])$/;

export function serviceKindIn(name: string): ServiceKind | undefined {
  return COMPANION.test(name) ? undefined : KINDS.find((one) => one.name.test(name))?.kind;
}

function usualPort(kind: ServiceKind): number | undefined {
  return KINDS.find((one) => one.kind === kind)?.port;
}

export interface Container {
  image: string;
  variables: Record<string, string>;
  /** Published ports, as in `127.0.0.1:5433:5432/tcp`. */
  ports: string[];
  host: string | undefined;
  source: string;
}

/** Nothing for an image that is no server of ours. The variables are those that the usual images read. */
export function serviceOfContainer({ image, variables, ports, host, source }: Container): StatedService[] {
  const kind = serviceKindIn(
    image
      .replace(/@.*/, "")
      .replace(/:[^/]*$/, "")
      .split("/")
      .at(-1) ?? "",
  );
  if (!kind) return [];
  const prefix = { postgres: "POSTGRES(QL)?", redis: "REDIS", mongodb: "MONGO(DB)?(_INITDB)?(_ROOT)?" }[
    kind as string
  ];
  const variable = (ending: string): string | undefined => {
    const pattern = new RegExp(`^${prefix ?? "(MYSQL|MARIADB)"}_${ending}$`);
    return Object.entries(variables).find(([name, value]) => value !== "" && pattern.test(name))?.[1];
  };
  const mappings = ports.map((port) =>
    port
      .replace(/\/\w+$/, "")
      .split(":")
      .reverse()
      .map(Number),
  );
  const [, published] = mappings.find(([inner]) => inner === usualPort(kind)) ?? mappings[0] ?? [];
  return [
    {
      kind,
      image,
      user: variable("USER(NAME)?"),
      password: variable("PASSWORD"),
      rootPassword: prefix ? undefined : variable("ROOT_PASSWORD"),
      database: variable("(DB|DATABASE)"),
      port: published || undefined,
      host,
      source,
    },
  ];
}

/** The servers at which variables such as DATABASE_URL point, if those are on this machine or in a container. */
export function servicesInUrls(variables: StatedVariable[]): StatedService[] {
  // Where there is a database for tests beside the usual one, that is the one to make.
  const ordered = variables.toSorted((a, b) => Number(/TEST/i.test(b.name)) - Number(/TEST/i.test(a.name)));
  return ordered.flatMap(({ value, source }) => {
    const address = value.replace(/^jdbc:/, "");
    if (!URL.canParse(address)) return [];
    const { protocol, hostname, port, username, password, pathname } = new URL(address);
    const kind = serviceKindIn(protocol);
    const isLocal = LOOPBACK.test(hostname);
    if (!kind || !(isLocal || /^[\w-]+$/.test(hostname))) return [];
    return {
      kind,
      user: decoded(username) || undefined,
      password: decoded(password) || undefined,
      database: kind === "redis" ? undefined : decoded(pathname.slice(1)) || undefined,
      port: Number(port) || usualPort(kind),
      host: isLocal ? undefined : hostname,
      source,
    };
  });
}

export function isSameServer(a: StatedService, b: StatedService): boolean {
  return usualPort(a.kind) === usualPort(b.kind);
}

/** `service`, with what it leaves open taken from `other`. A user and a password only go together. */
export function completed(service: StatedService, other: StatedService | undefined): StatedService {
  const isOtherUser = (service.user ?? service.password) !== undefined && service.user !== other?.user;
  const stated = Object.entries(service).filter(([, value]) => value !== undefined);
  const rest = isOtherUser ? { ...other, user: undefined, password: undefined } : other;
  return { ...service, ...rest, ...Object.fromEntries(stated) };
}

/** One service for each port: the first that was stated. */
export function distinctServices(services: StatedService[]): StatedService[] {
  const portOf = ({ kind, port }: StatedService): number | undefined => port ?? usualPort(kind);
  return services.filter(
    (service, at) => services.findIndex((one) => portOf(one) === portOf(service)) === at,
  );
}
