import { expect, test } from "vitest";
import { readScoreTable } from "../../src/formats/score-table.js";
import { temporaryFolder, writeFiles } from "../support/folders.js";

test.each([
  ["a total", "name,score\na,0.768\nb,0.41\nTotal,1.178\n"],
  ["a mean under the first column", "rank,name,score\n1,a,76.8\n2,b,41\nAverage,,58.9\n"],
  ["decimal commas", "name;score\na;0,768\nb;0,410\n"],
  ["a percentage beside a fraction", "name,score\na,76.8%\nb,0.41\n"],
  ["percentages by their heading", "name,score (%)\na,76.8\nb,41\n"],
  ["counts", "name,solved,tasks\na,384,500\nb,205,500\nTotal,589,1000\n"],
])("a table of scores reads the same with %s", async (_, content) => {
  await using folder = temporaryFolder();
  writeFiles(folder.path, { "scores.csv": content });
  expect(await readScoreTable("scores.csv", folder.path)).toMatchObject([
    { name: "a", score: expect.closeTo(0.768, 6) },
    { name: "b", score: expect.closeTo(0.41, 6) },
  ]);
});
