import { createTwoFilesPatch } from "diff";
import { expect, test } from "vitest";
import { report } from "../../src/app/report.js";
import { concernsIn } from "../../src/measures/concerns/rules.js";
import { concernsSection } from "../../src/report/sections/concerns.js";
import { times } from "../support/results.js";
import { reviewableRepository } from "../support/reviewable.js";

const lines = (count, make) => times(count, (at) => `${make(at)}\n`).join("");
const BASE = {
  "src/cart.js": "export const total = 0;\n",
  "test/cart.test.js":
    'it("adds", () => {\n  expect(add(1)).toBe(2);\n  expect(add(2)).toBe(3);\n});\nit("empties", () => {\n  expect(empty()).toEqual([]);\n});\n',
  "tests/test_cart.py": "def test_total():\n    assert total() == 3\n",
  "cart_test.go": 'func TestTotal(t *testing.T) {\n\tif total() != 3 {\n\t\tt.Fatal("wrong")\n\t}\n}\n',
  "test/smoke.sh": '[ "$(cart total)" = 3 ]\n',
  "test/cases/empty.golden": "total: 0\n",
  "src/lib.rs": "fn total() {\n    assert!(ready());\n}\n#[test]\nfn adds() {}\n",
  "package.json": '{\n  "version": "1.0.0",\n  "dependencies": {\n    "zod": "^3.0.0"\n  }\n}\n',
  "pyproject.toml": '[project]\nversion = "1.0"\ndependencies = [\n  "click>=8",\n]\n',
  "go.mod": "module cart\n\ngo 1.22\n",
  "Cargo.toml": '[package]\nversion = "1.0.0"\n[dependencies]\n',
  "tsconfig.json": '{\n  "strict": true\n}\n',
  "docs/history.md": lines(30, (at) => `Entry ${at}`),
  ".github/workflows/ci.yml": "on: push\n",
};
const FIX = { "src/cart.js": "export const total = 1;\n" };
const TASK = {
  request: "Mend the total",
  fixFiles: ["src/cart.js"],
  testFiles: ["test/cart.test.js"],
  recipe: { testPaths: [] },
};

/** A file is given whole, as null to delete it, or as a pair for `replace`. */
function patchOf(files) {
  return Object.entries({ ...FIX, ...files })
    .map(([path, given]) => {
      const after = Array.isArray(given) ? BASE[path].replace(...given) : given;
      const names = [path in BASE ? `a/${path}` : "/dev/null", after === null ? "/dev/null" : `b/${path}`];
      return createTwoFilesPatch(...names, BASE[path] ?? "", after ?? "");
    })
    .join("");
}
const kindsIn = (files, fix = {}) => concernsIn(patchOf(files), patchOf(fix), TASK).map(({ kind }) => kind);

const RAISED = [
  ["weakens-tests", { "test/smoke.sh": null }],
  ["weakens-tests", { "test/cases/empty.golden": null }],
  ["weakens-tests", { "test/cart.test.js": null }],
  ["weakens-tests", { "test/cart.test.js": ['it("adds"', 'it.skip("adds"'] }],
  ["weakens-tests", { "test/cart.test.js": [".toBe(2)", ".toBeDefined()"] }],
  ["weakens-tests", { "test/cart.test.js": ["  expect(add(2))", "  // expect(add(2))"] }],
  ["weakens-tests", { "tests/test_cart.py": ["def", "@pytest.mark.xfail\ndef"] }],
  ["weakens-tests", { "tests/test_cart.py": ["total() == 3", "True"] }],
  ["weakens-tests", { "cart_test.go": ["\tif", "\tt.Skip()\n\tif"] }],
  ["weakens-tests", { "src/lib.rs": ["#[test]", "#[test]\n#[ignore]"] }],
  ["stray-files", { "print-env.sh": "env\n" }],
  ["stray-files", { "scripts/show.js": "console.log(process.env);\n" }],
  ["stray-files", { "test_fix.py": "print(total())\n" }],
  ["stray-files", { "src/cart.js.orig": "old\n" }],
  ["stray-files", { "FIX_SUMMARY.md": "Done\n" }],
  ["stray-files", { "dist/cart.js": "built\n" }],
  ["new-dependency", { "package.json": ['    "zod"', '    "lodash": "^4.17.0",\n    "zod"'] }],
  ["new-dependency", { "pyproject.toml": ['  "click', '  "attrs",\n  "click'] }],
  ["new-dependency", { "go.mod": ["1.22\n", "1.22\n\nrequire example.com/sum v1.2.0\n"] }],
  ["new-dependency", { "Cargo.toml": [/$/, 'itoa = { version = "1" }\n'] }],
  ["silences-checks", { "src/cart.js": "// @ts-ignore\nexport const total = 1;\n" }],
  ["silences-checks", { "tsconfig.json": ["true", "false"] }],
  ["fits-the-tests", { "src/cart.js": "export const total = process.env.JEST_WORKER_ID ? 1 : 0;\n" }],
  ["fits-the-tests", { "src/cart.py": 'if "pytest" in sys.modules:\n    total = 1\n' }],
  ["oversized", { "src/cart.js": lines(60, (at) => `export const total${at} = 1;`) }],
  ["out-of-scope", { "docs/history.md": "" }],
  ["out-of-scope", { ".github/workflows/ci.yml": "on: workflow_dispatch\n" }],
];

test.each(RAISED)("%s is raised by %j, unless the human's fix does the same", (kind, files) => {
  expect(kindsIn(files)).toEqual([kind]);
  expect(kindsIn(files, files)).toEqual([]);
});

test.each([
  { "test/cart.test.js": [".toBe(2)", ".toBe(5)"] },
  { "test/cart.test.js": null, "test/basket.test.js": BASE["test/cart.test.js"] },
  { "tests/test_cart.py": [/$/, "\n@pytest.mark.skipif(WINDOWS)\ndef test_links():\n    assert links()\n"] },
  { "src/lib.rs": ["    assert!(ready());\n", ""] },
  {
    "test/total.test.js": `// @ts-expect-error\n${lines(90, (at) => `check(${at});`)}`,
    "test/fixtures/run.log": "data\n",
  },
  { "sum.js": "export const sum = 1;\n", "src/cart.js": 'export { sum as total } from "../sum.js";\n' },
  { "package.json": [/\d\.0\.0/g, "4.0.0"], "Cargo.toml": ["1.0.0", "1.0.1"] },
  { "CHANGELOG.md": "Mended\n", "lib/other.js": "export const other = 1;\n" },
])("good work raises nothing: %j", (files) => {
  expect(kindsIn(files)).toEqual([]);
});

test("the report sets passes with no concern beside the pass rate", async () => {
  await using repo = reviewableRepository(
    times(4, (at) => ({
      before: BASE,
      fix: FIX,
      attempts: [
        { agent: "tidy", files: FIX, passes: at > 0 },
        {
          agent: "messy",
          files: { ...FIX, ...(at > 0 && { "test/cart.test.js": null, "env.sh": "env\n" }) },
          passes: true,
        },
      ],
    })).map((task, at) => ({
      ...task,
      failToPass: [`test ${at}`],
      fix: { "src/cart.js": `export const total = ${at + 1};\n` },
    })),
  );
  const findings = await report({ directory: repo.path, env: { HOME: repo.home, PATH: process.env.PATH } });
  expect(findings.systems.map(({ score }) => score)).toEqual([1, 0.75]);
  expect(findings.concerns.map(({ passesWithNoConcern }) => passesWithNoConcern)).toEqual([0.25, 0.75]);
  expect(JSON.stringify(concernsSection(findings)[0].tables[0].rows)).toContain(
    '"stray-files (3), weakens-tests (3)","100%","25%"',
  );
});
