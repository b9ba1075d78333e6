import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { loadConfig } from "../../src/config/load.js";
import { writeFiles } from "../support/folders.js";
import { scriptedForge, targetAmong } from "../support/forges.js";
import { hour, issue, pullRequest } from "../support/github.js";
import { testRepository } from "../support/repository.js";

// Choosing the target makes no call.
describe("where the token goes", () => {
  test("every form of remote gives the owner and the name", () => {
    const forms = [
      "https://github.com/",
      "https://user:pass@github.com/",
      "git@github.com:",
      "ssh://git@ssh.github.com:443/",
    ];
    const name = fc.stringMatching(/^\w[\w-]{0,12}(\.js)?$/);
    return fc.assert(
      fc.asyncProperty(
        fc.constantFrom(...forms),
        name,
        name,
        fc.constantFrom("", ".git", "/"),
        async (form, owner, repo, end) => {
          expect(await targetAmong({ origin: `${form}${owner}/${repo}${end}` })).toMatchObject({
            api: "https://api.github.com",
            path: `${owner}/${repo}`,
          });
        },
      ),
      { seed: 1 },
    );
  });

  test("a fork's upstream comes first", async () => {
    const remotes = { origin: "git@github.com:me/widgets.git", upstream: "git@github.com:acme/widgets.git" };
    expect(await targetAmong(remotes)).toMatchObject({
      path: "acme/widgets",
      tokenVariables: ["GH_TOKEN", "GITHUB_TOKEN"],
    });
  });

  test("a host that only a remote names is refused, and the user may name it", async () => {
    const remotes = { origin: "https://git.example.invalid/acme/widgets.git" };
    await expect(targetAmong(remotes)).rejects.toThrow('The git remote is on "git.example.invalid"');
    const api = "https://git.example.invalid/api/v3";
    for (const options of [
      { githubUrl: api },
      { env: { GH_HOST: "git.example.invalid" } },
      { env: { GITHUB_API_URL: api } },
      { github: { url: api } },
    ]) {
      expect(await targetAmong(remotes, options)).toMatchObject({
        api,
        id: "https://git.example.invalid/acme/widgets",
      });
    }
    expect((await targetAmong(remotes, { githubUrl: "acme.ghe.com" })).api).toBe("https://api.acme.ghe.com");
    await expect(targetAmong(remotes, { githubUrl: "http://git.example.invalid" })).rejects.toThrow(
      "not an HTTPS address",
    );
  });

  test("the repository's configuration may not name a host", async () => {
    await using repository = testRepository();
    writeFiles(repository.path, { "mergerate.yaml": "github: { url: https://git.example.invalid }" });
    await expect(loadConfig({ root: repository.path, env: { HOME: repository.home } })).rejects.toThrow(
      "no file in the repository may set it",
    );
  });
});

test("an issue is read as it stood before a time", async () => {
  const edit = (at, diff) => ({ editedAt: hour(at), deletedAt: null, diff });
  const rename = (at, previousTitle) => ({
    __typename: "RenamedTitleEvent",
    createdAt: hour(at),
    previousTitle,
  });
  const later = Array.from({ length: 30 }, (_, at) => edit(50 - at, "Fixed by a null check."));
  const edited = issue(1, {
    title: "Add a null check",
    body: "Fixed by a null check.",
    lastEditedAt: hour(50),
    userContentEdits: [...later, edit(5, "It crashes on empty input."), edit(1, "It crashes.")],
    timelineItems: [rename(3, "Help"), rename(30, "Crash"), rename(40, "Crash, null")],
  });
  const erased = issue(2, {
    lastEditedAt: hour(50),
    userContentEdits: [edit(50, "The fix"), { ...edit(1, "deleted"), deletedAt: hour(51) }],
  });
  const late = issue(3, { createdAt: hour(12) });
  await using scripted = await scriptedForge("github", {
    issues: [edited, erased, late, issue(4)],
    pulls: [
      pullRequest(9, "dev", [], { closingIssuesReferences: [late, edited] }),
      pullRequest(10, "dev", []),
    ],
  });
  const { forge } = scripted;

  const before = { number: 1, title: "Crash", body: "It crashes on empty input." };
  expect(await forge.issueBefore(1, hour(10))).toMatchObject(before);
  expect(await forge.issueBefore(1, hour(2))).toMatchObject({ title: "Help", body: "It crashes." });
  expect(await forge.issueBefore(4, hour(10))).toMatchObject({ title: "Issue 4", body: "It breaks." });
  for (const number of [2, 3, 9, 99]) expect(await forge.issueBefore(number, hour(10))).toBeUndefined();
  expect((await forge.linkedIssuesBefore(9, hour(10)).next()).value).toMatchObject(before);
});
