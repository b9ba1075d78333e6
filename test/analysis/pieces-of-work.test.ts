import { expect, test } from "vitest";
import { Repository } from "../../src/git/repository.js";
import { identityOf } from "../../src/project/same-change.js";
import { piecesOfWork } from "../../src/results/work.js";
import { testRepository } from "../support/repository.js";
import { storedTrials } from "../support/stored-trials.js";

test("tasks of one ticket, one pull request or the same lines are one piece of work", async () => {
  await using repo = testRepository();
  const changes = [
    ["PAY-12 Round in UTF-8", { "a.js": "const rounded = round(1);\nconst other = stays(1);\n" }],
    ["Round again\n\nPart of PAY-12.", { "b.js": "const second = 2;\n" }],
    ["Read UTF-8 (#7)", { "c.js": "const decoded = read(bytes);\n" }],
    ["Mend the reader", { "c.js": "const decoded = read(bytes, strictly);\n" }],
    ["Document it\n\nFixes #7", { "d.js": "const fourth = 4;\n" }],
    [
      "Sort in UTF-8 (#8)",
      { "a.js": "const rounded = round(1);\nconst other = stays(1);\nconst sorted = sort(3);\n" },
    ],
  ];
  const commits = [repo.commit("Start"), ...changes.map(([message, files]) => repo.commit(message, files))];
  const repository = await Repository.open(repo.path);
  const tasks = changes.map(([, files], at) => ({
    id: `t${at}`,
    date: "2026-01-01",
    base: commits[at],
    commit: commits[at + 1],
    fixFiles: Object.keys(files),
    testFiles: [],
  }));
  await using place = storedTrials();
  for (const task of tasks)
    place.store.identities.put({ task: task.id, ...(await identityOf(task, repository)) });
  expect(Object.fromEntries(piecesOfWork(place.store, tasks))).toEqual({
    t0: "t0",
    t1: "t0",
    t2: "t2",
    t3: "t2",
    t4: "t2",
  });
});
