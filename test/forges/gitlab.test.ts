// needs: time

import { expect, test } from "vitest";
import { live } from "../../src/app/live.js";
import { Repository } from "../../src/git/repository.js";
import { sourcedRequest } from "../../src/mining/request/sources.js";
import { mergerate } from "../support/cli.js";
import { scriptedForge, targetAmong } from "../support/forges.js";
import { commit, forcePush, hour, issue, pullRequest } from "../support/github.js";
import { GITLAB_PROJECT, gitlabServer } from "../support/gitlab.js";
import { testRepository } from "../support/repository.js";

// Choosing the target makes no call.
test("the remotes choose among the hosts that the user allows, and add none", async () => {
  for (const origin of [
    "git@gitlab.com:a/b/c.git",
    "https://me:x@gitlab.com/a/b/c",
    "ssh://git@altssh.gitlab.com:443/a/b/c.git",
  ])
    expect(await targetAmong({ origin })).toMatchObject({
      forge: "gitlab",
      api: "https://gitlab.com/api/v4",
      path: "a/b/c",
    });

  const api = "https://example.invalid/lab/api/v4";
  const named = [
    { gitlabUrl: api },
    { gitlab: { url: api } },
    { env: { GITLAB_HOST: "example.invalid/lab/" } },
    { env: { CI_API_V4_URL: api } },
  ];
  for (const origin of ["https://example.invalid/lab/a/b.git", "git@example.invalid:a/b.git"]) {
    await expect(targetAmong({ origin }, { env: { GITLAB_TOKEN: "x" } })).rejects.toThrow(
      'remote is on "example.invalid"',
    );
    for (const options of named)
      expect(await targetAmong({ origin }, options)).toMatchObject({
        api,
        id: "https://example.invalid/lab/a/b",
        tokenVariables: ["GITLAB_TOKEN", "GITLAB_ACCESS_TOKEN"],
      });
    await expect(targetAmong({ origin }, { gitlabUrl: "http://example.invalid" })).rejects.toThrow(
      "not an HTTPS address",
    );
  }

  const mirrored = { origin: "git@gitlab.com:a/b.git", mirror: "git@github.com:a/b.git" };
  expect((await targetAmong(mirrored, { env: { GH_TOKEN: "x" } })).forge).toBe("github");
  expect((await targetAmong(mirrored, { env: { GH_TOKEN: "x", GITLAB_TOKEN: "y" } })).forge).toBe("gitlab");
});

test("live judges merge requests in GitLab's words, and then fetches only what changed", async () => {
  const robo = { login: "project_7_bot_ab", email: "project_7_bot_ab@noreply.example.invalid" };
  const made = (number, commits, more) => pullRequest(number, robo.login, commits, more);
  const same = () => ({ ...commit(robo, 9), patch: "same" });
  const pulls = [
    made(1, [commit(robo, 9)]),
    made(2, [same()], { timeline: [forcePush("lead", 12, same())] }),
    made(3, [commit(robo, 9)], {
      timeline: [{ ...forcePush("lead", 12, commit(robo, 8)), isForced: false }],
    }),
    made(4, [commit(robo, 9)], { timeline: [forcePush("lead", 12, commit(robo, 8))] }),
    made(5, [commit(robo, 9), commit("lead", 12)]),
    made(6, [commit(robo, 9)], {
      reviewers: [{ user: { username: "lead" }, state: "requested_changes", created_at: hour(11) }],
    }),
  ];
  const history = [commit("lead", 30, { message: "Revert\n\nThis reverts merge request !1" })];
  await using gitlab = await gitlabServer({ pulls, history });
  await using clone = testRepository();
  clone.commit("Start", { "mergerate.yaml": `liveAgents: { robo: { authors: [${robo.login}] } }` });
  clone.git("remote", "add", "origin", `${gitlab.url}/${GITLAB_PROJECT}.git`);
  const options = { directory: clone.path, env: { HOME: clone.home, ...gitlab.env }, since: "2025-01-01" };

  const { authors, pullRequests } = await live(options);
  expect(authors).toMatchObject([{ name: "robo", clean: 3, reverted: 1 }]);
  expect(pullRequests.map(({ reason }) => reason)).toEqual([
    "changes-requested",
    "edited-by-another",
    "force-pushed",
    null,
    null,
    null,
  ]);
  expect(pullRequests[0].url).toBe(`${gitlab.url}/${GITLAB_PROJECT}/-/merge_requests/6`);
  gitlab.calls.length = 0;
  const { stdout } = await mergerate(clone, ["live", "--since", "2025-01-01"], gitlab);
  expect(gitlab.calls).toHaveLength(2);
  expect(stdout).toContain("6 merge requests on");
  expect(stdout).not.toMatch(/pull request|GitHub/);
});

test("an issue that may have been edited after the fix is used only if it does not tell of it", async () => {
  await using clone = testRepository();
  const base = clone.commit("Start", {
    "a.js": "export function total(prices) {\n  return prices.length;\n}\n",
  });
  const fix = "  return prices.reduce((sum, price) => sum + price, 0);";
  const fixed = clone.commit("Fixing #1", { "a.js": `export function total(prices) {\n${fix}\n}\n` });
  const change = { base, commit: fixed, fixFiles: ["a.js"], testFiles: [] };
  const edited = issue(1, {
    title: "Fix: the total",
    createdAt: "2000-01-01T00:00:00Z",
    lastEditedAt: "2999-01-01T00:00:00Z",
  });
  await using scripted = await scriptedForge("gitlab", { issues: [edited] });
  const sources = { repository: await Repository.open(clone.path), forge: scripted.forge };

  for (const body of [
    `Use \`${fix}\``,
    "Try prices.reduce()",
    `See ${fixed.slice(0, 9)}`,
    "## Solution\r\nAdd them up.",
    "Fixed by adding them up.",
  ]) {
    edited.body = body;
    expect(await sourcedRequest(change, sources), body).toBeUndefined();
  }
  edited.body = "`total` gives the number of prices.";
  expect(await sourcedRequest(change, sources)).toMatchObject({
    request: `Fix: the total\n\n${edited.body}`,
    requestSource: "#1",
  });
});
