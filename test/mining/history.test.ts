import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, it } from "vitest";
import { Config } from "../../src/config/schema.js";
import { Repository } from "../../src/git/repository.js";
import { walk } from "../../src/mining/history/walk.js";
import { inProportion, survey } from "../../src/mining/mix.js";
import { openSearch } from "../../src/mining/search.js";
import { rolesUnder } from "../../src/mining/split.js";
import { testRepository } from "../support/repository.js";

const DAY = 86_400;
const START = 1_700_000_000;

/** Writes a linear history, a day apart unless a commit gives its own times. Each file's text is new. */
async function historyOf(repo, commits) {
  const data = (text) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const stream = commits.map(
    ({ message, files, author = "a", committer = author, landed, written, lines = 1 }, at) => {
      const time = START + (landed ?? at) * DAY;
      return [
        "commit refs/heads/main\n",
        `author A <${author}@example.invalid> ${written === undefined ? time : START + written * DAY} +0000\n`,
        `committer C <${committer}@example.invalid> ${time} +0000\n${data(message)}`,
        ...files.map((path) => `M 100644 inline ${JSON.stringify(path)}\n${data(`${at}\n`.repeat(lines))}`),
      ].join("");
    },
  );
  execFileSync("git", ["fast-import", "--quiet"], { cwd: repo.path, input: stream.join("") });
  return Repository.open(repo.path);
}

const search = (repository, options = {}) =>
  openSearch(options, "tests", rolesUnder(Config.parse({})), repository);

async function messagesIn(candidates) {
  const found = [];
  for await (const { commits } of candidates) found.push(commits.map(({ message }) => message).join("+"));
  return found;
}

const start = { message: "start", files: ["README.md"] };

it("reads back any message and file name", async () => {
  const text = fc.string({
    unit: fc.constantFrom("a", "é", " ", ":", "\n", '"', "\\", "😀", "\t"),
    minLength: 1,
  });
  const commits = fc.sample(fc.record({ message: text, files: fc.array(text, { maxLength: 1 }) }), {
    seed: 1,
    numRuns: 200,
  });
  await using repo = testRepository();
  const found = [];
  for await (const batch of walk(await historyOf(repo, commits), ["HEAD"]))
    for (const { message, files } of batch) found.unshift({ message, files: files.map(({ path }) => path) });
  expect(found).toEqual(commits);
});

it("joins a rebased pull request, and keeps apart squashes and an author's own rebased work", async () => {
  await using repo = testRepository();
  const whole = ["src/a.js", "test/a.test.js"];
  const repository = await historyOf(repo, [
    start,
    { message: "pr1", files: ["src/a.js"], committer: "bot", written: 1, landed: 20 },
    { message: "pr2", files: whole, committer: "bot", written: 2, landed: 20 },
    { message: "pr3", files: whole, committer: "bot", written: 3, landed: 20 },
    { message: "own1", files: whole, written: 21, landed: 30 },
    { message: "own2", files: whole, written: 22, landed: 30 },
    { message: "squash (#1)", files: whole, committer: "bot", written: 31, landed: 40 },
    { message: "squash (#2)", files: whole, committer: "bot", written: 32, landed: 40 },
  ]);
  expect(await messagesIn((await search(repository))())).toEqual([
    "squash (#2)",
    "squash (#1)",
    "own2",
    "own1",
    "pr3+pr2+pr1",
  ]);
});

it("joins a fix with the tests that landed just before or after it", async () => {
  await using repo = testRepository();
  const repository = await historyOf(repo, [
    start,
    { message: "fix a", files: ["src/a.js"] },
    { message: "test a", files: ["test/a.test.js"] },
    { message: "tidy", files: ["src/c.js"] },
    { message: "test b", files: ["test/b.test.js"] },
    { message: "fix b", files: ["src/b.js"] },
    { message: "unrelated test", files: ["test/d.test.js"], author: "b" },
  ]);
  expect(await messagesIn((await search(repository))())).toEqual(["fix b+test b", "test a+fix a"]);
});

it("narrows by path and date, and passes on whatever is named", async () => {
  await using repo = testRepository();
  const repository = await historyOf(repo, [
    start,
    { message: "api", files: ["api/a.js", "api/a.test.js"] },
    { message: "apiary", files: ["apiary/a.js", "api/a.test.js"] },
    { message: "docs", files: ["README.md"] },
  ]);
  const found = async (options) => messagesIn((await search(repository, options))());
  expect(await found({ paths: ["./api/"] })).toEqual(["api"]);
  expect(await found({ since: "2023-11-16" })).toEqual(["apiary"]);
  expect(await found({ revisions: ["HEAD", "HEAD~2..HEAD", "HEAD~3"] })).toEqual(["docs", "apiary", "start"]);
  await expect(found({ paths: ["apo"] })).rejects.toThrow('"apo"');
  await expect(found({ since: "last spring" })).rejects.toThrow('"last spring" is not a date');
  await expect(found({ revisions: ["--all"] })).rejects.toThrow('"--all" is not a commit');
});

it("orders candidates so that the first ones mirror the history", async () => {
  await using repo = testRepository();
  const commits = (message, count, lines) =>
    Array.from({ length: count }, () => ({ message, lines, files: [`src/${message}.js`, "a.test.js"] }));
  const repository = await historyOf(repo, [start, ...commits("feat", 20, 60), ...commits("fix", 20, 1)]);
  const [candidates, head] = [await search(repository), await repository.snapshot("HEAD")];
  const { mix } = await survey(candidates(), head, repository);
  expect(mix).toMatchObject({
    type: { bug: 0.5, feature: 0.5 },
    size: { "up to 10 lines": 0.5, "over 50 lines": 0.5 },
  });
  const first = (await messagesIn(inProportion(candidates(), mix, 10, head, repository))).slice(0, 10);
  expect(first.filter((message) => message === "feat")).toHaveLength(5);
});
