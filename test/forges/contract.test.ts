// What every forge must do. Both servers are given the same content.
import { describe, expect, test } from "vitest";
import { PullRequest } from "../../src/domain/pull-request.js";
import { FORGE_SERVERS, scriptedForge } from "../support/forges.js";
import { comment, commit, forcePush, hour, issue, pullRequest, review } from "../support/github.js";

async function all(items) {
  const list = [];
  for await (const item of items) list.push(item);
  return list;
}

const at = (count) => expect.toSatisfy((time) => Date.parse(time) === Date.parse(hour(count)));

describe.each(Object.keys(FORGE_SERVERS))("%s", (name) => {
  test("lists what was updated, the newest first, over several pages", async () => {
    const pulls = Array.from({ length: 230 }, (_, n) =>
      pullRequest(n + 1, "ana", [], { updatedAt: hour(n + 1) }),
    );
    await using scripted = await scriptedForge(name, { pulls });
    const listed = await all(scripted.forge.updatedSince(hour(11)));
    expect(listed.map(({ number }) => number)).toEqual(Array.from({ length: 220 }, (_, n) => 230 - n));
  });

  test("reads a pull request whole, and leaves out one that has vanished", async () => {
    const [first, replaced] = [commit("ana", 9, { message: "First" }), commit("lead", 12)];
    const commits = [first, commit("lead", 13, { parents: 2 }), commit("lead", 15)];
    const timeline = [
      ...Array.from({ length: 120 }, () => comment("linter[bot]", 10)),
      review("lead", 11, "CHANGES_REQUESTED"),
      forcePush("ana", 14, replaced),
      comment(null, 16),
      review("lead", 17, "APPROVED"),
    ];
    const pulls = [
      pullRequest(1, "ana", commits, { timeline, labels: ["codex"], body: "Why" }),
      pullRequest(2, "ana", [commit("ana", 9)], { state: "OPEN", updatedAt: hour(19) }),
      pullRequest(3, "ana", [], { updatedAt: hour(18) }),
    ];
    await using scripted = await scriptedForge(name, { pulls });
    const { forge } = scripted;
    const ids = (await all(forge.updatedSince(hour(0)))).map(({ id }) => id);
    pulls.pop();
    const read = (await forge.pullRequests(ids)).map((pull) => PullRequest.parse(pull));
    expect(read).toMatchObject([
      {
        repository: forge.target.id,
        number: 1,
        body: "Why",
        state: "merged",
        login: "ana",
        branch: "topic-1",
        labels: ["codex"],
        createdAt: at(10),
        mergedAt: at(20),
        commits: [
          {
            hash: first.oid,
            message: "First",
            login: "ana",
            email: "ana@example.invalid",
            isMerge: false,
            authoredAt: at(9),
          },
          { isMerge: true },
          { login: "lead", isMerge: false },
        ],
        forcePushes: [{ login: "ana", at: at(14), replaced: { hash: replaced.oid, login: "lead" } }],
      },
      { number: 2, body: "", state: "open", mergedAt: null, feedback: [], forcePushes: [] },
    ]);
    expect(read[0].feedback.slice(119)).toEqual([
      { login: "linter[bot]", at: at(10), requestsChanges: false },
      { login: "lead", at: at(11), requestsChanges: true },
      { login: null, at: at(16), requestsChanges: false },
    ]);
  });

  test("gives the history, and the merged pull requests that brought a commit", async () => {
    const [own, squashed] = [commit("ana", 9), commit("ana", 20)];
    const pulls = [
      pullRequest(1, "ana", [own], { landed: [squashed] }),
      pullRequest(2, "ana", [own], { state: "CLOSED" }),
    ];
    await using scripted = await scriptedForge(name, { pulls, history: [commit("ana", 1)] });
    const { forge } = scripted;
    expect(await all(forge.historySince(hour(5)))).toEqual([
      { hash: squashed.oid, message: "Change", committedAt: at(20) },
    ]);
    for (const hash of [own.oid, squashed.oid.slice(0, 8)])
      expect(await forge.pullRequestsOf(hash)).toEqual([1]);
    expect(await forge.pullRequestsOf("f".repeat(40))).toEqual([]);
  });

  test("never passes an issue's later text off as its earlier", async () => {
    const userContentEdits = [
      { editedAt: hour(50), diff: "The answer" },
      { editedAt: hour(1), diff: "The question" },
    ];
    const edited = issue(2, { body: "The answer", lastEditedAt: hour(50), userContentEdits });
    const issues = [issue(1), edited, issue(3, { createdAt: hour(12) })];
    const pulls = [pullRequest(9, "ana", [], { closingIssuesReferences: [issues[2], issues[0]] })];
    await using scripted = await scriptedForge(name, { issues, pulls });
    const { forge } = scripted;
    const untouched = { number: 1, title: "Issue 1", body: "It breaks.", mayBeLater: false };
    expect(await forge.issueBefore(1, hour(10))).toEqual(untouched);
    const { body, mayBeLater } = await forge.issueBefore(2, hour(10));
    expect(body).toBe(mayBeLater ? "The answer" : "The question");
    for (const number of [3, 9, 99]) expect(await forge.issueBefore(number, hour(10))).toBeUndefined();
    expect(await all(forge.linkedIssuesBefore(9, hour(10)))).toEqual([untouched]);
    expect(await all(forge.linkedIssuesBefore(99, hour(10)))).toEqual([]);
    expect([..."Fixes #4, see #5".matchAll(forge.closingWords)].map(([, number]) => number)).toEqual(["4"]);
  });

  test("keeps one comment of its own, and leaves a stranger's copy of it alone", async () => {
    const copies = () =>
      Array.from({ length: 101 }, (_, id) => ({ id, body: "<!-- a -->", viewerDidAuthor: false }));
    const owners = {
      issue: issue(1, { comments: copies() }),
      "pull-request": pullRequest(2, "ana", [], { comments: copies() }),
    };
    await using scripted = await scriptedForge(name, {
      issues: [owners.issue],
      pulls: [owners["pull-request"]],
    });
    for (const [kind, { number, comments }] of Object.entries(owners)) {
      for (const text of ["One", "Two"])
        await scripted.forge.keepComment({ kind, number }, "<!-- a -->", text);
      expect(comments).toMatchObject([...copies(), { body: "<!-- a -->\n\nTwo" }]);
      await expect(scripted.forge.keepComment({ kind, number: 99 }, "<!-- a -->", "One")).rejects.toThrow(
        /99|404/,
      );
    }
  });

  test("waits out a rate limit and a passing fault", async () => {
    await using scripted = await scriptedForge(name, { issues: [issue(1)] });
    const replies = [
      { status: 503, body: { message: "Unavailable" } },
      { status: 429, headers: { "retry-after": "1" }, body: "Retry later" },
    ];
    scripted.server.interfere = () => replies.shift();
    expect(await scripted.forge.issueBefore(1, hour(10))).toMatchObject({ number: 1 });
    expect(scripted.notices).toEqual([
      expect.stringMatching(new RegExp(`^${name}'s rate limit.* Waiting 1s`, "i")),
    ]);
  });

  test("follows no redirect, and names a bad token or repository", async () => {
    await using scripted = await scriptedForge(name, {});
    await using elsewhere = await FORGE_SERVERS[name].open();
    scripted.server.interfere = () => ({ status: 307, headers: { location: elsewhere.url }, body: {} });
    await expect(scripted.forge.issueBefore(1, hour(10))).rejects.toThrow(
      /did not answer as Git(Hub|Lab) does/,
    );
    expect(elsewhere.calls).toEqual([]);

    await using stranger = await scriptedForge(
      name,
      {},
      { env: { GH_TOKEN: "secret", GITLAB_TOKEN: "secret" } },
    );
    await expect(stranger.forge.issueBefore(1, hour(10))).rejects.toThrow(
      /refused the token in \w+_TOKEN: "[\w ]+"/,
    );
    await using lost = await scriptedForge(name, {}, { repo: "acme/gadgets" });
    await expect(lost.forge.issueBefore(1, hour(10))).rejects.toThrow('no repository "acme/gadgets"');
  });
});
