// needs: time
import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { plan } from "../../src/app/plan.js";
import { planText } from "../../src/report/plan.js";
import { mineOnPaper } from "../support/paper-mining.js";
import { testRepository } from "../support/repository.js";

let edits = 0;
const code = (name) => ({ [`src/${name}.js`]: `exports.${name} = ${++edits};\n` });
const tests = (name) => ({ [`test/${name}.test.js`]: `check(${name}, ${++edits});\n` });
const whole = (name) => ({ ...code(name), ...tests(name) });
const chore = () => ({ "package.json": `{"version": "1.0.${++edits}"}` });

function started() {
  const repo = testRepository();
  repo.commit("Start", chore());
  /** Does `work` on a branch, which is made if need be, and merges it into the present one. */
  const merge = (branch, message, work) => {
    const into = repo.git("branch", "--show-current");
    repo.git("checkout", "--quiet", ...(repo.git("branch", "--list", branch) ? [] : ["-b"]), branch);
    work();
    repo.git("checkout", "--quiet", into);
    repo.git("merge", "--quiet", "--no-ff", "--message", message, branch);
  };
  return { ...repo, merge };
}

const titles = async (repo, options) => (await mineOnPaper(repo, options)).tasks.map(({ title }) => title);
const pull = (number, branch, title) => `Merge pull request #${number} from acme/${branch}\n\n${title}`;

test("a release gives the pull requests and commits inside it, each once and with its own request", async () => {
  await using repo = started();
  const { commit, merge } = repo;
  merge("dev", pull(9, "dev", "v1.1.0"), () => {
    commit("Round prices", whole("prices"));
    merge("export", pull(7, "export", "Export orders as CSV"), () => {
      commit("wip", whole("orders"));
      commit("more", whole("csv"));
    });
  });
  commit("Mend the login", whole("login"));
  merge("dev", "Merge branch 'dev'", () => {
    repo.git("merge", "--quiet", "--no-ff", "--message", "Merge branch 'main' into dev", "main");
    merge("sprint-12", "Merge branch 'sprint-12' into dev", () => {
      commit("Bump the version", chore());
      commit("Sort the basket", code("basket"));
      commit("Test it", tests("basket"));
    });
  });

  const { tasks } = await mineOnPaper(repo);
  expect(tasks.map(({ title, fixFiles }) => [title, ...fixFiles])).toEqual([
    ["Sort the basket", "src/basket.js"],
    ["Mend the login", "src/login.js"],
    ["Export orders as CSV", "src/csv.js", "src/orders.js"],
    ["Round prices", "src/prices.js"],
  ]);
  const named = await mineOnPaper(repo, { revisions: ["HEAD~2"] });
  expect([named.validated, named.tasks.length]).toEqual([[], 2]);
});

test.each([
  ["an abbreviation over chores", pull(1, "anna", "QoL"), true],
  ["a development branch", pull(1, "develop", "Weekly delivery to our customers"), true],
  ["a pull of the trunk", "Merge branch 'main' of example.invalid:acme/shop", true],
  ["a title of its own", "Merge `stable` into main (#1)", true],
  ["a title that names the work", pull(1, "dev", "Rounding of prices"), false],
  ["a title in other words", pull(1, "master", "Make totals match the invoice"), false],
  ["a ticket", pull(1, "SHOP-123", "Shop 123"), false],
  ["a topic branch", "Merge branch 'feature'", false],
])("a fix among other commits, under %s", async (_, message, isOpened) => {
  await using repo = started();
  repo.merge("side", message, () => {
    repo.commit("Add a helper", code("helper"));
    repo.commit("Round prices", whole("prices"));
    repo.commit("Bump the version", chore());
  });
  const { tasks } = await mineOnPaper(repo);
  expect(tasks.map(({ fixFiles }) => fixFiles.length)).toEqual([isOpened ? 1 : 3]);
});

test("a merge stays whole where its fix and its tests lie apart", async () => {
  await using repo = started();
  repo.merge("dev", "Merge branch 'dev'", () => {
    repo.commit("Round prices", code("prices"));
    repo.commit("Bump the version", chore());
    repo.commit("Test the rounding", tests("prices"));
  });
  expect((await mineOnPaper(repo)).tasks.map(({ commit }) => commit)).toEqual([
    repo.git("rev-parse", "HEAD"),
  ]);
});

test("a pull request is taken apart where it is too large, or where a piece is a task already", async () => {
  const history = () => {
    const repo = started();
    repo.merge("all", pull(1, "all", "Rewrite the whole checkout page"), () => {
      repo.commit("Round prices", whole("prices"));
      repo.commit("Sort the basket", whole("basket"));
    });
    return repo;
  };
  await using large = history();
  const reject = ({ fixFiles }) => fixFiles.length > 1 && "too-large";
  expect(await titles(large, { reject })).toEqual(["Sort the basket", "Round prices"]);
  await using begun = history();
  await mineOnPaper(begun, { revisions: ["all"] });
  expect(await titles(begun)).toEqual(["Sort the basket", "Round prices"]);
});

test.each([
  ["blob", ":src/basket.js"],
  ["tree", ":src"],
  ["commit", ""],
])("a missing %s loses only the commits that need it", async (kind, path) => {
  await using repo = started();
  repo.commit("Round prices", whole("prices"));
  const damaged = repo.commit("Sort the basket", whole("basket"));
  repo.commit("Sort it again", code("basket"));
  repo.commit("Mend the login", whole("login"));
  const hash = repo.git("rev-parse", damaged + path);
  rmSync(join(repo.path, ".git", "objects", hash.slice(0, 2), hash.slice(2)));

  const { tasks, rejections } = await mineOnPaper(repo, { limit: 10 });
  const older = kind === "commit" ? [] : ["Round prices"];
  expect(tasks.map(({ title }) => title)).toEqual(["Mend the login", ...older]);
  expect(rejections.find(({ commit }) => commit === damaged)?.reason).toBe(
    kind === "commit" ? undefined : "missing-object",
  );
});

test("a plan advises no more tasks than the history can give", async () => {
  await using repo = started();
  for (const name of ["a", "b", "c", "d", "e"]) repo.commit(`Mend ${name}`, whole(name));
  await mineOnPaper(repo, { limit: 2, reject: ({ title }) => title === "Mend e" && "passes-before" });
  const planned = await plan({ directory: repo.path, env: { HOME: repo.home }, budget: 2000 });
  expect(planned.supply).toEqual({ candidates: 5, untried: 2, mostTasks: 4 });
  expect(Math.max(...planned.purchases.map(({ tasks }) => tasks))).toBe(4);
  const colors = new Proxy({}, { get: () => String });
  expect(planText(planned, { width: 1000, colors })).toMatch(/at most\s+4 tasks/);
});
