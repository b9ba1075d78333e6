import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import type { BuiltInService, ServiceKind } from "../../domain/service.js";
import { foldersMatching } from "../../files/matching.js";
import { mongodb } from "./mongodb.js";
import { mariadb, mysql } from "./mysql.js";
import { postgres } from "./postgres.js";
import { redis } from "./redis.js";
import type { Server, ServiceWithPort } from "./server.js";

export const SERVERS: Record<ServiceKind, Server> = { postgres, mysql, mariadb, redis, mongodb };

export function settingsOf(service: BuiltInService): ServiceWithPort {
  return { ...service, port: service.port ?? SERVERS[service.kind].port };
}

/** A program's real file, under the name that was asked for. Redis is one file that does what its name says. */
export function underName(real: string, name: string): string {
  return [join(dirname(real), name)].find(existsSync) ?? real;
}

/** Where to look for a service's program: in the version that its image names, on PATH, then in the newest. */
export function searchPath({ kind, image }: BuiltInService, path = ""): string {
  const installed = SERVERS[kind].folders.flatMap(foldersMatching);
  const major = /:\D*(\d+)[^/]*$/.exec(image ?? "")?.[1];
  const named = installed.filter((folder) => major && /\d+/.exec(dirname(folder))?.[0] === major);
  return [...named, path, ...installed].filter(Boolean).join(":");
}
