// needs: sandbox, go

import { expect, test } from "vitest";
import { mergerateJson } from "../support/cli.js";
import { writeFiles } from "../support/folders.js";
import { inStore } from "../support/mined.js";
import { testRepository } from "../support/repository.js";

const testOf = (name, check) =>
  `\nfunc Test${name}(t *testing.T) {\n\tif !(${check}) {\n\t\tt.Fatal("wrong")\n\t}\n}\n`;
const TESTS = `package cart\n\nimport "testing"\n`;
const source = (total) => `package cart\n\nfunc Total() int {\n\treturn ${total}\n}\n`;
const CI = `on: push
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - run: test -z "$(gofmt -l .)"
      - run: go vet ./...
      - run: golangci-lint run
      - run: python3 -m flake8
      - run: go test ./...
`;

test("a passing patch meets the project's own checks, and has its own tests run on the old code", async () => {
  await using repo = testRepository();
  repo.commit("Start", {
    "go.mod": "module example.invalid/cart\n\ngo 1.20\n",
    ".github/workflows/ci.yml": CI,
    "cart.go": source(0),
    // The formatter fails before any patch.
    "old.go": "package cart\nvar   Old = 1\n",
    "cart_test.go": TESTS + testOf("Small", "Total() < 9"),
  });
  repo.commit("Mend the total", {
    "cart.go": source(3),
    "cart_test.go": TESTS + testOf("Small", "Total() < 9") + testOf("Total", "Total() == 3"),
  });
  const writes = (files) => ({
    command: Object.entries(files)
      .map(([path, text]) => `cat > ${path} <<'END'\n${text}END`)
      .join("\n"),
  });
  const agents = {
    tidy: writes({ "cart.go": source("1 + 2"), "own_test.go": TESTS + testOf("Own", "Total() > 0") }),
    messy: writes({
      "cart.go": source("3\n\treturn   4"),
      "own_test.go": TESTS + testOf("Own", "Total() >= 0"),
    }),
    wrong: writes({ "cart.go": source("  5"), "debug.sh": "env\n" }),
  };
  writeFiles(repo.path, { "mergerate.yaml": JSON.stringify({ agents }) });
  await mergerateJson(repo, ["mine"]);
  const { trials } = await mergerateJson(repo, ["run", "--yes", "--agent", ...Object.keys(agents)]);
  const of = (name) => trials.find(({ agent }) => agent === name);
  const inspection = (name) =>
    inStore(repo, (store) => store.gradings.all().find(({ trial }) => trial === of(name).id).inspection);

  expect(of("tidy")).toMatchObject({ outcome: "resolved", concerns: [] });
  expect(of("messy")).toMatchObject({
    outcome: "resolved",
    concerns: [
      { kind: "lint", detail: expect.stringMatching(/^go vet complains: .*cart\.go.*unreachable code/) },
      { kind: "format", detail: "gofmt complains: cart.go" },
    ],
  });
  expect(of("wrong")).toMatchObject({
    outcome: "unresolved",
    concerns: [{ kind: "stray-files", detail: "adds debug.sh" }],
  });
  expect(inspection("tidy").notRun).toEqual(["golangci-lint", "flake8"]);
  expect((await mergerateJson(repo, ["report"])).notices).toContainEqual(
    expect.objectContaining({
      message: expect.stringMatching(
        /not be run for .*: flake8 and golangci-lint.*set `install` in mergerate.yaml/,
      ),
    }),
  );
  expect(["tidy", "messy", "wrong"].map((name) => inspection(name)?.testsFailOnOldCode)).toEqual([
    true,
    false,
    undefined,
  ]);
});

test("a patch that passes its tests and fails the project's type check raises that concern", async () => {
  await using repo = testRepository();
  const scripts = { test: "node --test", typecheck: "tsc --allowJs --checkJs --noEmit --lib es5 cart.js" };
  const cart = (total) => `/** @type {number} */\nexport const total = ${total};\n`;
  const tests = (check) =>
    `import { test } from "node:test";\nimport { ok } from "node:assert";\nimport { total } from "./cart.js";\ntest("total", () => ok(${check}));\n`;
  repo.commit("Start", {
    "package.json": JSON.stringify({ type: "module", scripts, devDependencies: { typescript: "5.6.3" } }),
    ".gitignore": "node_modules\npackage-lock.json\n",
    "cart.js": cart(0),
    "cart.test.js": tests("total < 9"),
  });
  repo.commit("Mend the total", { "cart.js": cart(3), "cart.test.js": tests("total == 3") });
  const agents = { loose: { command: `sed -i 's/= 0/= "3"/' cart.js` } };
  writeFiles(repo.path, { "mergerate.yaml": JSON.stringify({ agents }) });
  await mergerateJson(repo, ["mine"]);
  expect((await mergerateJson(repo, ["run", "--yes", "--agent", "loose"])).trials).toMatchObject([
    {
      outcome: "resolved",
      concerns: [{ kind: "types", detail: expect.stringMatching(/^tsc .*cart\.js.*TS2322/) }],
    },
  ]);
});
