// needs: sandbox, containers, postgres, redis, services

import { execFileSync } from "node:child_process";
import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import which from "which";
import { Config } from "../../src/config/schema.js";
import { servicesSetIn } from "../../src/domain/service.js";
import { servicesFor } from "../../src/sandbox/services/choose.js";
import { openOffline } from "../../src/workspace/offline.js";
import { testTool, writeFiles } from "../support/folders.js";
import { testMachine } from "../support/machine.js";
import { TEST_IMAGE, testPodman } from "../support/podman.js";
import { testRepository } from "../support/repository.js";
import { runIn } from "../support/sandbox.js";

const account = { user: "shop", password: `it's "a\\secret`, database: "shop-test" };
const pathWith = (name) => ({ PATH: `${testTool(name, "env", "bin")}:${process.env.PATH}` });

function skipWithout(name, context) {
  const why = `no ${name}; \`npm test\` installs it where there is micromamba`;
  context.skip(!existsSync(testTool(name, "env")), why);
}

async function boxWith(services, machine) {
  const recipe = { dependencies: [], build: [], suites: [], testPaths: [], timeoutSeconds: 300, services };
  const box = await openOffline(await machine.environments.ensure(recipe, machine), machine);
  const run = async (command, env = {}) => {
    const variables = { PASSWORD: account.password, ...env };
    const { code, stdout, stderr } = await runIn(box, command, { services, env: variables });
    return code === 0 ? stdout.trim() : `${code}: ${stderr}`;
  };
  return { run, [Symbol.asyncDispose]: () => box[Symbol.asyncDispose]() };
}

/** What set-up writes stays, and what any other command writes does not. */
async function expectFreshCopies({ run }, { setUp, add }) {
  expect(await run(setUp, { MERGERATE_SETUP: "1" })).not.toMatch(/^\d+: /);
  expect([await run(add), await run(add)]).toEqual(["2", "2"]);
}

function sql(client) {
  return {
    setUp: `${client} "CREATE TABLE t (n int); INSERT INTO t VALUES (1)"`,
    add: `${client} "INSERT INTO t VALUES (1); SELECT count(*) FROM t"`,
  };
}

const MYSQL = 'mysql -N -h db -P 4001 -u shop -p"$PASSWORD" shop-test -e';
const REDIS = 'redis-cli -h db -p 4001 --user shop --pass "$PASSWORD" incr n';

describe("a built-in service has the stated user, password, database, port and host name", () => {
  test.for([
    ["postgres", {}, sql("psql -qAt -h db -p 4001 -U shop shop-test -c")],
    ["mariadb", {}, sql(MYSQL)],
    ["mysql", pathWith("mysql"), sql(MYSQL)],
    ["redis", {}, { setUp: REDIS, add: REDIS }],
  ])("%s", async ([kind, env, commands], context) => {
    if (kind === "mysql") skipWithout(kind, context);
    await using repo = testRepository();
    await using machine = await testMachine(repo, {}, env);
    await using box = await boxWith({ main: { kind, ...account, port: 4001, host: "db" } }, machine);
    await expectFreshCopies(box, commands);
  });

  test("mongodb", async (context) => {
    skipWithout("mongodb", context);
    await using repo = testRepository();
    await using machine = await testMachine(repo, {}, pathWith("mongodb"));
    const services = { db: { kind: "mongodb", ...account, port: 4001 } };
    const recipe = { dependencies: [], services };
    const environment = await machine.environments.ensure(recipe, machine);
    const driver = { source: testTool("mongodb-driver"), target: "/driver", mode: "read" };
    await using box = await openOffline({ ...environment, mounts: [...environment.mounts, driver] }, machine);
    const script = `
      const { MongoClient } = require("mongodb");
      const count = (password) => MongoClient.connect("mongodb://shop:" + encodeURIComponent(password) + "@db:4001/shop-test")
        .then((client) => client.db().collection("t").countDocuments(), (error) => error.codeName);
      Promise.all([process.argv[1], "wrong"].map(count)).then((all) => { console.log(all.join()); process.exit(); });`;
    const { stdout, stderr } = await runIn(box, ["node", "-e", script, account.password], {
      services,
      cwd: "/driver",
    });
    expect(stdout + stderr).toBe("0,AuthenticationFailed\n");
  });
});

test("two services on one port are told apart by name, and a client with no host finds the first", async () => {
  await using repo = testRepository();
  await using machine = await testMachine(repo);
  const services = {
    db: { kind: "postgres", database: "one" },
    other: { kind: "postgres", database: "two" },
  };
  await using box = await boxWith(services, machine);
  const ask = (options) => `psql -At -U postgres ${options} -c "SELECT current_database()"`;
  expect(await box.run([ask("-h db one"), ask("-h other two"), ask("one")].join(" && "))).toBe(
    "one\ntwo\none",
  );
});

test("sandbox-runtime, which cannot remap paths, starts them too", async () => {
  await using repo = testRepository();
  const env = { XDG_CACHE_HOME: join(repo.home, "long".repeat(8)) };
  await using machine = await testMachine(repo, { sandbox: "sandbox-runtime" }, env);
  await using box = await boxWith(servicesSetIn({ postgres: null, mariadb: null, redis: null }), machine);
  const clients =
    'psql -At -h localhost -U postgres -c "SELECT 1"; mysql -N -h 127.0.0.1 -u root -e "SELECT 2"; redis-cli ping';
  expect(await box.run(clients)).toBe("1\n2\nPONG");
});

test("a server that is not installed is named, with the command that installs it", async () => {
  await using repo = testRepository();
  symlinkSync(which.sync("git"), join(repo.home, "git"));
  await using machine = await testMachine(repo, {}, { PATH: repo.home });
  await expect(boxWith({ cache: { kind: "redis", source: "compose.yaml" } }, machine)).rejects.toMatchObject({
    message: "compose.yaml asks for Redis, which is not installed.",
    next: expect.stringContaining("`sudo apt-get install redis-server`"),
  });
});

test("under a container engine, a service comes from the image that is named", async () => {
  await using engine = testPodman();
  await using repo = testRepository();
  const files = "/usr/bin/redis-server /usr/bin/redis-cli /usr/bin/seq";
  const copy = `mkdir root && cp -L --parents ${files} $(ldd ${files} | grep -o '/[^ ]* (0x' | cut -d' ' -f1 | sort -u) root`;
  execFileSync("sh", ["-c", copy], { cwd: repo.path });
  writeFiles(repo.path, {
    Dockerfile: `FROM ${TEST_IMAGE}\nCOPY root /\nWORKDIR /data\nCMD ["redis-server"]\n`,
  });
  engine.podman("build", "--network=none", "--tag", "localhost/cache:1", repo.path);
  await using machine = await testMachine(
    repo,
    { sandbox: "podman", image: "localhost/cache:1" },
    engine.env,
  );
  const service = { kind: "redis", ...account, port: 4001, host: "db", image: "localhost/cache:1" };
  {
    await using box = await boxWith(
      { main: service, second: { ...service, host: "cache", port: 4002 } },
      machine,
    );
    await expectFreshCopies(box, { setUp: REDIS, add: REDIS });
    expect(
      await box.run("redis-cli -h cache -p 4002 ping; tail -n +3 /proc/net/dev | grep -vc lo: || true"),
    ).toBe("PONG\n0");
  }
  expect(engine.podman("ps", "--all", "--quiet")).toBe("");
  await expect(boxWith({ main: { ...service, image: TEST_IMAGE } }, machine)).rejects.toThrow(
    "Redis does not start",
  );
});

describe("mergerate.yaml", () => {
  const set = (services) => servicesSetIn(Config.parse({ services }).services);

  test("asks for a service briefly", () => {
    expect(set({ redis: null, db: "postgres", mysql: { password: 1234 } })).toEqual({
      redis: { kind: "redis" },
      db: { kind: "postgres" },
      mysql: { kind: "mysql", password: "1234" },
    });
    for (const db of [null, { user: "shop" }, "oracle"])
      expect(() => set({ db })).toThrow("Give one of postgres");
  });

  test("wins over what the project states, and leaves the rest of that", () => {
    const stated = [
      { kind: "postgres", user: "ci", database: "app", source: "ci.yml" },
      { kind: "redis", source: "ci.yml" },
      { kind: "mysql", host: "$HOST", source: "ci.yml" },
      { kind: "mariadb", source: "ci.yml" },
    ];
    const cache = { start: "redis-server", ready: "true" };
    expect(servicesFor(stated, set({ db: { kind: "postgres", user: "shop" }, cache }))).toEqual({
      db: { kind: "postgres", user: "shop", database: "app" },
      cache,
      mysql: { kind: "mysql", source: "ci.yml" },
    });
  });
});
