import fc from "fast-check";
import { expect, test } from "vitest";
import { runnerNamed } from "../../src/toolchains/registry.js";
import { parseTap } from "../../src/toolchains/reports/tap.js";

const title = fc.stringMatching(/^[a-z][a-z <>&"'{}[\]\\é→,.=-]{0,20}[a-z]$/);
const cases = fc.array(fc.record({ title, status: fc.constantFrom("passed", "failed", "skipped") }));
const lines = (items) => items.map((item) => `${item}\n`).join("");
const escaped = (text) => text.replace(/[<>&"']/g, (character) => `&#${character.charCodeAt(0)};`);
const FOLDER = { name: "folder", text: "/somewhere/web\n" };

function junit(tests) {
  const inner = { passed: "", failed: "<failure><![CDATA[<testcase/>]]></failure>", skipped: "<skipped/>" };
  const written = tests.map(
    ({ title, status }) => `<testcase classname="owner" name="${escaped(title)}">${inner[status]}</testcase>`,
  );
  return `<?xml version="1.0"?>\n<testsuite name="all">${written.join("\n")}</testsuite>\n`;
}

/** For each runner: how the tests' ids begin, and how it would report them, among other output. */
const FORMATS = {
  surefire: ["owner", (tests) => [{ name: "TEST-a.xml", text: junit(tests) }]],
  configured: [
    "owner",
    (tests) => [
      { name: "standard-output", text: `noise\n${junit(tests.slice(0, 1))}${junit(tests.slice(1))}done` },
    ],
  ],
  "go-test": [
    "owner",
    (tests) => {
      const events = tests.flatMap(({ title, status }) => [
        { Action: "output", Package: "owner", Test: title, Output: "--- PASS\n" },
        { Action: status.slice(0, 4), Package: "owner", Test: title },
      ]);
      const text = lines(["FAIL other [build failed]", ...events.map((event) => JSON.stringify(event))]);
      return [{ name: "go.json", text: `${text}{"Action":"pa` }];
    },
  ],
  libtest: [
    "crate > binary",
    (tests) => {
      const events = { passed: "ok", failed: "failed", skipped: "ignored" };
      const written = tests.map(
        ({ title, status }) =>
          `half a line{ "type": "test", "name": ${JSON.stringify(title)}, "event": "${events[status]}" }`,
      );
      return [{ name: "crate.binary.json", text: `${lines(written)}{ "type": "test", "na` }];
    },
  ],
  jest: [
    "web/a.js > group",
    (tests) => {
      const assertionResults = tests.map((one) => ({ ...one, ancestorTitles: ["group"] }));
      const testResults = [{ name: "/somewhere/web/a.js", assertionResults }];
      return [FOLDER, { name: "report.json", text: JSON.stringify({ testResults }) }];
    },
  ],
  mocha: [
    "web/a.js",
    (tests) => {
      const written = tests.map(({ title, status }) =>
        JSON.stringify({ file: "/somewhere/web/a.js", titles: [title], status }),
      );
      return [FOLDER, { name: "cases.jsonl", text: `${lines(written)}{"file":` }];
    },
  ],
  ava: [
    "web/a.js",
    (tests) => {
      const points = tests.map(({ title, status }, at) => {
        const point = `ok ${at + 1} - ${title.replaceAll("\\", "\\\\")}`;
        return { passed: point, failed: `not ${point}`, skipped: `${point} # SKIP` }[status];
      });
      return [{ name: "1.tap", text: lines(["a.js", "TAP version 13", ...points]) }];
    },
  ],
};

test.each(Object.entries(FORMATS))(
  "any tests are read back from a report of %s",
  (runner, [owner, write]) => {
    const property = fc.property(cases, (tests) => {
      expect(runnerNamed(runner).parse(write(tests), { cwd: "web" })).toEqual(
        tests.map(({ title, status }) => ({ id: `${owner} > ${title}`, status })),
      );
    });
    fc.assert(property, { seed: 1 });
  },
);

test("a JUnit report may hold any number of escaped names", () => {
  const text = `<testsuite>${'<testcase name="a &quot;b&quot; &lt; c"/>'.repeat(20_000)}</testsuite>`;
  const read = runnerNamed("pytest").parse([{ name: "a.xml", text }]);
  expect([read.length, read.at(-1).id]).toEqual([20_000, 'a "b" < c']);
});

test("a test that GoogleTest did not run has not passed", () => {
  const text = '<testsuite><testcase name="DISABLED_a" status="notrun" result="suppressed"/></testsuite>';
  expect(runnerNamed("configured").parse([{ name: "a.xml", text }])).toEqual([
    { id: "DISABLED_a", status: "skipped" },
  ]);
});

test("output that opens a JUnit report again and again holds no test", () => {
  const text = "<testsuite \n".repeat(100_000);
  expect(runnerNamed("configured").parse([{ name: "standard-output", text }])).toEqual([]);
});

test("a failed subtest fails the test that holds it", () => {
  const cases = ["test_a [x.toml]", "test_b (n=1, text='a (b)')"].map(
    (name) => `<testcase classname="tests.Data" name="${name}"><failure/></testcase>`,
  );
  const text = `<testsuite>${cases.join("")}<testcase classname="tests.Data" name="test_c"/></testsuite>`;
  expect(runnerNamed("unittest").parse([{ name: "report.xml", text }])).toEqual([
    { id: "tests.Data > test_a", status: "failed" },
    { id: "tests.Data > test_b", status: "failed" },
    { id: "tests.Data > test_c", status: "passed" },
  ]);
});

test.each([
  "1..1\nok 1 - a\n1..1\nnot ok 1 - b\n",
  "ok 1 - a\n1..1\nnot ok 1 - b\n1..1\n",
  "TAP version 13\nok 1 a\n1..1\nTAP version 13\nnot ok 1 b\n1..1\n",
])("reads one TAP stream after another: %j", (text) => {
  expect(runnerNamed("configured").parse([{ name: "standard-output", text }])).toEqual([
    { id: "a", status: "passed" },
    { id: "b", status: "failed" },
  ]);
});

test("reads back any TAP points, with noise between them", () => {
  const name = fc.stringMatching(/^[a-z][a-z (),.[\]]{0,20}[a-z]$/);
  const cases = fc.array(fc.record({ id: name, status: fc.constantFrom("passed", "failed", "skipped") }));
  const line = ({ id, status }, at) =>
    `${status === "failed" ? "not " : ""}ok ${at + 1} - ${id}${status === "skipped" ? " # SKIP" : ""}\nprogress 50%\n`;
  fc.assert(
    fc.property(cases, (points) => void expect(parseTap(points.map(line).join(""))).toEqual(points)),
    { seed: 1 },
  );
});
