import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { analyseArena } from "../../src/analysis/arena/analyse-arena.js";
import { arena } from "../../src/app/arena.js";
import { readTable } from "../../src/formats/table/read-table.js";
import { readVotes } from "../../src/formats/votes/read-votes.js";
import { effectiveSize } from "../../src/stats/effective-size.js";
import { jackknifeError } from "../../src/stats/jackknife.js";
import { seededRandom } from "../../src/stats/random.js";
import { sum } from "../../src/stats/summary.js";
import { mergerate } from "../support/cli.js";
import { needsReferenceData, referenceData, temporaryFolder, writeFiles } from "../support/folders.js";
import { jsonLines } from "../support/result-files.js";

/** `a` wins, loses and ties so many votes against `b`, each on a prompt of its own. */
function meetings(a, b, wins, losses, ties = 0) {
  const winners = [...Array(wins).fill("a"), ...Array(losses).fill("b"), ...Array(ties).fill("tie")];
  return winners.map((winner, at) => ({ a, b, winner, prompt: `p${at}` }));
}

async function votesIn(content, options) {
  await using folder = temporaryFolder();
  writeFiles(folder.path, { votes: content });
  return await readVotes("votes", { ...options, directory: folder.path });
}

test("LLMFAO gives Evalica's scores", async (context) => {
  needsReferenceData(context);
  const findings = await arena({ file: referenceData("arena", "llmfao.crowd-comparisons.csv") });
  expect(findings).toMatchObject({ votes: 8931, decisive: 5460, prompts: 13 });
  const { rows } = await readTable(referenceData("arena", "llmfao.reference-scores.csv"), { expected: [] });
  const reference = new Map(
    rows.flatMap(({ cells: [method, name, score] }) =>
      method === "bradley_terry" ? [[name, Number(score)]] : [],
    ),
  );
  expect(findings.ratings).toHaveLength(reference.size);
  for (const { name, strength } of findings.ratings) {
    expect(Math.abs(strength - reference.get(name) / sum(reference.values()))).toBeLessThan(1e-14);
  }
});

describe("ratings", () => {
  test("a tie is half a win each, and the interval is the jackknife's with t(prompts − 1)", () => {
    const { ratings, adjacent } = analyseArena(meetings("a", "b", 8, 2, 2));
    const points = (wins, losses) => 400 * Math.log10(wins / losses);
    const leftOut = [
      ...Array(8).fill(points(8, 3)),
      ...Array(2).fill(points(9, 2)),
      ...Array(2).fill(points(8.5, 2.5)),
    ];
    expect(ratings.map(({ strength }) => strength)).toEqual([
      expect.closeTo(0.75, 12),
      expect.closeTo(0.25, 12),
    ]);
    expect(adjacent[0].interval.high).toBeCloseTo(points(9, 3) + 2.200985 * jackknifeError(leftOut), 3);
    expect(adjacent[0]).toMatchObject({ votes: 12, decisive: 10, effective: 10, indirect: false });
    expect(jackknifeError([2.5, 2, 1.5])).toBeCloseTo(1 / Math.sqrt(3), 12);
  });

  test("repeating each vote on its prompt adds no certainty", () => {
    const votes = meetings("a", "b", 12, 8);
    const [once, tenfold] = [votes, Array(10).fill(votes).flat()].map(
      (some) => analyseArena(some).adjacent[0],
    );
    expect(tenfold).toMatchObject({ decisive: 200, effective: 20, p: expect.closeTo(once.p, 6) });
    expect(
      effectiveSize([
        { successes: 6, size: 10 },
        { successes: 4, size: 10 },
      ]),
    ).toBe(20);
  });

  test("a gap with no direct vote is indirect", () => {
    const { adjacent } = analyseArena([...meetings("a", "c", 30, 5), ...meetings("b", "c", 25, 10)]);
    expect(adjacent[0]).toMatchObject({
      a: "a",
      b: "b",
      indirect: true,
      decisive: 0,
      effective: 0,
      setup: null,
    });
  });

  test("a model that never lost is flagged, and wins only on enough prompts", () => {
    const rest = meetings("b", "c", 30, 10);
    const lucky = analyseArena([...meetings("a", "b", 3, 0), ...rest]);
    expect(lucky).toMatchObject({ neverLost: ["a"], shortlist: ["a", "b", "c"] });
    expect(lucky.ratings[0].interval).toBeNull();
    expect(lucky.adjacent[1].gap).toBeCloseTo(400 * Math.log10(3), 6);
    expect(
      analyseArena([...meetings("a", "b", 20, 0), ...meetings("a", "c", 20, 0), ...rest]).shortlist,
    ).toEqual(["a"]);
  });

  test("groups that never met are not compared", () => {
    const findings = analyseArena([...meetings("a", "b", 40, 5), ...meetings("c", "d", 30, 20)]);
    expect(findings).toMatchObject({
      groups: [
        ["a", "b"],
        ["c", "d"],
      ],
      shortlist: ["a", "c", "d"],
    });
    expect(findings.adjacent.map(({ a, b }) => a + b)).toEqual(["ab", "cd"]);
    expect(findings.next.pairs[0]).toEqual({ a: "a", b: "c", reason: "links-groups" });
  });

  test("the prompts to sample next are those that were least often tied", () => {
    const on = (prompt, ...counts) => meetings("a", "b", ...counts).map((vote) => ({ ...vote, prompt }));
    const { next } = analyseArena([
      ...on("dull", 1, 1, 18),
      ...on("lone", 1, 0),
      ...on("sharp", 9, 9, 2),
      ...on("tied", 0, 0, 5),
    ]);
    expect(next.prompts.map(({ prompt }) => prompt)).toEqual(["sharp", "lone", "dull"]);
  });

  test("any votes give finite strengths that sum to 1, in whatever order they come", () => {
    const model = fc.constantFrom(..."abcde");
    const vote = fc.record({
      a: model,
      b: model,
      winner: fc.constantFrom("a", "b", "tie"),
      prompt: fc.constantFrom(..."xyz"),
    });
    fc.assert(
      fc.property(
        fc.array(
          vote.filter(({ a, b }) => a !== b),
          { minLength: 1, maxLength: 30 },
        ),
        (votes) => {
          const findings = analyseArena(votes);
          expect(sum(findings.ratings.map(({ strength }) => strength))).toBeCloseTo(1, 12);
          expect(JSON.parse(JSON.stringify(findings))).toEqual(analyseArena(votes.toReversed()));
        },
      ),
      { seed: 1 },
    );
  });

  test("intervals hold when votes cluster by prompt", () => {
    const random = seededRandom(1);
    const pairs = [
      ["a", "b"],
      ["b", "c"],
      ["a", "c"],
    ];
    const runs = Array.from({ length: 1000 }, () => {
      // The models are equal, but each prompt suits some of them.
      const votes = Array.from({ length: 13 }, (_, prompt) => {
        const knack = { a: 3 * random(), b: 3 * random(), c: 3 * random() };
        const cast = ([a, b]) => ({
          a,
          b,
          prompt: `${prompt}`,
          winner: random() < 1 / (1 + Math.exp(knack[b] - knack[a])) ? "a" : "b",
        });
        return Array(10).fill(pairs).flat().map(cast);
      });
      const { adjacent, fromLeader, shortlist } = analyseArena(votes.flat());
      const gap = [...adjacent, ...fromLeader].find(({ a, b }) => a !== "c" && b !== "c");
      return { covered: gap.interval.low <= 0, named: shortlist.length === 1 };
    });
    expect(runs.filter(({ covered }) => covered).length).toBeGreaterThanOrEqual(935);
    expect(runs.filter(({ named }) => named).length).toBeLessThanOrEqual(50);
  });
});

describe("reading votes", () => {
  const expected = [
    ["x", "y", "a", "1"],
    ["y", "x", "b", "1"],
    ["x", "y", "tie", "2"],
  ];
  const battle = (model_a, model_b, winner, question_id) => ({ model_a, model_b, winner, question_id });

  test.for([
    [
      "LLMFAO's",
      "id,prompt,model_x,model_y,winner,left,right\n0,1,7,8,left,x,y\n1,1,8,7,right,y,x\n2,2,7,8,tie,x,y",
    ],
    [
      "Chatbot Arena's",
      jsonLines(
        battle("x", "y", "model_a", 1),
        battle("y", "x", "model_b", 1),
        battle("x", "y", "tie (bothbad)", 2),
      ),
    ],
    [
      "marked",
      "prompt,model_a,model_b,winner_model_a,winner_model_b,winner_tie\n1,x,y,1,0,0\n1,y,x,0,1,0\n2,x,y,0,0,1",
    ],
    ["a spreadsheet's", "Our votes\n\nPrompt;Model A;Model B;Winner\n1;x;y;x\n1;y;x;x\n2;x;y;Both good"],
  ])("%s columns", async ([, content]) => {
    expect((await votesIn(content)).votes.map(({ a, b, winner, prompt }) => [a, b, winner, prompt])).toEqual(
      expected,
    );
  });

  test("setups that differ or were not logged are counted", async () => {
    const { votes } = await votesIn(
      "left,right,winner,template_a,template_b,system_prompt\nx,y,left,t,t,none\nx,y,left,t,u,none\nx,y,left,t,t,",
    );
    expect(analyseArena(votes)).toMatchObject({
      setups: { same: 1, differs: 1, "not-logged": 1 },
      adjacent: [{ setup: "differs" }],
    });
  });

  test("faults are named with their place", async () => {
    await expect(votesIn("left,right,winner\nx,y,maybe")).rejects.toThrow(
      'votes, row 2, column "winner": "maybe" names no winner.',
    );
    await expect(votesIn("one,two,winner\nx,y,x")).rejects.toMatchObject({
      next: expect.stringContaining("--left-column"),
    });
    const { votes, notices } = await votesIn("one,two,winner\nx,y,x\nx,y,\nx,x,tie", {
      columns: { left: "one", right: "two" },
    });
    expect(votes).toHaveLength(1);
    expect(notices.map(({ message }) => message.split("such as ")[1])).toEqual([
      "votes, row 3.",
      "votes, row 4.",
    ]);
  });
});

test("the command leads with its conclusion, and a name cannot drive the terminal", async () => {
  await using folder = temporaryFolder();
  writeFiles(folder.path, { "votes.jsonl": jsonLines(...meetings("good", "bad\u001b[2J", 40, 5)) });
  const { stdout, exitCode } = await mergerate(folder, ["arena", "votes.jsonl"]);
  expect(exitCode).toBe(0);
  expect(stdout).toMatch(/^good leads, and the votes separate it from every other model\./);
  expect(stdout).not.toContain("\u001b");
});
