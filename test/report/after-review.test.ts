// needs: time
import { expect, test } from "vitest";
import { report } from "../../src/app/report.js";
import { answerOf } from "../../src/report/sections/answer.js";
import { groundsOf } from "../../src/report/sections/headline.js";
import { mergerate } from "../support/cli.js";
import { reviewableRepository, source } from "../support/reviewable.js";
import { addedText, placeOf, startReview } from "../support/reviewing.js";

const attempt = (agent, text) => ({ agent, passes: text !== "poor", files: { "a.js": source(text) } });
const task = (name, ...attempts) => ({
  before: { "a.js": source(name) },
  fix: { "a.js": source(`${name} human`) },
  attempts,
});

async function reviewed(...tasks) {
  const repository = reviewableRepository(tasks);
  await using server = await startReview(repository);
  await server.judgeAll((card) => ({ verdict: addedText(card).includes("poor") ? "rejected" : "clean" }));
  return repository;
}

/** Five patches to read, since both agents wrote the same one for the first task. */
const twoTasks = () =>
  reviewed(
    task("x", attempt("a", "same"), attempt("b", "same")),
    task("y", attempt("a", "good"), attempt("b", "poor")),
  );

test("the details of a small review explain the figures that seem to disagree", async () => {
  await using repository = await twoTasks();
  const text = (await mergerate(repository, ["report", "--details"])).stdout.replace(/\s+/g, " ");
  expect(text).toMatch(/100% \(0% to 100%\) 100% \(16% to 100%\).*the same count can have two ranges/);
  expect(text).toContain('"Reviewed" counts 6 patches from 5 reviews, because identical patches');
  const [odds] = text.match(/\d+ times in \d+/);
  expect(text).toMatch(new RegExp(`How sure the pick is.*%, which the answer rounds cautiously to ${odds}`));
});

test("more reviews are advised only as far as there are patches to review", async () => {
  await using repository = await twoTasks();
  const findings = await report(placeOf(repository));
  const { evidence, more } = findings.recommendation;
  const next = (unreviewed, mostTasks = null) => {
    const systems = evidence.systems.map((system) => ({ ...system, unreviewed }));
    const recommendation = { ...findings.recommendation, evidence: { ...evidence, systems } };
    return answerOf(recommendation, groundsOf({ ...findings, supply: { mostTasks } }, recommendation), 200)
      .next;
  };
  expect(findings.answer.at(-1)).toContain(
    `Every patch is reviewed, so more tasks come first: \`mergerate mine --limit ${2 + more.tasks}\``,
  );
  expect(next(3)).toContain(
    `left to review, so more tasks come first: \`mergerate mine --limit ${more.tasks - 1}\``,
  );
  expect(next(more.tasks)).toMatch(/: run `mergerate review`\.$/);
  expect(next(0, 2)).toMatch(/^This history has no tasks left to add/);
  expect(next(3, 2)).toMatch(/^Run `mergerate review` for the patches that are left/);
});

test("where all is reviewed but the agents had different tasks, the next step is to run the rest", async () => {
  await using repository = await reviewed(
    task("x", attempt("a", "good"), attempt("b", "poor")),
    task("y", attempt("a", "good")),
    task("z", attempt("b", "good")),
  );
  const { provisional, answer } = await report(placeOf(repository));
  expect([provisional, answer.at(-1)]).toEqual([true, expect.stringContaining("`mergerate run` fills in")]);
});
