// needs: time
import { readFileSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { bundleReviews, importReviews, review } from "../../src/app/review.js";
import { InputError } from "../../src/domain/errors.js";
import { mergerate } from "../support/cli.js";
import { testRepository } from "../support/repository.js";
import { reviewableRepository, source } from "../support/reviewable.js";
import { addedText, placeOf, startReview } from "../support/reviewing.js";

function task(name, extra = {}) {
  return {
    before: { "a.js": source(name) },
    fix: { "a.js": source(`${name} good human`) },
    attempts: [
      { agent: "first", passes: true, files: { "a.js": source(`${name} good`) } },
      { agent: "twin", passes: true, files: { "a.js": source(`${name} good`) } },
      { agent: "second", passes: false, files: { "a.js": source(`${name} poor`) } },
      { agent: "second", attempt: 2, passes: true, files: { "a.js": source(`${name} retry`) } },
      { agent: "idle", passes: false, files: {} },
    ],
    ...extra,
  };
}

const honestly = (card) => ({ verdict: addedText(card).includes("good") ? "clean" : "rejected" });
const ratesOf = ({ agents }) => Object.fromEntries(agents.map(({ name, rate }) => [name, rate]));

function statusOf(url, headers) {
  return new Promise((resolve, reject) => {
    get(url, { headers, agent: false }, (response) => resolve(response.resume().statusCode)).on(
      "error",
      reject,
    );
  });
}

test("identical patches are reviewed once, and empty patches and later attempts not at all", async () => {
  await using repository = reviewableRepository([
    task("a"),
    task("b", { gradedBy: "review", failToPass: [] }),
  ]);
  await using server = await startReview(repository);
  const cards = await server.judgeAll(honestly);
  expect(cards.map(addedText).sort()).toEqual([
    "+a good",
    "+a good human",
    "+a poor",
    "+b good",
    "+b good human",
    "+b poor",
  ]);
  await server.act({ type: "finish" });
  const result = await server.result;
  expect(ratesOf(result)).toEqual({ first: 1, twin: 1, second: 0, idle: 0 });
  expect(result).toMatchObject({
    added: 6,
    human: { rate: 1 },
    passing: { reviewed: 1, clean: 1 },
    reviewers: ["First Reviewer"],
  });
  expect((await review(placeOf(repository))).added).toBe(0);

  await using second = await startReview(repository, { reviewer: "Second Reviewer" });
  await second.judgeAll(() => ({ verdict: "clean" }));
  const both = await second.stop();
  expect(both.agreement).toMatchObject({ changes: 6, unanimous: 4 });
  expect(ratesOf(both)).toEqual(ratesOf(result));
});

test("the server needs its token, its own Host and Origin, and a well-formed action", async () => {
  await using repository = reviewableRepository([task("a")]);
  await using server = await startReview(repository);
  const { origin, hostname, port } = new URL(server.url);
  expect(hostname).toBe("127.0.0.1");
  expect(await statusOf(server.url)).toBe(200);
  expect(await statusOf(`${origin}/`)).toBe(401);
  expect(await statusOf(`${origin}/?token=guess`)).toBe(401);
  expect(await statusOf(`${origin}/desk`)).toBe(401);
  expect(await statusOf(`${origin}/desk`, { ...server.headers, Origin: origin })).toBe(200);
  expect(await statusOf(`${origin}/desk`, { ...server.headers, Origin: "http://example.invalid" })).toBe(403);
  expect(await statusOf(server.url, { Host: `example.invalid:${port}` })).toBe(403);

  const { card } = await server.act();
  const judgement = { verdict: "clean", seconds: 1, recognised: false };
  expect(
    (await server.send({ type: "judge", id: card.id, judgement: { ...judgement, verdict: "fine" } })).status,
  ).toBe(400);
  const withNote = (length) =>
    server.send({ type: "judge", id: card.id, judgement: { ...judgement, note: "x".repeat(length) } });
  expect((await withNote(4001)).status).toBe(400);
  expect((await withNote(64 * 1024)).status).toBe(413);
  expect((await server.send({ type: "judge", id: card.id, judgement })).status).toBe(200);
  expect((await server.send({ type: "judge", id: card.id, judgement })).status).toBe(409);
  using store = repository.openStore();
  expect(store.reviews.all()).toHaveLength(1);
  await expect(review({ ...placeOf(repository), port: Number(port) })).rejects.toThrow(
    `Port ${port} is in use`,
  );
});

test("patches that a person picked are shown, and stay out of the rate", async () => {
  await using repository = reviewableRepository([task("a"), task("b")]);
  await using server = await startReview(repository, { tasks: ["task-1"] });
  expect((await server.judgeAll(honestly)).map(addedText).sort()).toEqual([
    "+b good",
    "+b good human",
    "+b poor",
  ]);
  const result = await server.stop();
  expect(ratesOf(result)).toMatchObject({ first: null, second: null });
  expect(result.picked).toContainEqual({ task: "task-1", agent: "second", verdict: "rejected" });
});

test("undoing a drawn patch's verdict brings back the one given when it was picked", async () => {
  await using repository = reviewableRepository([task("a")]);
  await using picking = await startReview(repository, { tasks: ["task-0"] });
  await picking.judgeAll(honestly);
  const { picked } = await picking.stop();

  await using drawing = await startReview(repository, { limit: 1 });
  await drawing.judgeAll(honestly);
  await drawing.act({ type: "undo" });
  expect((await drawing.stop()).picked).toEqual(picked);
});

test("a race's patches are reviewed, with wider intervals, and those of a core set are not", async () => {
  const bought = (purpose) =>
    ["a", "b", "c"].map((name) => {
      const { attempts, ...rest } = task(name);
      return { ...rest, attempts: attempts.map((attempt) => ({ ...attempt, purpose })) };
    });
  const reviewedAfter = async (purpose) => {
    await using repository = reviewableRepository(bought(purpose));
    await using server = await startReview(repository);
    await server.judgeAll(honestly);
    return await server.stop();
  };
  const raced = await reviewedAfter("race");
  const plain = await reviewedAfter("grid");
  expect(ratesOf(raced)).toEqual(ratesOf(plain));
  expect(raced.agents[0].raced).toBe(true);
  expect(raced.agents[0].interval.low).toBeLessThan(plain.agents[0].interval.low);
  await expect(reviewedAfter("core")).rejects.toMatchObject({
    message: expect.stringContaining("no agent's patch to review"),
    next: expect.stringContaining("a rerun or a core set"),
  });
});

test("the page is given no margin until every agent has a merge rate", async () => {
  await using repository = reviewableRepository([task("a"), task("b")]);
  await using server = await startReview(repository);
  expect(await server.act()).not.toHaveProperty("margin");
  await server.judgeAll(honestly);
  expect((await server.act()).margin).toBeLessThan(0.5);
});

test("a task on which every attempt ended in an error reaches the decision as a dropped trial", async () => {
  const contest = (name, firstWins) => ({
    ...task(name),
    attempts: [
      { agent: "first", passes: true, files: { "a.js": source(`${name} ${firstWins ? "good" : "poor"} 1`) } },
      { agent: "second", passes: true, files: { "a.js": source(`${name} poor 2`) } },
    ],
  });
  await using repository = reviewableRepository([..."abcde"].map((name) => contest(name, name === "a")));
  using store = repository.openStore();
  const lost = store.trials.all().findLast(({ agent }) => agent.name === "second");
  store.trials.put({ ...lost, ending: "error", patch: null });

  await using server = await startReview(repository);
  await server.judgeAll(honestly);
  expect((await server.stop()).decision.threats).toEqual([
    { rival: "second", droppedTrials: 1, worstGap: 0 },
  ]);
});

test("bundles share out the work, and a bad file imports nothing", async () => {
  await using repository = reviewableRepository([task("a"), task("b")]);
  const place = placeOf(repository);
  const bundle = async (file) => {
    await bundleReviews({ ...place, file, limit: 3 });
    return JSON.parse(
      /id="data">(.*?)<\/script>/s.exec(readFileSync(join(repository.path, file), "utf8"))[1],
    );
  };
  const [one, two] = [await bundle("one.html"), await bundle("out/two.html")];
  expect(new Set([...one.cards, ...two.cards].map(({ id }) => id)).size).toBe(6);

  const verdicts = one.cards.map((card) => ({
    id: card.id,
    ...honestly(card),
    seconds: 9,
    recognised: false,
    reviewedAt: "2026-03-01T00:00:00.000Z",
  }));
  const good = { bundle: one.bundle, reviewer: "Colleague", verdicts };
  writeFileSync(join(repository.path, "good.json"), `\ufeff${JSON.stringify(good)}`);
  const importWith = (content) => {
    writeFileSync(join(repository.path, "bad.json"), JSON.stringify(content));
    return importReviews({ ...place, files: ["good.json", "bad.json"] });
  };
  await expect(importWith({ ...good, bundle: "other" })).rejects.toThrow(
    'bundle "other", which was not made here',
  );
  await expect(importWith({ ...good, bundle: two.bundle })).rejects.toThrow("not in its bundle");
  await expect(importWith({ ...good, verdicts: [{ ...verdicts[0], verdict: "ok" }] })).rejects.toThrow(
    'verdicts.0.verdict is "ok"',
  );
  await expect(importReviews({ ...place, files: ["one.html"] })).rejects.toThrow("is a page");
  await fc.assert(
    fc.asyncProperty(fc.jsonValue(), (value) =>
      expect(importWith({ ...good, verdicts: [value] }))
        .rejects.toThrow(InputError)
        .then(() => true),
    ),
    { seed: 1, numRuns: 15 },
  );
  expect((await importReviews({ ...place, files: ["good.json"] })).added).toBe(3);
  expect((await importReviews({ ...place, files: ["good.json"] })).added).toBe(0);
});

test("with no patches, the command says what to run", async () => {
  await using repository = testRepository();
  const { exitCode, stderr } = await mergerate(repository, ["review"]);
  expect(exitCode).toBe(2);
  expect(stderr).toContain("mergerate run");
  expect(stderr).not.toMatch(/rerun|core/);
});
