// needs: time
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { InputError } from "../../src/domain/errors.js";
import { mergerate } from "../support/cli.js";
import { commit, githubServer, hour, pullRequest, TOKEN } from "../support/github.js";
import { COPILOT, COPILOT_APP, liveProject } from "../support/live.js";

function pulls(count) {
  return Array.from({ length: count }, (_, at) =>
    pullRequest(at + 1, COPILOT_APP, [commit(COPILOT, 9)], { updatedAt: hour(20 + at) }),
  );
}

const fetchedIds = (github) => github.calls.splice(0).flatMap(({ variables }) => variables.ids ?? []);

/** Answers the second call for details with `reply`, once. */
function midway(github, reply) {
  let batches = 0;
  github.interfere = ({ variables }) => (variables.ids && ++batches === 2 ? reply : undefined);
}

const exhausted = (seconds) => ({
  "x-ratelimit-remaining": "0",
  "x-ratelimit-reset": `${1_700_000_000 + seconds}`,
  date: new Date(1_700_000_000_000).toUTCString(),
});
const RATE_LIMITED = {
  errors: [{ type: "RATE_LIMITED", message: "API rate limit exceeded for user ID 1." }],
};

test("a second run fetches only what changed, and an earlier --since what is missing", async () => {
  const old = pullRequest(500, "dev", [], { createdAt: hour(-100), updatedAt: hour(-90) });
  await using project = await liveProject({ pulls: [...pulls(130), old] });
  const { github } = project;
  expect((await project.live()).authors).toMatchObject([{ clean: 130 }]);
  expect(fetchedIds(github)).toHaveLength(130);

  await project.live();
  expect(github.calls).toHaveLength(2);
  github.pulls[0] = pullRequest(1, COPILOT_APP, [commit(COPILOT, 9), commit("lead", 12)], {
    updatedAt: hour(300),
  });
  expect((await project.live()).authors).toMatchObject([{ clean: 129, edits: 1 }]);
  expect(fetchedIds(github)).toEqual(["pull-1"]);

  expect((await project.live({ since: "2024-12-01" })).pullRequests).toHaveLength(131);
  expect(fetchedIds(github)).toEqual(["pull-500"]);
  expect((await project.live({ offline: true })).pullRequests).toHaveLength(130);
  expect(github.calls).toEqual([]);
  await expect(project.live({ offline: true, since: "2020-01-01" })).rejects.toThrow(
    "stored from 2024-12-01",
  );
});

test.for([
  ["the primary limit", { headers: exhausted(0), body: RATE_LIMITED }],
  [
    "a secondary limit",
    {
      status: 403,
      headers: { "retry-after": "1" },
      body: { message: "You have exceeded a secondary rate limit." },
    },
  ],
])("%s midway is waited out", async ([, reply]) => {
  await using project = await liveProject({ pulls: pulls(45) });
  midway(project.github, reply);
  const started = Date.now();
  expect((await project.live()).authors).toMatchObject([{ clean: 45 }]);
  expect(Date.now() - started).toBeGreaterThan(990);
  expect(project.notices).toEqual([expect.stringContaining("Waiting 1s")]);
});

test("an interrupted wait keeps what was fetched, and the next run gets the rest", async () => {
  await using project = await liveProject({ pulls: pulls(45) });
  midway(project.github, { headers: exhausted(1800), body: RATE_LIMITED });
  const stop = new AbortController();
  const onEvent = (event) => event.type === "notice" && event.message.includes("30m") && stop.abort();
  await expect(project.live({ signal: stop.signal, onEvent })).rejects.toThrow(/abort/i);
  fetchedIds(project.github);
  expect((await project.live()).authors).toMatchObject([{ clean: 45 }]);
  expect(fetchedIds(project.github)).toHaveLength(25);
});

test("a query that times out is divided, and a passing fault is tried again", async () => {
  await using project = await liveProject({ pulls: pulls(20) });
  const { github } = project;
  github.interfere = ({ variables }) => {
    if (github.calls.length === 1) return { status: 503, body: { message: "Unavailable" } };
    return variables.ids?.length > 5 ? { status: 502, body: { message: "Server Error" } } : undefined;
  };
  expect((await project.live()).authors).toMatchObject([{ clean: 20 }]);
});

test("a pull request that vanishes between two calls is left out", async () => {
  await using project = await liveProject({ pulls: pulls(3) });
  project.github.interfere = ({ variables }) => void (variables.ids && project.github.pulls.pop());
  expect((await project.live()).pullRequests).toHaveLength(2);
});

test("bad input names its cause", async () => {
  await using project = await liveProject();
  const refuses = async (options, text) => {
    const error = await project.live(options).catch((caught) => caught);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toContain(text);
    expect(error.message + error.next).not.toContain("secret");
  };
  await refuses({ env: { ...project.env, GH_TOKEN: "" } }, "needs a token");
  await refuses(
    { env: { ...project.env, GH_TOKEN: "secret" } },
    'refused the token in GH_TOKEN: "Bad credentials"',
  );
  await refuses({ env: { ...project.env, GH_TOKEN: "secret\nline" } }, "characters that no token has");
  await refuses({ repo: "acme/gadgets" }, 'no repository "acme/gadgets"');
  await refuses({ since: "01/02/2025" }, '"01/02/2025" is not a past day');
  await refuses({ offline: true }, "No pull requests are stored");
});

test("a redirect is not followed", async () => {
  await using project = await liveProject();
  await using elsewhere = await githubServer();
  project.github.interfere = () => ({
    status: 307,
    headers: { location: `${elsewhere.url}/api/graphql` },
    body: {},
  });
  await expect(project.live()).rejects.toThrow("did not answer as GitHub does");
  expect(elsewhere.calls).toEqual([]);
});

test("the command leads with the rates, calls them observational, and stores no token", async () => {
  await using project = await liveProject({
    pulls: [...pulls(3), pullRequest(9, "dev", [], { state: "CLOSED" })],
  });
  const { stdout, exitCode } = await mergerate(project.repository, ["live", "--since", "2025-01-01"], {
    env: project.github.env,
  });
  expect(exitCode).toBe(0);
  expect(stdout).toMatch(
    /^Merged clean: 100% of 3 for copilot, against 0% of 1 for humans\. The intervals all overlap/,
  );
  expect(stdout).toContain("observational");
  expect(readFileSync(join(project.repository.path, ".mergerate", "store.db"), "latin1")).not.toContain(
    TOKEN,
  );
});
