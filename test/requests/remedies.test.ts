// needs: sandbox

import { afterAll, beforeAll, expect, test } from "vitest";
import { mergerate, mergerateJson } from "../support/cli.js";
import { repositoryOfBugs } from "../support/families.js";
import { writeFiles } from "../support/folders.js";
import { modelServer } from "../support/model-server.js";

/** Solves a task only when it is told the desired behaviour, and asks for that when it is told how to. */
const BOT = `request=$(cat)
asking=$(printf '%s' "$request" | sed -n 's/^ *\\(node -e .*\\) "your question"/\\1/p')
[ -z "$asking" ] || request="$request $(eval "$asking 'What should happen?'")"
n=$(printf '%s' "$request" | sed -n 's/.*should be larger by \\([0-9]*\\).*/\\1/p' | head -1)
[ -z "$n" ] || echo "module.exports = (x) => x + $n;" > src/add$n.js`;

const COUNT = 9;
let repo;
let id;

beforeAll(async () => {
  repo = repositoryOfBugs(
    COUNT,
    (n) =>
      `fix: add${n} gives NaN\n\nThe result should be larger by ${n}.\n\nTo reproduce:\n\n    add${n}(1)`,
  );
  const agents = {
    bot: { command: BOT },
    chatty: { command: BOT, remedy: "ask", userModel: "claude-haiku-4-5" },
  };
  writeFiles(repo.path, { "mergerate.yaml": JSON.stringify({ agents }) });
  const { tasks } = await mergerateJson(repo, ["mine"]);
  id = tasks.find(({ title }) => title.includes("add0")).id;
});
afterAll(() => repo[Symbol.asyncDispose]());

test("an agent that needs D drops without D and not without R, and asking wins it back", async () => {
  await mergerateJson(repo, ["run", "--agent", "bot", "--request", "original", "no-D", "no-R"]);
  const { trials } = await mergerateJson(repo, ["run", "--agent", "bot+ask", "--request", "no-D"]);
  expect(trials.map(({ request, outcome }) => [request, outcome])).toEqual(
    Array(COUNT).fill(["no-D", "resolved"]),
  );

  const { variants, systems } = await mergerateJson(repo, ["report"]);
  expect(systems).toMatchObject([{ name: "bot", score: 1 }]);
  expect(variants.ablations).toMatchObject([
    { what: "without D", agent: "bot", tasks: COUNT, drop: 1, established: true },
    { what: "without R", agent: "bot", tasks: COUNT, drop: 0, established: false },
  ]);
  expect(variants.remedies).toMatchObject([
    { variant: "no-D", agent: "bot+ask", plain: "bot", before: 0, after: 1, established: true },
  ]);
  const { stdout } = await mergerate(repo, ["report", "--details"]);
  expect(stdout.replace(/\s+/g, " ")).toContain("The wording matters: bot loses 100.0 points with no-D.");
});

test("a model plays the user from the withheld fields alone, and the trial pays for it", async () => {
  await using server = await modelServer(({ raw }) => ({
    text: JSON.stringify({ answer: /should be larger by \d/.exec(raw)[0] }),
  }));
  const { trials } = await mergerateJson(
    repo,
    ["run", "--agent", "chatty", "--request", "no-D", "--task", id],
    { env: server.env },
  );
  expect(trials).toMatchObject([
    { outcome: "resolved", cost: expect.closeTo((120 + 800 * 0.1 + 60 * 1.25 + 40 * 5) / 1e6, 9) },
  ]);
  expect(server.requests).toHaveLength(1);
  expect(server.requests[0].raw).not.toMatch(/parseFloat|assert/);
});

test("infer adds its advice to the request", async () => {
  const command = `grep -q 'work out what this request leaves unsaid' && echo "module.exports = (x) => x + 0;" > src/add0.js; exit 0`;
  writeFiles(repo.home, {
    ".config/mergerate/config.yaml": JSON.stringify({ agents: { reader: { command } } }),
  });
  const { trials } = await mergerateJson(repo, [
    "run",
    "--agent",
    "reader",
    "reader+infer",
    "--request",
    "minimal",
    "--task",
    id,
  ]);
  expect(Object.fromEntries(trials.map(({ agent, outcome }) => [agent, outcome]))).toEqual({
    reader: "unresolved",
    "reader+infer": "resolved",
  });
});

test.each([
  [["--agent", "bot", "--request", "no-M"], /No task has the variant "no-M".*requests build/s],
  [["--agent", "bot", "--request", "full@casual"], /restyling takes a model/],
  [["--agent", "reference+ask"], /means nothing to a control/],
])("run %j is refused", async (flags, message) => {
  expect(await mergerate(repo, ["run", "--yes", ...flags])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(message),
  });
});
