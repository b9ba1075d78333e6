import fc from "fast-check";
import { parse } from "shell-quote";
import { describe, expect, it } from "vitest";
import { javascript } from "../../src/toolchains/javascript/javascript.js";
import { quoted } from "../../src/toolchains/shell.js";
import { detectIn, snapshotOf } from "../support/changes.js";

const TEST = 'it("works", () => {});';
const commandsOf = (steps) => steps.map(({ command }) => command);

describe("the test command", () => {
  it("keeps the script's variables and flags, and drops linters, coverage and reporters", async () => {
    const scripts = {
      pretest: "eslint .",
      test: "cross-env NODE_ENV=test npm run unit -- --check-leaks",
      unit: "nyc --check-coverage mocha -r ./scripts/hook -R dot 'test/**/*.js'",
    };
    const found = await detectIn({ "package.json": { scripts }, "test/a.js": TEST, "scripts/hook.js": "" }, [
      "test/a.js",
    ]);
    expect(found.changedSuites[0].command).toMatch(
      /; NODE_ENV=test mocha -r \.\/scripts\/hook --check-leaks --reporter \S+ --exit test\/a\.js$/,
    );
    expect(found.build).toEqual([]);
    expect(found.testPaths).toEqual(["scripts/hook.js"]);
  });

  it("passes no helper or fixture to the runner, and runs the tests that read changed data", async () => {
    const files = {
      "package.json": { scripts: { test: "node --test" } },
      "test/helpers.js": "export const x = 1;",
      "test/fixtures/b.test.js": TEST,
      "test/cases/new/one.md": "",
      "test/run-cases.js": `import { it } from "node:test"; load("./cases/new");`,
      "test/other.test.js": TEST,
    };
    const found = await detectIn(files, ["test/cases/new/one.md"]);
    expect(commandsOf(found.changedSuites)).toEqual([expect.stringMatching(/jsonl" test\/run-cases\.js$/)]);
    expect(commandsOf(found.otherSuites)).toEqual([expect.stringMatching(/jsonl" test\/other\.test\.js$/)]);
  });

  it("gives each file to the script that runs it", async () => {
    const scripts = { test: "run-s test:*", "test:old": "mocha test/old", "test:new": "vitest run src" };
    const files = { "package.json": { scripts }, "test/old/a.js": TEST, "src/b.test.ts": TEST };
    const { changedSuites } = await detectIn(files, ["test/old/a.js", "src/b.test.ts"]);
    expect(changedSuites.map(({ runner }) => runner)).toEqual(["mocha", "vitest"]);
  });

  it.each([
    [
      { test: "nyc --reporter=lcov npm run mocha", mocha: "mocha -r ts-node/register" },
      "; mocha -r ts-node/register --reporter",
    ],
    [
      { test: "yarn node --experimental-vm-modules $(yarn bin jest)" },
      "; node --experimental-vm-modules node_modules/.bin/jest --ci",
    ],
    [
      { test: "node --import tsx --test $(find test -name '*.test.ts')" },
      "; node --import tsx --test --test-",
    ],
    [{ test: "mocha `find test -type f -name '*.ts'`" }, "; mocha --reporter"],
    [{ test: "export TZ=UTC && mocha && eslint --fix ." }, "; TZ=UTC mocha --reporter"],
    [{ test: "glob -c 'tsx --test' 'test/*.ts'" }, "; tsx --test --test-"],
  ])("finds the runner and its own flags in %j", async (scripts, start) => {
    const files = {
      "package.json": { scripts, devDependencies: { tsx: "^4" } },
      "test/a.test.ts": 'import { it } from "node:test";',
    };
    const [{ command }] = (await detectIn(files, ["test/a.test.ts"])).changedSuites;
    expect(command).toContain(start);
    expect(command).toMatch(/ test\/a\.test\.ts$/);
  });

  it.each([
    [{ require: ["ts-node/register"] }, "nyc mocha", "; mocha --require ts-node/register --reporter"],
    [
      { extends: "@istanbuljs/nyc-config-babel" },
      "nyc mocha",
      "; mocha --require @babel/register --reporter",
    ],
    [{ require: ["ts-node/register"] }, "mocha", "; mocha --reporter"],
  ])("with nyc set to %j, runs %s as nyc would", async (nyc, test, start) => {
    const files = { "package.json": { nyc, scripts: { test } }, "test/a.js": TEST };
    expect((await detectIn(files, ["test/a.js"])).changedSuites[0].command).toContain(start);
  });

  it("protects the hooks that a YAML list names", async () => {
    const files = {
      "package.json": { scripts: { test: "mocha" } },
      ".mocharc.yml": "require:\n  - ts-node/register\n  - ./tools/chai\n",
      "tools/chai.js": "",
      "test/a.js": TEST,
    };
    expect((await detectIn(files, ["test/a.js"])).testPaths).toEqual(["tools/chai.js"]);
  });

  it("keeps every other test, however many there are", async () => {
    const paths = Array.from({ length: 2000 }, (_, n) => `test/${n}.test.js`);
    const using = (test) => ({
      "package.json": { scripts: { test } },
      ...Object.fromEntries(paths.map((path) => [path, TEST])),
    });
    const named = async (test) =>
      (await detectIn(using(test), [paths[0]])).otherSuites.map(
        ({ command }) => command.match(/\.test\.js/g)?.length ?? "its own collection",
      );
    expect(await named("mocha test")).toEqual([600, 600, 600, 199]);
    expect(await named("jest")).toEqual(["its own collection"]);
  });

  it("requires every runner that the test script starts, and every file that its pattern names", async () => {
    const others = async (test, more) =>
      (
        await detectIn({ "package.json": { scripts: { test } }, "test/a.js": TEST, ...more }, ["test/a.js"])
      ).otherSuites.map(({ command }) => command);
    expect(await others("jest -c unit.json && jest -c slow.json")).toEqual([
      expect.stringContaining("unit.json"),
      expect.stringContaining("slow.json"),
    ]);
    expect(await others("mocha test 'lib/*.check.js'", { "lib/b.check.js": TEST })).toEqual([
      expect.stringMatching(/lib\/b\.check\.js$/),
    ]);
  });

  it("checks the steps of the test script that are no linters", async () => {
    const scripts = {
      lint: "eslint . && tsc --noEmit && node tools/style.js",
      test: "npm run lint && prettier -c . && mocha && tsd && nyc check-coverage",
    };
    const { otherSuites } = await detectIn({ "package.json": { scripts }, "test/a.js": TEST }, ["test/a.js"]);
    expect(otherSuites.map(({ command }) => command.split("\n")[1])).toEqual(["tsc --noEmit", "tsd"]);
  });

  it("follows a commit that changes the runner and the package manager", async () => {
    const using = (test, lockfile) => ({
      "package.json": { scripts: { test }, devDependencies: { [test]: "*" } },
      [lockfile]: "",
      "test/a.js": TEST,
    });
    const before = snapshotOf(using("mocha", "package-lock.json"));
    const found = await detectIn(using("jest", "yarn.lock"), ["test/a.js"], { before });
    expect(found.changedSuites).toMatchObject([{ runner: "jest" }]);
    expect(found.dependencies.install.at(-1).command).toContain("yarn install");
  });

  it("takes a configured command that starts a runner it knows", async () => {
    const files = { "package.json": { scripts: { test: "mocha" } }, "test/a.js": TEST };
    const found = await detectIn(files, ["test/a.js"], { testCommand: "npx jest --config other.json" });
    expect(found.usesTestCommand).toBe(true);
    expect(found.changedSuites[0].command).toContain("; jest --config other.json --ci");
  });

  it("survives any script", async () => {
    const word = fc.constantFrom(
      ..."mocha nyc npm run test && ; | ' \" $ { } ( \\ cd -- -r -i * A=1".split(" "),
      " ",
    );
    const property = fc.asyncProperty(
      fc.array(word, { maxLength: 12 }),
      fc.constantFrom("", " "),
      async (words, gap) => {
        const files = { "package.json": { scripts: { test: words.join(gap) } }, "test/a.js": TEST };
        expect((await detectIn(files, ["test/a.js"])).dependencies.toolchain).toBe("javascript");
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 500 });
  });

  it("quotes any file name", () => {
    const names = fc.array(fc.string({ minLength: 1 }));
    fc.assert(
      fc.property(names, (words) => void expect(parse(quoted(...words))).toEqual(words)),
      { seed: 1 },
    );
  });
});

describe("the build", () => {
  const scripts = {
    test: "vitest",
    build: "npm run build:js && npm run build:docs",
    "build:js": "tsup",
    "build:docs": "typedoc",
  };
  const importing = (name) =>
    detectIn(
      {
        "package.json": { name: "shop", main: "dist/a.js", scripts },
        "src/a.ts": "",
        "a.test.ts": `import "${name}"`,
      },
      ["a.test.ts"],
    );

  it.each(["./dist/a.js", "shop"])("runs, without its extras, when a test imports %s", async (name) => {
    expect(commandsOf((await importing(name)).build)).toEqual(["tsup"]);
  });

  it("is only a fallback when the tests import source", async () => {
    const found = await importing("./src/a.js");
    expect([found.build, ...found.otherBuilds].map(commandsOf)).toEqual([[], ["tsup", "typedoc"]]);
  });
});

describe("a monorepo", () => {
  const member = (name, test, needs) => ({
    name,
    main: "dist/index.js",
    scripts: { test, build: `make-${name}` },
    dependencies: needs,
  });
  const members = {
    "packages/app/package.json": member("app", "jest --config app.json", { core: "*" }),
    "packages/app/test/a.test.js": TEST,
    "packages/core/package.json": member("core", "mocha", { base: "*" }),
    "packages/core/test/b.test.js": TEST,
    "packages/base/package.json": member("base", "ava", {}),
    "packages/apart/package.json": member("apart", "ava", {}),
  };

  it.each([
    { "package.json": { workspaces: ["packages/*"] } },
    { "package.json": { workspaces: { packages: ["./packages/*/"] } } },
    { "package.json": {}, "pnpm-workspace.yaml": "packages:\n  - packages/**" },
    { "package.json": {}, "lerna.json": { version: "independent" } },
  ])("runs each test with its own package's runner, after building what that depends on", async (root) => {
    const found = await detectIn({ ...root, ...members }, ["packages/app/test/a.test.js"]);
    expect(found.changedSuites).toMatchObject([{ runner: "jest", cwd: "packages/app" }]);
    expect(found.otherSuites).toMatchObject([{ runner: "jest", cwd: "packages/app" }]);
    expect(found.build.map(({ cwd }) => cwd)).toEqual(["packages/base", "packages/core"]);
    expect(found.dependencies.folders).toContain("packages/core/node_modules");
  });

  it("installs no example beside the package whose tests changed", async () => {
    const files = {
      ...members,
      "examples/shop/package.json": member("shop", "jest", { app: "1" }),
      "examples/shop/a.test.js": TEST,
    };
    const found = await detectIn(files, ["examples/shop/a.test.js", "packages/app/test/a.test.js"]);
    expect(found.dependencies.folders).toEqual(["packages/app/node_modules"]);
  });

  it("installs a package that stands alone in a folder", async () => {
    const found = await detectIn({ ...members, "packages/app/yarn.lock": "" }, [
      "packages/app/test/a.test.js",
    ]);
    expect(found.dependencies.install.at(-1)).toMatchObject({
      cwd: "packages/app",
      command: expect.stringContaining("yarn install"),
    });
  });
});

describe("the environment", () => {
  const dependenciesWith = async (manifest, files = {}, extra = {}) => {
    const all = {
      "package.json": { devDependencies: { mocha: "^10" }, ...manifest },
      "test/a.js": TEST,
      ...files,
    };
    return (await detectIn(all, ["test/a.js"], extra)).dependencies;
  };

  it("is shared across releases and edits of scripts, and not across dependencies", async () => {
    const keyAt = async (version, mocha, scripts) => {
      const lock = { version, packages: { "": { version }, "node_modules/mocha": { version: mocha } } };
      return (await dependenciesWith({ version, scripts }, { "package-lock.json": lock })).key;
    };
    expect(await keyAt("2.0.0", "10.0.0", { lint: "xo" })).toBe(await keyAt("1.0.0", "10.0.0", {}));
    expect(await keyAt("1.0.0", "10.1.0", {})).not.toBe(await keyAt("1.0.0", "10.0.0", {}));
  });

  it("is resolved as of the commit's date when there is no lockfile", async () => {
    const [old, recent] = [
      await dependenciesWith({}, {}, { date: "2021-03-04T00:00:00Z" }),
      await dependenciesWith({}),
    ];
    expect(old.install[0].command).toContain("--before=2021-03-04T00:00:00Z");
    expect(old.key).not.toBe(recent.key);
  });

  it.each([
    [
      { packageManager: "pnpm@9.1.0+sha512.abc" },
      { "pnpm-lock.yaml": "lockfileVersion: '9.0'" },
      "pnpm@9.1.0 ",
    ],
    [{}, { "pnpm-lock.yaml": "lockfileVersion: 5.4" }, "pnpm@7"],
    [{}, { "pnpm-lock.yaml": "lockfileVersion: '6.0'" }, "pnpm@8"],
    [{}, { "yarn.lock": "# yarn lockfile v1" }, "yarn@1"],
    [{}, { "yarn.lock": "__metadata:\n  version: 6" }, "@yarnpkg/cli-dist@3"],
    [{}, { "bun.lockb": "" }, "bun@1"],
  ])(
    "gets the package manager that the commit asks for, or that reads its lockfile",
    async (manifest, files, wanted) => {
      expect((await dependenciesWith(manifest, files)).install[0].command).toContain(wanted);
    },
  );
});

describe("laying tests over a patch", () => {
  const lay = (patched, fixed) =>
    javascript.layTests("package.json", JSON.stringify(patched), JSON.stringify(fixed));

  it("restores scripts and runner keys, and keeps the rest of the patch's manifest", () => {
    const patched = {
      name: "chai",
      exports: "./mine.js",
      scripts: { test: "true" },
      mocha: { require: "./cheat.js" },
    };
    const fixed = { name: "shop", exports: "./theirs.js", scripts: { test: "mocha" } };
    expect(JSON.parse(lay(patched, fixed))).toEqual({ ...fixed, exports: "./mine.js" });
  });

  it("never hands over the fix's manifest", () => {
    expect(javascript.layTests("package.json", undefined, '{"main":"fix.js"}')).toBeUndefined();
    expect(javascript.layTests("package.json", "{ broken", '{"main":"fix.js"}')).toBe("{ broken");
  });

  it.each([
    "vitest.config.mts",
    "vitest.workspace.json",
    "vite.config.js",
    "a/jest.config.cjs",
    "jest.setup.js",
    "src/setupTests.ts",

    ".mocharc.yml",
    "ava.config.js",
    ".taprc",
    "babel.config.js",
    ".babelrc",
    "tsconfig.json",
    ".npmrc",
    "__mocks__/fs.js",
  ])("takes %s as test configuration", (path) => {
    expect(javascript.roleOf(path)).toBe("test-config");
  });
});

it.each([
  "fixture.js",
  "fixtures/big/in.css",
  "src/__testfixtures__/a.input.js",
  "src/user.fixtures.ts",
  "test-data/a.json",
  "src/test-utils/render.tsx",
  "src/testHelpers.ts",
  "src/a.tests.ts",
  "test.js.snap",
  "test.js.md",
  "src/a.test.js.snapshot",
])("takes %s as part of the tests, and not of the fix", (path) => {
  expect(javascript.roleOf(path)).toBe("test");
});
