// needs: time
import { cpSync, existsSync, mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openProject } from "../../src/project/open.js";
import { storeResults } from "../../src/results/store-results.js";
import { Store } from "../../src/store/store.js";
import { reviewableRepository } from "../support/reviewable.js";

const attempt = (agent, text = agent) => ({ agent, passes: true, files: { "a.js": `${text}\n` } });
const stocked = (...attempts) =>
  reviewableRepository([{ before: { "a.js": "wrong\n" }, fix: { "a.js": "right\n" }, attempts }]);
const storeOf = (root) => join(root, ".mergerate");

/** What a command in `directory` finds: each trial with its transcript, and what it was told. */
async function seenFrom(directory, repo, use = () => {}) {
  const notices = [];
  const onEvent = ({ message }) => notices.push(message);
  using project = await openProject({ directory, env: { HOME: repo.home }, onEvent });
  use(project.store);
  const trials = storeResults(project.store).observations.map(
    ({ id, system, attempt, resolved }) =>
      `${system} ${attempt} ${resolved} ${project.store.logs.read(`transcripts/${id}.log`)}`,
  );
  return { trials, notices, gone: [...project.gone] };
}

const A = "a 1 true what a thought";

function worktree(repo, name = "side") {
  const path = join(repo.home, name);
  repo.git("worktree", "add", "--quiet", "-b", name, path);
  return path;
}

test("git clean spares the store, and git never shows it", async () => {
  await using repo = stocked(attempt("a"));
  await seenFrom(repo.path, repo);
  for (const flags of ["-fdx", "-fdX", "-fx"]) repo.git("clean", flags);
  repo.git("add", "--all");
  expect(repo.git("status", "--porcelain")).toBe("");
  expect(await seenFrom(repo.path, repo)).toEqual({ trials: [A], notices: [], gone: [] });
  rmSync(storeOf(repo.path), { recursive: true });
  expect((await seenFrom(repo.path, repo)).trials).toEqual([]);
});

test("a copy of the folder alone holds everything, in a clone that lacks the commits too", async () => {
  await using repo = stocked(attempt("a"));
  const side = worktree(repo);
  await seenFrom(side, repo);
  for (const [at, root] of [repo.path, side].entries()) {
    const clone = join(repo.home, `clone-${at}`);
    repo.git("init", "--quiet", clone);
    cpSync(storeOf(root), storeOf(clone), { recursive: true });
    repo.git("-C", clone, "add", "--all");
    expect(repo.git("-C", clone, "status", "--porcelain")).toBe("");
    await seenFrom(clone, repo);
    repo.git("-C", clone, "clean", "-fdx");
    expect(await seenFrom(clone, repo)).toEqual({ trials: [A], notices: [], gone: [] });
  }
});

test("worktrees share one store and one lock, and a stale copy brings nothing back", async () => {
  await using repo = stocked(attempt("a"));
  const side = worktree(repo);
  const drop = (dropped) => (store) => store.tasks.put({ ...store.tasks.get("task-0"), dropped });
  await seenFrom(side, repo, drop(true));
  expect((await seenFrom(repo.path, repo)).trials).toEqual([]);
  await seenFrom(repo.path, repo, drop(false));
  {
    using main = repo.openStore();
    using _lock = main.lock();
    const locked = (store) => expect(() => store.lock()).toThrow("Another mergerate command");
    expect(await seenFrom(side, repo, locked)).toMatchObject({ trials: [A], notices: [] });
  }
  repo.git("worktree", "remove", side);
  expect((await seenFrom(repo.path, repo)).trials).toEqual([A]);
});

test("a worktree's own store is merged once, and an attempt that both bought is kept twice", async () => {
  await using repo = stocked(attempt("a"));
  await using other = stocked(attempt("a", "otherwise"), attempt("b"));
  const side = worktree(repo);
  renameSync(storeOf(other.path), storeOf(side));
  {
    using theirs = Store.open(storeOf(side));
    for (const trial of theirs.trials.all())
      theirs.trials.put({ ...trial, finishedAt: "2026-03-01T00:00:00Z" });
  }
  cpSync(storeOf(side), join(repo.home, "backup"), { recursive: true });
  {
    using main = repo.openStore();
    using _running = main.lock();
    expect(await seenFrom(side, repo)).toMatchObject({
      trials: [A],
      notices: [expect.stringContaining("not shown yet")],
    });
  }
  const trials = [A, "a 2 true what a thought", "b 1 true what b thought"];
  expect(await seenFrom(repo.path, repo)).toMatchObject({
    trials,
    notices: [expect.stringContaining("2 trials")],
  });
  // As after a kill between the merge and its receipt.
  rmSync(join(storeOf(repo.path), "copies"), { recursive: true });
  expect(await seenFrom(side, repo)).toMatchObject({ trials, notices: [] });
  cpSync(join(repo.home, "backup"), storeOf(side), { recursive: true });
  expect(await seenFrom(side, repo)).toMatchObject({ trials, notices: [] });
});

test("a worktree's damaged store is left as it is, and a link to the shared one is no copy", async () => {
  await using repo = stocked(attempt("a"));
  const [damaged, linked] = [worktree(repo, "damaged"), worktree(repo, "linked")];
  mkdirSync(storeOf(damaged));
  writeFileSync(
    join(storeOf(damaged), "store.db"),
    "not a database, but long enough to be read as one".repeat(9),
  );
  symlinkSync(storeOf(repo.path), storeOf(linked));
  await expect(seenFrom(damaged, repo)).rejects.toThrow("damaged");
  expect(await seenFrom(linked, repo)).toMatchObject({
    trials: [A],
    notices: [expect.stringContaining("left out")],
  });
  expect(existsSync(join(storeOf(repo.path), "copies"))).toBe(false);
});

test("the worktrees of a bare repository share a store that outlives them", async () => {
  await using repo = stocked(attempt("a"));
  const [bare, one, two] = ["bare.git", "one", "two"].map((name) => join(repo.home, name));
  repo.git("clone", "--quiet", "--bare", ".", bare);
  for (const path of [one, two]) repo.git("-C", bare, "worktree", "add", "--quiet", "--detach", path);
  renameSync(storeOf(repo.path), storeOf(one));
  await seenFrom(one, repo);
  repo.git("-C", bare, "worktree", "remove", one);
  expect((await seenFrom(two, repo)).trials).toEqual([A]);
});

test("where a .gitignore brings the store back, it outlasts `git clean` too, and `git add` goes on working", async () => {
  await using repo = stocked(attempt("a"));
  repo.commit("Ignore all but folders", { ".gitignore": "*.log\n!*/\n" });
  expect((await seenFrom(repo.path, repo)).notices).toEqual([]);
  repo.git("clean", "-fdx");
  expect(await seenFrom(repo.path, repo)).toMatchObject({ trials: [A], gone: [] });
  repo.git("add", "--all");
  expect(repo.git("status", "--porcelain")).toBe("");
});
