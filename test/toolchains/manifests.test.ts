import { posix } from "node:path";
import fc from "fast-check";
import { parse, stringify } from "smol-toml";
import { expect, test } from "vitest";
import { parseManifest } from "../../src/toolchains/javascript/manifest.js";
import { splitArguments } from "../../src/toolchains/javascript/runner-call.js";
import { mocha } from "../../src/toolchains/javascript/runners/mocha.js";
import { valuesOf } from "../../src/toolchains/javascript/settings.js";
import { workspaceOf } from "../../src/toolchains/javascript/workspace.js";
import { reactorOf } from "../../src/toolchains/jvm/poms.js";
import { inPipfile } from "../../src/toolchains/python/pipfile.js";
import { requirementsOf } from "../../src/toolchains/python/requirements.js";
import { toolchainNamed } from "../../src/toolchains/registry.js";
import { snapshotOf } from "../support/changes.js";

const SEED = { seed: 1 };
const name = fc.stringMatching(/^[a-z]{3,8}$/).map((word) => `lib${word}`);
const packages = fc.uniqueArray(
  fc.record({ name, extras: fc.constantFrom("", "[fast]"), range: fc.constantFrom("", ">=1.2", "==2.*") }),
  { selector: (one) => one.name },
);
const lineOf = ({ name, extras, range }) => `${name}${extras}${range}`;
const indented = (list) => list.map((one) => `    ${lineOf(one)}  # why\n\n# a note\n`).join("");
const entries = (list) =>
  Object.fromEntries(
    list.map(({ name, extras, range }) => [
      name,
      extras ? { version: range || "*", extras: ["fast"] } : range || "*",
    ]),
  );

test.each([
  [
    "setup.py",
    (list) =>
      `BASE = [\n${list.map((one) => `  '${lineOf(one)}',  # it's needed\n`).join("")}]\nsetup(name="shop", install_requires=BASE, keywords=["a"])`,
  ],
  [
    "setup.cfg",
    (list) => `[options]\ninstall_requires =\n${indented(list)}zip_safe = no\n[other]\ntests = a\n`,
  ],
  ["tox.ini", (list) => `[testenv]\ndeps =\n${indented(list)}commands = pytest\n`],
  [
    "requirements.txt",
    (list) => list.map((one) => `${lineOf(one)} \\\n  --hash=sha256:0a  # why\n`).join(""),
  ],
  ["Pipfile", (list) => stringify({ "dev-packages": entries(list), docs: { sphinx: "*" } })],
  ["Pipfile.lock", (list) => JSON.stringify({ default: entries(list) })],
])("any requirements are read back from %s, with either line ending", async (file, write) => {
  const property = fc.asyncProperty(packages, fc.constantFrom("\n", "\r\n"), async (list, ending) => {
    const tree = snapshotOf({ [file]: write(list).replaceAll("\n", ending) });
    const read = await requirementsOf({ tree, folder: ".", pyproject: {} });
    expect(read.toSorted()).toEqual(list.map(lineOf).toSorted());
  });
  await fc.assert(property, SEED);
});

test("Pipenv's lock outranks its ranges, and keeps markers, git references and private indexes", () => {
  const pipfile = `[[source]]\nname = "pypi"\nurl = "https://public.example.invalid"
[[source]]\nname = "ours"\nurl = "https://ours.example.invalid"
[packages]\nPy_Yaml = "*"\npywin32 = { version = "*", sys_platform = "== 'win32'" }\nshop = { path = ".", editable = true }`;
  const locked = {
    "py-yaml": { version: "==6.0", markers: "python_version >= '3.6'" },
    fork: { git: "https://git.example.invalid/fork.git", ref: "0a1b" },
  };
  expect(inPipfile(pipfile, JSON.stringify({ default: locked }))).toEqual([
    "--extra-index-url https://ours.example.invalid",
    "py-yaml==6.0 ; python_version >= '3.6'",
    "pywin32 ; sys_platform == 'win32'",
    "fork @ git+https://git.example.invalid/fork.git@0a1b",
  ]);
});

test("Pipenv's lock outranks a stale requirements.txt, and never installs a release of the project", async () => {
  const tree = snapshotOf({
    "Pipfile.lock": { default: { six: { version: "==1.16.0" }, shop: { version: "==9" } } },
    "requirements.txt": "six==1.10.0\nattrs\n",
  });
  const pyproject = { project: { name: "Shop" } };
  expect(await requirementsOf({ tree, folder: ".", pyproject })).toEqual(["six==1.16.0", "attrs"]);
});

test("laying a TOML manifest takes the fix's test keys, and keeps all else of the patch", () => {
  const table = fc.dictionary(name, fc.oneof(fc.string(), fc.integer(), fc.array(fc.boolean())), {
    noNullPrototype: true,
  });
  const manifest = fc.record(
    { dependencies: table, "dev-dependencies": table },
    { requiredKeys: [], noNullPrototype: true },
  );
  const property = fc.property(manifest, manifest, (patched, fixed) => {
    const laid = toolchainNamed("rust").layTests("Cargo.toml", stringify(patched), stringify(fixed));
    expect(parse(laid)).toEqual({ ...patched, "dev-dependencies": fixed["dev-dependencies"] });
  });
  fc.assert(property, SEED);
});

test.each([
  [
    "go",
    "go.mod",
    ["module a", "require (\n\tb v1\n)", "// replace c => d"],
    ["replace e => ./e", "replace (\n\tf => ./f\n)"],
  ],
  [
    "python",
    "setup.cfg",
    ["[metadata]\nname = a", "[flake8]\nselect =\n  [x]"],
    ["[tool:pytest]\naddopts =\n  -p x", "[tool:pytest]\nxfail_strict = 1"],
  ],
])(
  "%s: laying %s takes the fix's test parts, and keeps all else of the patch",
  (toolchain, path, product, tests) => {
    const file = fc.shuffledSubarray([...product, ...tests]);
    const property = fc.property(file, file, (patched, fixed) => {
      const laid = toolchainNamed(toolchain).layTests(path, patched.join("\n"), fixed.join("\n"));
      for (const part of product) expect(laid.includes(part)).toBe(patched.includes(part));
      for (const part of tests) expect(laid.includes(part)).toBe(fixed.includes(part));
    });
    fc.assert(property, SEED);
  },
);

test("a package.json keeps its good keys, whatever the others hold", () => {
  const key = fc.constantFrom("name", "main", "bin", "workspaces", "repository", "dependencies");
  const property = fc.property(fc.dictionary(key, fc.jsonValue()), (others) => {
    const manifest = parseManifest(`\ufeff${JSON.stringify({ ...others, scripts: { test: "mocha" } })}`);
    expect(manifest).toMatchObject({ scripts: { test: "mocha" }, workspaces: expect.any(Array) });
  });
  fc.assert(property, SEED);
});

test("a runner's arguments part into the flags that are kept and the tests to run, in any order", () => {
  const kept = ["-r ./hook", "--timeout=5", "--recursive", "--color false"];
  const dropped = ["-R dot", "--reporter=spec", "--bail"];
  const tests = ["test/a.js", "lib/**/*.spec.js"];
  const property = fc.property(fc.shuffledSubarray([...kept, ...dropped, ...tests]), (parts) => {
    const wordsAmong = (group) =>
      parts.filter((part) => group.includes(part)).flatMap((part) => part.split(" "));
    expect(splitArguments(wordsAmong(parts), mocha)).toEqual({
      flags: wordsAmong(kept),
      targets: wordsAmong(tests),
    });
  });
  fc.assert(property, SEED);
});

test.each([
  ["JSON", (paths) => JSON.stringify({ require: paths, other: ["no"] }, null, 2)],
  ["YAML", (paths) => `require:\n${paths.map((path) => `  - '${path}'\n`).join("")}other:\n  - no\n`],
  ["flags", (paths) => `${paths.map((path) => `--require ${path}`).join(" ")} no`],
])("a setting's paths are read back from %s", (_format, write) => {
  const paths = fc.array(fc.stringMatching(/^(@|\.\/)?[a-z][a-z/.-]{0,12}$/), { minLength: 1 });
  fc.assert(
    fc.property(paths, (list) => void expect(valuesOf(["require"], write(list))).toEqual(list)),
    SEED,
  );
});

test("a workspace has the packages that its globs list and do not exclude, wherever it keeps them", async () => {
  const declarations = fc.constantFrom(
    (packages) => ({ "package.json": { workspaces: packages } }),
    (packages) => ({ "package.json": {}, "pnpm-workspace.yaml": `packages: ${JSON.stringify(packages)}` }),
    (packages) => ({ "package.json": {}, "lerna.json": { packages } }),
  );
  const property = fc.asyncProperty(
    declarations,
    fc.uniqueArray(name),
    async (declare, [excluded, ...names]) => {
      const members = names.map((one) => `packages/${one}`);
      const folders = [...members, `packages/${excluded}`, "other", "packages/deep/inside"];
      const manifests = Object.fromEntries(folders.map((folder) => [`${folder}/package.json`, {}]));
      const tree = snapshotOf({ ...manifests, ...declare(["packages/*", `!packages/${excluded}`]) });
      const { packages } = await workspaceOf("a.test.js", tree);
      expect(packages.map(({ folder }) => folder)).toEqual([".", ...members]);
    },
  );
  await fc.assert(property, SEED);
});

test("a Maven build has the modules that it lists, to any depth, whatever else its files hold", async () => {
  const pom = (module, noise) =>
    `<project><name><![CDATA[${noise}]]></name><modules><module> ${module} </module></modules></project>`;
  const noise = fc.string().filter((text) => !text.includes("]]>"));
  const property = fc.asyncProperty(fc.array(name), noise, async (names, text) => {
    const folders = [".", ...names.map((_, at) => names.slice(0, at + 1).join("/"))];
    const poms = folders.map((folder, at) => [posix.join(folder, "pom.xml"), pom(names[at] ?? "..", text)]);
    const tree = snapshotOf({ ...Object.fromEntries(poms), "unlisted/pom.xml": text });
    expect(await reactorOf(folders.at(-1), tree)).toEqual({ root: ".", members: new Set(folders) });
  });
  await fc.assert(property, SEED);
});
