import { dirname, join } from "node:path";
import type { Server } from "./server.js";

const SUPERUSER = "postgres";
/** The data is thrown away, so nothing waits for the disk. */
const QUICK = ["fsync=off", "full_page_writes=off"].flatMap((setting) => ["-c", setting]);
const CONTAINER_DATA = "/var/lib/mergerate";

export const postgres: Server = {
  title: "PostgreSQL",
  port: 5432,
  programs: ["postgres"],
  folders: [
    "/usr/lib/postgresql/*/bin",
    "/usr/pgsql-*/bin",
    "/usr/libexec/postgresql*",
    "/opt/homebrew/opt/postgresql*/bin",
    "/usr/local/opt/postgresql*/bin",
  ],
  clients: ["psql", "createdb", "dropdb", "createuser", "pg_isready", "pg_dump", "pg_restore"],
  packages: {
    apt: "postgresql",
    dnf: "postgresql-server postgresql-contrib",
    apk: "postgresql",
    brew: "postgresql@17",
  },
  sign: /postgres|pg_ctl/,

  async create({ program, data, address, port, user = SUPERUSER, password, database = user }, runner) {
    const beside = (name: string): string => join(dirname(program), name);
    const initdb = (locale: string): Promise<string> =>
      runner.run([
        beside("initdb"),
        "--no-sync",
        "--auth=trust",
        "--encoding=UTF8",
        "--wal-segsize=1",
        `--locale=${locale}`,
        `--username=${SUPERUSER}`,
        data,
      ]);
    // The official image sorts text in English, and tests may depend on the order.
    await initdb("en_US.UTF-8").catch(() => initdb(process.env.LANG ?? "C"));
    const statements = [
      ...(user === SUPERUSER ? [] : [`CREATE ROLE ${name(user)} SUPERUSER CREATEDB CREATEROLE LOGIN`]),
      ...(password ? [`ALTER ROLE ${name(user)} PASSWORD '${password.replaceAll("'", "''")}'`] : []),
      ...(database === SUPERUSER ? [] : [`CREATE DATABASE ${name(database)} OWNER ${name(user)}`]),
    ];
    if (statements.length === 0) return;
    const psql = [
      beside("psql"),
      "-X",
      "-v",
      "ON_ERROR_STOP=1",
      "-h",
      address,
      "-p",
      `${port}`,
      "-U",
      SUPERUSER,
    ];
    await runner.whileUp([], () => runner.run([...psql, ...statements.flatMap((one) => ["-c", one])]));
  },

  options: ({ data, address, port }) => ["-D", data, "-h", address, "-p", `${port}`, "-k", "..", ...QUICK],
  ready: /ready to accept connections/,
  stopSignal: "SIGINT",
  socket: (port) => ({
    name: `.s.PGSQL.${port}`,
    usualPaths: ["/var/run/postgresql", "/run/postgresql", "/tmp"].map(
      (folder) => `${folder}/.s.PGSQL.${port}`,
    ),
  }),

  container: ({ port, user = SUPERUSER, password = "", database = user }) => ({
    image: "postgres:17",
    data: CONTAINER_DATA,
    env: {
      PGDATA: CONTAINER_DATA,
      PGPORT: `${port}`,
      POSTGRES_USER: user,
      POSTGRES_PASSWORD: password,
      POSTGRES_DB: database,
      POSTGRES_HOST_AUTH_METHOD: "trust",
    },
    options: QUICK,
  }),
};

function name(identifier: string): string {
  return `"${identifier.replaceAll('"', '""')}"`;
}
