import { writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Server, ServiceWithPort } from "./server.js";

/** Small files, since they are copied for each start, and no waiting for the disk. `loose` spares the other server an error. */
const QUICK = [
  "--loose-innodb-log-file-size=16M",
  "--loose-innodb-redo-log-capacity=16M",
  "--loose-innodb-doublewrite=0",
  "--innodb-flush-log-at-trx-commit=2",
  "--innodb-use-native-aio=0",
  "--skip-log-bin",
];
const SOCKET = "mysql.sock";

/** MySQL and MariaDB each stand in for the other where only one is installed. */
export const mysql: Server = {
  title: "MySQL",
  port: 3306,
  programs: ["mysqld", "mariadbd"],
  folders: ["/usr/sbin", "/usr/libexec", "/opt/homebrew/opt/mysql*/bin", "/usr/local/opt/mysql*/bin"],
  clients: ["mysql", "mariadb", "mysqladmin", "mariadb-admin", "mysqldump"],
  packages: {
    apt: "default-mysql-server-core default-mysql-client-core",
    dnf: "mysql-server",
    apk: "mariadb mariadb-client",
    brew: "mysql",
  },
  sign: /mysqld|mariadb/,

  async create(instance, runner) {
    const { program, data, temporary } = instance;
    const prefix = dirname(dirname(program));
    const own = ["--no-defaults", `--datadir=${data}`, ...QUICK];
    const isMariaDb = (await runner.run([program, "--version"])).includes("MariaDB");
    await runner.run(
      isMariaDb
        ? [
            join(prefix, "bin", "mariadb-install-db"),
            ...own,
            `--basedir=${prefix}`,
            "--auth-root-authentication-method=normal",
            "--skip-test-db",
            "--skip-name-resolve",
          ]
        : [program, ...own, "--initialize-insecure"],
    );
    const script = join(temporary, "accounts.sql");
    await writeFile(script, accounts(instance).join(";\n").concat(";\n"));
    await runner.whileUp([`--init-file=${script}`]);
  },

  options: ({ data, address, port, temporary }) => [
    "--no-defaults",
    `--datadir=${data}`,
    `--bind-address=${address}`,
    `--port=${port}`,
    `--socket=../${SOCKET}`,
    `--pid-file=${join(temporary, "pid")}`,
    "--skip-name-resolve",
    "--character-set-server=utf8mb4",
    "--secure-file-priv=",
    "--loose-mysqlx=0",
    ...QUICK,
  ],
  ready: /ready for connections/,
  stopSignal: "SIGTERM",
  socket: () => ({
    name: SOCKET,
    usualPaths: [
      "/run/mysqld/mysqld.sock",
      "/var/run/mysqld/mysqld.sock",
      "/var/lib/mysql/mysql.sock",
      "/tmp/mysql.sock",
    ],
  }),

  container: (settings) => {
    const { kind, port, user = "root", password = "", database = "" } = settings;
    return {
      image: kind === "mysql" ? "mysql:8" : "mariadb:11",
      data: "/var/lib/mysql",
      env: {
        MYSQL_ALLOW_EMPTY_PASSWORD: "yes",
        MYSQL_ROOT_PASSWORD: rootPasswordOf(settings),
        MYSQL_DATABASE: database,
        ...(user !== "root" && { MYSQL_USER: user, MYSQL_PASSWORD: password }),
      },
      options: [`--port=${port}`],
    };
  },
};

export const mariadb: Server = {
  ...mysql,
  title: "MariaDB",
  programs: ["mariadbd", "mysqld"],
  packages: {
    apt: "mariadb-server-core mariadb-client-core",
    dnf: "mariadb-server",
    apk: "mariadb mariadb-client",
    brew: "mariadb",
  },
};

function rootPasswordOf({ user = "root", password, rootPassword }: ServiceWithPort): string {
  return (user === "root" ? (password ?? rootPassword) : rootPassword) ?? "";
}

function accounts(settings: ServiceWithPort): string[] {
  const { user = "root", password = "", database } = settings;
  const passwords = new Map([
    [user, password],
    ["root", rootPasswordOf(settings)],
  ]);
  const users = [...passwords].flatMap(([name, secret]) =>
    ["%", "localhost", "127.0.0.1"].flatMap((host) => {
      const account = `${text(name)}@'${host}'`;
      return [
        `CREATE USER IF NOT EXISTS ${account}`,
        `ALTER USER ${account} IDENTIFIED BY ${text(secret)}`,
        `GRANT ALL ON *.* TO ${account} WITH GRANT OPTION`,
      ];
    }),
  );
  return [
    ...users,
    ...(database ? [`CREATE DATABASE IF NOT EXISTS \`${database.replaceAll("`", "``")}\``] : []),
  ];
}

function text(value: string): string {
  return `'${value.replace(/['\\]/g, "$&$&").replaceAll("\n", "\\n")}'`;
}
