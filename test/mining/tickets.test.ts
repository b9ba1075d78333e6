// needs: sandbox

import { join } from "node:path";
import { expect, it } from "vitest";
import { readTickets } from "../../src/formats/tickets.js";
import { NODE_PACKAGE, nodeTests } from "../support/changes.js";
import { mergerateJson } from "../support/cli.js";
import { temporaryFolder, writeFiles } from "../support/folders.js";
import { githubServer, hour, issue, pullRequest } from "../support/github.js";
import { testRepository } from "../support/repository.js";

const JIRA = `Summary,Issue key,Issue id,Issue Type,Status,Resolution,Labels,Labels,Description
Prices are too low,SHOP-1,10001,Bug,Done,Fixed,a,b,"A price is 1.
It should be 2, see https://git.example/acme/shop/pull/4"
Show taxes,SHOP-12,10002,Story,To Do,,,,On the receipt
Checkout,SHOP-3,10003,Epic,To Do,,,,
`;

it.each([
  ["as Jira writes it", JIRA],
  [
    "saved again by a spreadsheet",
    `\ufeffMy tickets\r\n\r\n${JIRA.replace(/,(?! )/g, ";")
      .replace("Issue key", "ISSUE KEY")
      .replace("SHOP-1;", " shop-1 ;")};;;\r\n`,
  ],
  [
    "as Linear writes it",
    `ID,Team,Title,Description,Status,Labels,Completed,Canceled
SHOP-1,Shop,Prices are too low,A price is 1.,Live,"Bug, Web",2025-01-02T10:00:00.000Z,
SHOP-12,Shop,Show taxes,On the receipt,Todo,Feature,,
SHOP-3,Shop,Checkout,,Canceled,,,`,
  ],
])("reads an export %s", async (_name, text) => {
  await using folder = temporaryFolder();
  writeFiles(folder.path, { "export.csv": text });
  expect([...(await readTickets("export.csv", folder.path)).values()]).toMatchObject([
    { key: "SHOP-1", title: "Prices are too low", type: "bug", isOpen: false },
    { key: "SHOP-12", description: "On the receipt", type: "feature", isOpen: true },
    { key: "SHOP-3", isOpen: false },
  ]);
});

it("names the cell that is no key", async () => {
  await using folder = temporaryFolder();
  writeFiles(folder.path, { "export.csv": "ID,Title\n10001,Prices" });
  await expect(readTickets("export.csv", folder.path)).rejects.toThrow('"10001" is not a ticket\'s key');
});

it("takes requests from tickets, and makes tasks for people of open tickets and untested changes", async () => {
  await using repo = testRepository();
  const tickets = join(repo.home, "export.csv");
  writeFiles(repo.home, { "export.csv": JIRA });
  repo.commit("Start", {
    "package.json": NODE_PACKAGE,
    "mergerate.yaml": "repeats: 2",
    "a.js": "export const price = 1;",
  });
  repo.git("switch", "--quiet", "--create", "work");
  repo.commit("wip", {
    "a.js": "export const price = 2;",
    "a.test.js": nodeTests("./a.js", { costs: "m.price === 2" }),
  });
  repo.git("switch", "--quiet", "main");
  repo.git("merge", "--quiet", "--no-ff", "work", "--message", "Merge branch 'ana/shop-1-prices'");
  const head = repo.commit("Name the currency", { "b.js": 'export const currency = "EUR";' });

  expect((await mergerateJson(repo, ["mine"])).tasks).toMatchObject([{ request: "wip" }]);
  expect(await mergerateJson(repo, ["mine", "--tickets", tickets])).toMatchObject({
    validated: 0,
    tasks: [
      {
        request: "Prices are too low\n\nA price is 1.\nIt should be 2.",
        requestSource: "SHOP-1",
        type: "bug",
      },
    ],
  });
  expect((await mergerateJson(repo, ["mine", "--review-only", "--tickets", tickets])).tasks).toMatchObject([
    { gradedBy: "review", commit: head, request: "Name the currency", failToPass: [] },
    { gradedBy: "review", id: "SHOP-12", base: head, request: "Show taxes\n\nOn the receipt", fixFiles: [] },
  ]);
  const { trials } = await mergerateJson(repo, ["run", "--agent", "reference", "--task", "SHOP-12"]);
  expect(trials).toMatchObject([{ task: "SHOP-12", outcome: null }]);
});

it("takes the linked issue as it stood before the fix, and only when asked", async () => {
  await using repo = testRepository();
  repo.git("remote", "add", "origin", "https://127.0.0.1/acme/widgets.git");
  const raise = (message, price) =>
    repo.commit(message, {
      "a.js": `export const price = ${price};`,
      "a.test.js": nodeTests("./a.js", { costs: `m.price === ${price}` }),
    });
  repo.commit("Start", { "package.json": NODE_PACKAGE, "mergerate.yaml": "repeats: 2", "a.js": "" });
  raise("Fixes #1", 2);
  const squashed = raise("Raise it (#3)", 3);
  const later = "2999-01-01T00:00:00Z";
  const edits = [
    { editedAt: later, diff: "Set price to 2 in a.js." },
    { editedAt: hour(1), diff: "There is no price." },
  ];
  const issues = [issue(1, { body: edits[0].diff, lastEditedAt: later, userContentEdits: edits }), issue(2)];
  const landed = [{ oid: squashed, committedDate: hour(20) }];
  await using github = await githubServer({
    issues,
    pulls: [pullRequest(3, "ana", [], { landed, closingIssuesReferences: [issues[1]] })],
  });

  expect((await mergerateJson(repo, ["mine"], github)).rejected).toMatchObject([{ reason: "no-request" }]);
  expect(github.calls).toEqual([]);
  expect((await mergerateJson(repo, ["mine", "--issues"], github)).tasks).toMatchObject([
    { request: "Issue 2\n\nIt breaks.", requestSource: "#2" },
    { request: "Issue 1\n\nThere is no price.", requestSource: "#1" },
  ]);
});
