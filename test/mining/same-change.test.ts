// needs: time
import { expect, test } from "vitest";
import { mineOnPaper } from "../support/paper-mining.js";
import { testRepository } from "../support/repository.js";

const lines = (...texts) => `${texts.join("\n")}\n`;
const BEFORE = ["function total(items) {", "  let sum = 0;", "  return sum;", "}"];
const FIX = ["  for (const item of items) sum += item.price * item.quantity;", "  sum = Math.round(sum);"];
const CHECK = 'test("adds up", () => equal(total([{ price: 2, quantity: 3 }]), 6));';
const fixed = (fix = FIX, check = CHECK, folder = "src") => ({
  [`${folder}/total.js`]: lines(...BEFORE.toSpliced(2, 0, ...fix)),
  "test/total.test.js": lines("// Totals", check),
});

/** The fix is a task on main, and the branch `other` is checked out from before it. */
async function minedOnce() {
  const repo = testRepository();
  repo.commit("Start", { "src/total.js": lines(...BEFORE), "test/total.test.js": lines("// Totals") });
  const fix = repo.commit("Add up the items", fixed());
  await mineOnPaper(repo);
  repo.git("checkout", "--quiet", "-b", "other", "HEAD~");
  repo.commit("Write a readme", { "README.md": "Totals" });
  return { ...repo, fix, id: fix.slice(0, 10) };
}

test.each([
  ["a cherry-pick", (repo) => repo.git("cherry-pick", repo.fix), 0],
  ["a reworded copy with release notes", (repo) => repo.commit("Mend", { ...fixed(), "NEWS.md": "x" }), 0],
  ["a copy in another format", (repo) => repo.commit("Mend", fixed(FIX.map((line) => line.slice(1, -1)))), 0],
  ["the same fix with another test", (repo) => repo.commit("Mend", fixed(FIX, "check(total);")), 0],
  [
    "a backport to where the file has another place",
    (repo) => {
      repo.commit("Move", { "src/total.js": null, "lib/total.js": lines(...BEFORE) });
      repo.commit("Mend", fixed(FIX, CHECK, "lib"));
    },
    0,
  ],
  [
    "a rewritten backport that names its source",
    (repo) => repo.commit(`Mend\n\n(cherry picked from commit ${repo.fix})`, fixed(["add();"], "check();")),
    0,
  ],
  ["an adapted copy", (repo) => repo.commit("Mend", fixed([FIX[0], "sum |= 0;"], `${CHECK}\nmore();`)), 1],
  ["another fix for the same tests", (repo) => repo.commit("Mend", fixed(["sum = add(items);"])), 1],
])("%s is the task that is there already", async (_, change, validations) => {
  await using repo = await minedOnce();
  change(repo);
  const { tasks, validated } = await mineOnPaper(repo);
  expect([tasks.map(({ id }) => id), validated.length]).toEqual([[repo.id], validations]);
  expect((await mineOnPaper(repo)).validated).toEqual([]);
});

test("a follow-up, and the like change to another package, are tasks of their own", async () => {
  await using repo = await minedOnce();
  repo.git("checkout", "--quiet", "main");
  repo.commit(
    "Round to cents",
    fixed([FIX[0], "  sum = Math.round(sum * 100) / 100;"], `${CHECK}\ncents();`),
  );
  const inPackage = (files) =>
    Object.fromEntries(Object.entries(files).map(([path, text]) => [`b/${path}`, text]));
  repo.commit("Copy", { "b/src/total.js": lines(...BEFORE) });
  repo.commit("Prepare", { "b/test/total.test.js": lines("// Totals") });
  repo.commit("Write a readme", { "README.md": "Totals" });
  repo.commit("Add up the items", inPackage(fixed()));
  expect((await mineOnPaper(repo, { revisions: ["HEAD", "HEAD~4", repo.fix] })).tasks).toHaveLength(3);
});

test("a change that lands twice is validated once, though both are met at the same time", async () => {
  await using repo = testRepository();
  repo.commit("Start", { "src/total.js": lines(...BEFORE), "test/total.test.js": lines("// Totals") });
  const first = repo.commit("Add up the items", fixed());
  repo.git("revert", "--no-edit", first);
  repo.commit("Add up the items, second try", fixed());
  const { tasks, validated } = await mineOnPaper(repo, {
    reject: ({ title }) => title.startsWith("Revert") && "passes-before",
  });
  expect(tasks.map(({ title }) => title)).toEqual(["Add up the items, second try"]);
  expect(validated).not.toContain("Add up the items");
});
