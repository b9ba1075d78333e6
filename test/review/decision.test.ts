import { describe, expect, test } from "vitest";
import { mergeConclusion } from "../../src/report/sections/merge-conclusion.js";
import { findingsOn, orderOf, reviewOf, submission } from "../support/submissions.js";

/** A line an agent, with a character a task: 1 is clean, 0 is not, ? ended in an error and - was not run. */
function reviewed(lines, { costs = {}, isRead = () => true, ...terms } = {}) {
  const cells = Object.entries(lines).flatMap(([agent, line]) =>
    [...line].map((mark, task) => ({ agent, task: String(task), mark })),
  );
  const submissions = cells
    .filter(({ mark }) => "01".includes(mark))
    .map(({ agent, task, mark }) =>
      submission(agent, task, "passed", `${mark === "1" ? "clean" : "poor"} ${agent}`, costs[agent]),
    );
  const reviews = orderOf(submissions)
    .filter(isRead)
    .map((draw) => reviewOf(draw));
  return findingsOn(submissions, reviews, { ...terms, dropped: cells.filter(({ mark }) => mark === "?") });
}

const merging = (clean, tasks = 40) => "1".repeat(clean).padEnd(tasks, "0");
const said = (findings) => mergeConclusion(findings).join("\n");

describe("money", () => {
  const decide = (economics, cheap = 0.1) =>
    reviewed({ dear: merging(32), cheap: merging(16) }, { ...economics, costs: { dear: 4, cheap } });

  test("no worth is assumed: the best merge rate is named, and the cheapest clean merge", () => {
    expect(decide({}).decision).toMatchObject({
      pick: "dear",
      basis: "rate",
      established: true,
      cheapest: "cheap",
    });
  });

  test("the pick follows the worth of a clean merge", () => {
    expect(decide({ worth: 5 }).decision).toMatchObject({ pick: "cheap", basis: "value" });
    expect(decide({ worth: 11 }).decision).toMatchObject({ pick: "dear", notSeparableFrom: ["cheap"] });
  });

  test("review time counts, and a seat in place of the metered cost", () => {
    const { agents, decision } = decide({ reviewerRate: 100, seatPrice: { dear: 80 } });
    expect(agents[0].cost).toMatchObject({
      agent: 2,
      review: expect.closeTo(10),
      perCleanMerge: expect.closeTo(15),
    });
    expect(agents[1].cost.perCleanMerge).toBeCloseTo(10.1 / 0.4);
    expect(decision.cheapest).toBe("dear");
  });

  test("an unknown cost is never taken for zero", () => {
    expect(decide({ worth: 5 }, null).decision).toMatchObject({
      pick: "dear",
      basis: "rate",
      cheapest: null,
    });
  });

  test("price breaks a tie, and a name never does", () => {
    const lines = { a: merging(20), b: merging(20) };
    expect(reviewed(lines, { costs: { a: 2, b: 1 } }).decision).toMatchObject({ pick: "b", level: [] });
    expect(said(reviewed(lines))).toMatch(/^Nothing in the reviews decides between a and b/);
  });
});

describe("dropped trials", () => {
  test.each([undefined, 50])("leave a lead open if they could undo it (worth %s)", (worth) => {
    const safe = reviewed({ a: `${merging(32)}????`, b: `${merging(16)}1111` }, { worth });
    expect(safe.decision).toMatchObject({ pick: "a", established: true, threats: [] });

    const open = reviewed({ a: merging(32) + "?".repeat(16), b: merging(16) + "1".repeat(16) }, { worth });
    expect(open.decision).toMatchObject({
      pick: "a",
      established: false,
      notSeparableFrom: [],
      threats: [{ rival: "b", droppedTrials: 16, worstGap: 0 }],
    });
    expect(said(open)).toMatch(/^Use a for now.*scored against a, they would let b catch it/s);
    expect(said(open)).not.toContain("is established");
  });

  test("count as clean for a rival", () => {
    const { decision } = reviewed({ a: merging(32, 56), b: merging(16) + "?".repeat(16) });
    expect(decision).toMatchObject({ established: false, threats: [{ rival: "b" }] });
  });

  test("are no threat where the pick's lower cost outweighs them", () => {
    const lines = { a: merging(32) + "?".repeat(16), b: merging(16) + "1".repeat(16) };
    expect(reviewed(lines, { worth: 10, costs: { a: 1, b: 3 } }).decision.established).toBe(true);
  });

  test("keep an agent that has nothing else in sight", () => {
    const { decision } = reviewed({ a: merging(32), b: merging(16), broken: "?".repeat(40) });
    expect(decision).toMatchObject({ pick: "a", established: false, notCompared: ["broken"] });
  });
});

describe("patches that were passed over", () => {
  test("leave open a lead that putting off one agent's poor patches made", () => {
    const lines = { sprawling: "01".repeat(30), neat: "10".repeat(30) };
    const findings = reviewed(lines, { isRead: ({ patch }) => patch !== "poor sprawling" });
    expect(findings.decision).toMatchObject({
      notSeparableFrom: [],
      heldByUnread: ["neat"],
      established: false,
    });
    expect(said(findings)).toContain("could be undone by patches that the review passed over");
  });

  test("are not those that a review has simply not reached", () => {
    const lines = { a: "1110".repeat(25), b: "1000".repeat(25) };
    expect(reviewed(lines, { isRead: ({ task }) => Number(task) < 24 }).decision.established).toBe(true);
  });
});

describe("on different tasks", () => {
  test("a rate earned on easier ones does not lead", () => {
    const findings = reviewed({ easy: merging(30, 34), thorough: merging(31) });
    expect(findings.agents[0].name).toBe("easy");
    expect(findings.decision).toMatchObject({ pick: "thorough", unevenTasks: true });
  });

  test("the tasks that one agent never got establish no lead for it", () => {
    expect(reviewed({ a: merging(80, 80), b: merging(80, 100) }).decision.established).toBe(false);
  });

  test("an agent that was lucky on a few is no pick", () => {
    const { decision } = reviewed({ a: merging(20), b: merging(10), lucky: "11" });
    expect(decision).toMatchObject({ pick: "a", notCompared: ["lucky"] });
  });

  test("reviews of the others never overrule a newcomer that the tests prefer", () => {
    const old = { a: "0001".repeat(10), b: "00001".repeat(8) };
    expect(reviewed({ ...old, next: merging(20, 20) }, { favourite: "next" }).decision.pick).toBe("next");
    expect(reviewed({ ...old, next: merging(7, 7) }, { favourite: "next" }).decision).toBeNull();
  });
});
