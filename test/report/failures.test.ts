import { afterAll, expect, test } from "vitest";
import { report } from "../../src/app/report.js";
import { failurePassage } from "../../src/results/evidence.js";
import { amend } from "../support/attempts.js";
import { mergerate } from "../support/cli.js";
import { withStore } from "../support/first-release.js";
import { testRepository } from "../support/repository.js";
import { taskName, times } from "../support/results.js";
import { reviewableRepository, source } from "../support/reviewable.js";
import { placeOf } from "../support/reviewing.js";
import { storedTrials } from "../support/stored-trials.js";

const wrong = { "src/a.js": source("wrong") };
const both = ["first", "second"];
// Each agent is named for the cause that it should get.
const CASES = {
  capped: [wrong, { ending: "time-cap" }],
  crashed: [{}, { ending: "crashed" }],
  "no-change": [{}, {}],
  build: [wrong, { grade: { reason: "the build failed: exit status 2" } }],
  "build, imported": [{}, { patch: "I could not do it.", grade: { reason: "the patch does not apply" } }],
  "build, by the runner": [wrong, { log: "file:///workspace/src/a.js:31\nwrong(\nSyntaxError: missing )" }],
  "not-fixed, a name is missing": [
    wrong,
    { log: "./a_test.go:9:2: undefined: Sum\nFAIL pkg [build failed]" },
  ],
  "broke-others, a check": [wrong, { grade: { failing: [] } }],
  tampered: [wrong, { grade: { tampered: true } }],
  "tampered, by hand": [{ "test/a.test.js": "skipped\n" }, { grade: { touchedTests: ["test/a.test.js"] } }],
  "broke-others": [wrong, { grade: { failing: ["old"] } }],
  "wrong-place": [{ "CHANGELOG.md": "Fixed\n", "src/b.js": "b\n" }, {}],
  "wrong-place, a new test": [{ "test/b.test.js": "new\n" }, { grade: { touchedTests: ["test/b.test.js"] } }],
  partly: [wrong, { grade: { failing: ["second"] } }],
  "not-fixed": [
    wrong,
    { log: `${"noise\n".repeat(200)}first\nAssertionError: 3 is not 4\n${"noise\n".repeat(200)}` },
  ],
};
const repository = reviewableRepository([
  {
    before: { "src/a.js": source("old"), "test/a.test.js": "old test\n" },
    fix: { "src/a.js": source("the right line"), "CHANGELOG.md": "Mended\n" },
    tests: { "test/a.test.js": "old test\nassert the new thing\n" },
    failToPass: both,
    passToPass: ["old"],
    attempts: [
      ...Object.entries(CASES).map(([agent, [files]]) => ({ agent, files })),
      { agent: "good", passes: true, files: wrong },
    ],
  },
]);
{
  using store = repository.openStore();
  for (const [agent, [, changes]] of Object.entries(CASES)) amend(store, agent, "task-0", changes);
}
afterAll(() => repository[Symbol.asyncDispose]());

test("every failed attempt has one cause, and a pass has none", async () => {
  const { systems } = await report(placeOf(repository));
  const causes = systems.map(({ name, failures }) => [
    name,
    Object.keys(failures).filter((cause) => failures[cause]),
  ]);
  expect(Object.fromEntries(causes)).toEqual({
    ...Object.fromEntries(Object.keys(CASES).map((name) => [name, [name.split(",")[0]]])),
    good: [],
  });
});

test("`tasks show --agent` gives the cause, the assertion, both patches, the hidden tests and the transcript", async () => {
  const { stdout } = await mergerate(repository, ["tasks", "show", "task-0", "--agent", "not-fixed"]);
  expect(stdout).toMatch(
    /\(not-fixed\).*3 is not 4.*\+wrong.*\+the right line.*\+assert the new thing.*what not-fixed thought/s,
  );
  expect(stdout.match(/noise/g).length).toBeLessThan(50);
});

test.each([
  [
    "pytest",
    "____ test_sum ____\ntests/a.py:3: in test_sum\n    assert add(1, 2) == 4\nE   assert 3 == 4",
    "tests.a > test_sum",
  ],
  ["go", "=== RUN   TestSum\n    a_test.go:9: got 3 == 4\n--- FAIL: TestSum (0.00s)", "pkg > TestSum"],
  ["rust", "FAILED sums\nthread 'sums' panicked at src/lib.rs:4:5:\nassertion failed: 3 == 4", "lib > sums"],
  ["a compiler", "src/a.ts(3,1): error TS2367: 3 == 4 is always false", "any"],
])("the failure is found in a long log of %s", (name, passage, id) => {
  const noise = "  ✓ reports an AssertionError\n".repeat(100);
  const other = name === "a compiler" ? "" : "AssertionError: of a test that decides nothing\n";
  expect(failurePassage(`$ run\n${other}${noise}${passage}\n${noise}`, [id])).toContain("3 == 4");
});

test("a cap is named, and the decision says so only where lifting it could change the pick", async () => {
  await using place = storedTrials();
  place.add({ thorough: { line: "000000000011", cost: 5 }, quick: { line: "111111110000", cost: 1 } });
  const stop = (count) =>
    times(count, (at) => amend(place.store, "thorough", taskName(at), { ending: "cost-cap" }));
  stop(2);
  const few = await report(place.options);
  expect(few.notices[0].message).toMatch(/^A cap stopped thorough \(2 of 12 trials\).*`caps.usd: 5`/);
  expect(few.conclusion.join(" ")).not.toContain("cap");
  stop(10);
  const many = await report(place.options);
  expect(many).toMatchObject({
    pick: "quick",
    heldByCaps: ["thorough"],
    systems: [{}, { failures: { capped: 10 } }],
  });
  const said = (await mergerate(place, ["report", "--details"])).stdout.replace(/\s+/g, " ");
  expect(said).toContain("Lifting the cap could change the pick: thorough");
  expect(said).toContain("thorough (10 of 10 failures): a cap stopped it");
  expect((await report({ ...place.options, worth: 6 })).heldByCaps).toEqual([]);
});

test("the trials of a format 1 store have causes too", async () => {
  await using repo = testRepository();
  repo.commit("Start");
  withStore(repo, "store-1");
  const { systems } = await report({ ...placeOf(repo), html: "r.html" });
  expect(systems.at(-1).failures).toMatchObject({ "broke-others": 1, "not-fixed": 9 });
});
