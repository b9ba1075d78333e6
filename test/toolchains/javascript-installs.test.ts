// needs: sandbox, javascript

import { join } from "node:path";
import { execa } from "execa";
import { expect, it } from "vitest";
import { nodeTests } from "../support/changes.js";
import { cleanEnvironment, mergerateJson } from "../support/cli.js";
import { testTool, writeFiles } from "../support/folders.js";
import { serveOnLoopback } from "../support/loopback.js";
import { testRepository } from "../support/repository.js";

const program = (name) => testTool("javascript-managers", "node_modules", ".bin", name);
const MANAGERS = [
  { name: "npm", command: ["npm", "install", "--no-audit"], range: "*" },
  { name: "pnpm@9.15.9", command: [program("pnpm"), "install"], range: "workspace:*" },
  { name: "yarn@1.22.22", command: [program("yarn"), "install"], range: "*" },
  {
    name: "yarn@4.9.2",
    command: [testTool("yarn-berry", "node_modules", ".bin", "yarn"), "install", "--no-immutable"],
    range: "workspace:*",
  },
  { name: "bun@1.2.21", command: [program("bun"), "install"], range: "workspace:*" },
];

it.each(MANAGERS)(
  "mines a $name workspace, running its dependencies' install scripts and none of its own",
  async ({ name, command, range }) => {
    await using repo = testRepository();
    const env = cleanEnvironment(repo.home);
    const made = {
      name: "made",
      version: "1.0.0",
      scripts: { postinstall: "echo 'exports.ok = true' > index.js" },
    };
    writeFiles(repo.home, { "package/package.json": JSON.stringify(made) });
    await execa("tar", ["-czf", join(repo.path, "made.tgz"), "-C", repo.home, "package"]);
    const root = {
      private: true,
      workspaces: ["packages/*"],
      dependencies: { made: "file:./made.tgz" },
      trustedDependencies: ["made"],
      ...(name !== "npm" && { packageManager: name }),
    };
    const isBun = name.startsWith("bun");
    const member = { version: "1.0.0", type: "module" };
    const build = "mkdir -p dist && cp src/index.js dist/";
    writeFiles(repo.path, {
      ".gitignore": "node_modules\ndist\n.yarn\n.pnp.*\n",
      "package.json": JSON.stringify(root),
      ...(name.startsWith("pnpm") && { "pnpm-workspace.yaml": "packages: [packages/*]\n" }),
      "packages/core/package.json": JSON.stringify({
        ...member,
        name: "core",
        main: "dist/index.js",
        scripts: { build },
      }),
      "packages/core/src/index.js": "export const price = 1;\n",
      "packages/app/package.json": JSON.stringify({
        ...member,
        name: "app",
        dependencies: { core: range },
        scripts: { test: isBun ? "bun test" : "node --test" },
      }),
      "packages/app/index.js": 'export * from "core";\nexport { ok } from "made";\n',
    });
    await execa(command[0], command.slice(1), { cwd: repo.path, env, extendEnv: false });
    // Yarn 1 records a wrong hash for a local tarball, and then refuses it.
    if (name.startsWith("yarn@1"))
      await execa("sed", ["-i.old", "s/tgz#[0-9a-f]*/tgz/", "yarn.lock"], { cwd: repo.path });
    repo.commit("Start", {
      "package.json": JSON.stringify({ ...root, scripts: { postinstall: "exit 1" } }),
      "mergerate.yaml": "repeats: 2\n",
    });
    repo.commit("Double the price", {
      "packages/core/src/index.js": "export const price = 2;\n",
      "packages/app/test/price.test.js": nodeTests("../index.js", {
        doubles: "m.price === 2",
        installed: "m.ok",
      }).replace("node:test", isBun ? "bun:test" : "node:test"),
    });

    const { tasks, rejected } = await mergerateJson(repo, ["mine"]);
    expect(rejected).toEqual([]);
    expect(tasks).toMatchObject([
      {
        failToPass: [expect.stringMatching(/test\/price\.test\.js > doubles$/)],
        passToPassCount: 1,
        package: "packages/core",
      },
    ]);
  },
);

it.each([
  ["npm", { "package-lock.json": '{"lockfileVersion": 3, "packages": {"": {}}}' }],
  ["Yarn", { "yarn.lock": "# yarn lockfile v1\n" }],
])(
  "links the packages of a Lerna repository that declares no workspace, under %s",
  async (_manager, lockfile) => {
    await using repo = testRepository();
    const member = (name, more) =>
      JSON.stringify({ name: `@shop.invalid/${name}`, version: "1.0.0", type: "module", ...more });
    repo.commit("Start", {
      ...lockfile,
      "mergerate.yaml": "repeats: 2\n",
      "lerna.json": JSON.stringify({ packages: ["modules/*"] }),
      "package.json": JSON.stringify({ scripts: { postinstall: "lerna bootstrap", test: "lerna run test" } }),
      "modules/core/package.json": member("core", { main: "index.js" }),
      "modules/core/index.js": "export const price = 1;\n",
      "modules/app/package.json": member("app", {
        dependencies: { "@shop.invalid/core": "^1.0.0" },
        scripts: { test: "node --test" },
      }),
    });
    repo.commit("Double the price", {
      "modules/core/index.js": "export const price = 2;\n",
      "modules/app/price.test.js": nodeTests("@shop.invalid/core", { doubles: "m.price === 2" }),
    });
    expect(await mergerateJson(repo, ["mine"])).toMatchObject({
      rejected: [],
      tasks: [{ failToPass: ["modules/app/price.test.js > doubles"] }],
    });
  },
);

it("installs each of two folders that a commit tests, and builds each with its own version of a tool", async () => {
  await using repo = testRepository();
  const base = { "mergerate.yaml": "repeats: 2\n", ".gitignore": "node_modules\ndist\n" };
  const fix = {};
  for (const side of ["client", "server"]) {
    writeFiles(repo.home, {
      "package/package.json": JSON.stringify({ name: "stamp", version: "1.0.0", bin: "stamp.sh" }),
      "package/stamp.sh": `#!/bin/sh\nmkdir -p dist; { cat index.js; echo 'export const side = "${side}";'; } > dist/index.js\n`,
    });
    await execa("tar", ["-czf", join(repo.path, `${side}.tgz`), "-C", repo.home, "package"]);
    base[`${side}/package.json`] = JSON.stringify({
      type: "module",
      devDependencies: { stamp: `file:../${side}.tgz` },
      scripts: { pretest: "stamp", test: "node --test" },
    });
    base[`${side}/index.js`] = "export const price = 1;\n";
    fix[`${side}/index.js`] = "export const price = 2;\n";
    fix[`${side}/price.test.js`] = nodeTests("./dist/index.js", {
      doubles: `m.price === 2 && m.side === '${side}'`,
    });
  }
  repo.commit("Start", base);
  repo.commit("Double the price", fix);
  expect(await mergerateJson(repo, ["mine"])).toMatchObject({
    rejected: [],
    tasks: [{ failToPass: ["client/price.test.js > doubles", "server/price.test.js > doubles"] }],
  });
});

it("never fetches the project's own repository, and goes on without a development dependency that is gone", async () => {
  const asked = new Set();
  await using server = await serveOnLoopback((request, response) => {
    asked.add(request.url);
    response.writeHead(404).end();
  });
  const { url } = server;
  const devDependencies = { own: `${url}/acme/shop/tarball/v9`, gone: `${url}/acme/shop-tools.tgz` };
  await using repo = testRepository();
  const manifest = { type: "module", repository: { url: `${url}/acme/shop.git` }, devDependencies };
  repo.commit("Start", {
    "package.json": JSON.stringify(manifest),
    "mergerate.yaml": "repeats: 2",
    "a.js": "",
  });
  repo.commit("Add a", { "a.js": "export const a = 1;", "a.test.js": nodeTests("./a.js", { has: "m.a" }) });

  expect((await mergerateJson(repo, ["mine"])).tasks).toHaveLength(1);
  expect([...asked]).toEqual(["/acme/shop-tools.tgz"]);
});
