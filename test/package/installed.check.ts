import { cpSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { execa } from "execa";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { packagePath } from "../../src/files/package-root.js";
import { cleanEnvironment } from "../support/cli.js";
import { temporaryFolder, testTool, writeFiles } from "../support/folders.js";

const NOBODY = 65_534;
const ordinaryUser = process.getuid() === 0 ? { uid: NOBODY, gid: NOBODY } : {};

const RESULTS = [
  "system,task,resolved",
  ...[..."123456789"].flatMap((task) => [`a,${task},1`, `b,${task},0`]),
].join("\n");

async function packed(folder) {
  const { stdout } = await execa(
    "npm",
    ["pack", "--ignore-scripts", "--json", "--pack-destination", folder],
    { cwd: packagePath() },
  );
  const [{ filename }] = Object.values(JSON.parse(stdout));
  return ["--ignore-scripts", join(folder, filename)];
}

const fromGit = async () => [`git+${pathToFileURL(packagePath())}`];

describe.each([
  ["npm pack", 24, packed, false],
  ["a git URL", 20, fromGit, true],
])("installed from %s, on Node %i, as an ordinary user", (_source, major, installArguments, asJson) => {
  let folder;
  let options;
  const inProject = (program, args) => execa(program, args, options);
  const mergerate = (...args) => inProject(join(folder.path, "node_modules", ".bin", "mergerate"), args);

  beforeAll(async () => {
    folder = temporaryFolder();
    const node = join(folder.path, "node");
    cpSync(testTool(`node-${major}`, "env"), node, { recursive: true, verbatimSymlinks: true });
    writeFiles(folder.path, { "package.json": '{ "type": "module" }', "results.csv": RESULTS });
    cpSync(packagePath("examples"), join(folder.path, "examples"), { recursive: true });
    mkdirSync(join(folder.path, "home"));
    await execa("npm", ["install", "--prefer-offline", ...(await installArguments(folder.path))], {
      cwd: folder.path,
    });
    if (ordinaryUser.uid) await execa("chown", ["-R", `${NOBODY}:${NOBODY}`, folder.path]);
    const env = cleanEnvironment(join(folder.path, "home"), {
      PATH: `${node}/bin:/usr/bin:/bin`,
      // Node looks for it where it was first installed, which may be in another user's home.
      OPENSSL_CONF: join(node, "ssl", "openssl.cnf"),
    });
    options = { cwd: folder.path, env, extendEnv: false, ...ordinaryUser };
    expect((await inProject("node", ["--version"])).stdout).toMatch(`v${major}.`);
  });

  afterAll(() => folder[Symbol.asyncDispose]());

  test("it runs the demo, and serves the review page for it", async () => {
    const { stdout } = await mergerate("demo", "--out", "demo", ...(asJson ? ["--json"] : []));
    expect(stdout).toMatch(/scripted/i);
    if (asJson) {
      const repository = join(folder.path, "demo");
      expect(JSON.parse(stdout)).toMatchObject({ repository, report: { provisional: true } });
    }
    const server = mergerate("-C", "demo", "review", "--no-open", "--reviewer", "test");
    const link = await new Promise((resolve, reject) => {
      server.stderr.on("data", (chunk) => {
        const [found] = /http:\/\/127\.0\.0\.1\S+/.exec(chunk) ?? [];
        if (found) resolve(found);
      });
      server.catch(reject);
    });
    const response = await fetch(link);
    const page = await response.text();
    server.kill("SIGINT");
    await server;
    expect([response.status, page.includes("<script")]).toEqual([200, true]);
  });

  test("it audits a table", async () => {
    const { adjacent } = JSON.parse((await mergerate("audit", "results.csv", "--json")).stdout);
    expect(adjacent).toMatchObject([{ a: "a", b: "b", onlyA: 9, onlyB: 0, separable: true }]);
  });

  test("importing the library prints nothing and writes nothing", async () => {
    const listing = () => readdirSync(options.env.HOME, { recursive: true });
    const before = listing();
    expect(await inProject("node", ["-e", 'import("mergerate")'])).toMatchObject({ stdout: "", stderr: "" });
    expect(listing()).toEqual(before);
  });

  test("the examples pass the type checker against it, and run", async () => {
    const sources = readdirSync(packagePath("examples")).map((name) => join("examples", name));
    const flags = [
      "--strict",
      "--skipLibCheck",
      "--module",
      "nodenext",
      "--target",
      "es2023",
      "--types",
      "node",
    ];
    const types = ["--typeRoots", packagePath("node_modules", "@types")];
    await execa(packagePath("node_modules", ".bin", "tsc"), [...flags, ...types, ...sources], {
      cwd: folder.path,
    });
    const output = async (name, ...args) =>
      (await inProject("node", [join("examples", `${name}.js`), ...args])).stdout;
    expect(await output("1-analyse-results")).toContain("careful");
    expect(await output("2-audit-a-file", "results.csv")).toContain("a over b: established");
    expect(await output("3-mine-and-run", "demo")).toMatch(/reference: resolved/);
  });

  test("it has no install script", () => {
    const { scripts } = JSON.parse(
      readFileSync(join(folder.path, "node_modules", "mergerate", "package.json"), "utf8"),
    );
    expect(Object.keys(scripts).filter((name) => /install$/.test(name))).toEqual([]);
  });
});
