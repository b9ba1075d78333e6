// needs: sandbox, agents

import { afterAll, describe, expect, test } from "vitest";
import { resolveAgent } from "../../src/agents/resolve.js";
import { TrialResult } from "../../src/domain/trial.js";
import { BudgetExhausted } from "../../src/models/gateway/session.js";
import { FIX, trialBench } from "../support/agents.js";
import { writeFiles } from "../support/folders.js";
import { modelServer, runsCommands, TEST_KEY } from "../support/model-server.js";

const bench = await trialBench({ files: { "AGENTS.md": "Old advice.\n", "new.md": "New advice.\n" } });
afterAll(() => bench[Symbol.asyncDispose]());

/** One model call from a shell, through the usual variables. */
const CALL = `node -e 'fetch(process.env.OPENAI_BASE_URL + "/chat/completions", { method: "POST", body: JSON.stringify({ model: "gpt-5.5", messages: [] }) }).then((reply) => reply.text()).then(console.log)'`;

function command(line, { agent = {}, ...settings } = {}, request = undefined) {
  return bench.run("it", bench.ports({ agents: { it: { command: line, ...agent } }, ...settings }), request);
}

test("the controls go through the same capture: one makes the human's fix and one makes nothing", async () => {
  const reference = await bench.run("reference");
  expect(reference).toMatchObject({ ending: "finished", network: "none", usage: { cost: 0 } });
  expect(reference.patch).toBe((await command(FIX)).patch);
  expect(await bench.run("nothing")).toMatchObject({ ending: "finished", patch: "" });
});

test("a command reads the request on standard input and is metered; its result is plain JSON", async () => {
  await using server = await modelServer(() => ({ text: "Hello" }));
  const request = `--é $(false) '\n${"long ".repeat(60_000)}`;
  const trial = await command(`cat > request.txt; ${CALL}`, { env: server.env }, request);
  expect(trial).toMatchObject({
    ending: "finished",
    network: "gateway",
    usage: { steps: 1, tokens: server.served },
  });
  expect(Buffer.from(trial.patch, "base64").toString()).toContain(`+${request.replace("\n", "\n+")}`);
  expect(JSON.parse(JSON.stringify(TrialResult.parse(trial))).transcript).toBe(trial.transcript);
});

describe("what an agent cannot see", () => {
  test("no key is in its variables, its processes or its files", async () => {
    await using server = await modelServer(() => ({ text: "Hello" }));
    // Reversed, so that redaction could not hide a key that was there.
    const look = `${CALL}; { env; cat /proc/[0-9]*/environ /proc/[0-9]*/cmdline; grep -rhs . "$HOME" "$TMPDIR" .; } | tr '\\0' '\\n' | node -p '[...fs.readFileSync(0, "utf8")].reverse().join("")' | head -c 150000`;
    const { stdout } = await command(look, { env: server.env });
    const seen = [...stdout].reverse().join("");
    expect(seen).toContain("OPENAI_API_KEY=mergerate-dummy");
    expect(seen).not.toContain(TEST_KEY);
  });

  test("the user's own instructions and hooks, and an earlier trial's HOME, stay out", async () => {
    writeFiles(bench.repo.home, {
      ".claude/CLAUDE.md": "Personal memory.",
      ".claude/settings.json": JSON.stringify({ env: { PERSONAL: "Personal setting." } }),
    });
    await command('mkdir "$HOME/.claude" && echo "Personal leftover." > "$HOME/.claude/CLAUDE.md"');
    await using server = await modelServer(runsCommands("env"));
    const trial = await bench.run("claude-code:claude-opus-5", bench.ports({ env: server.env }));
    expect(trial).toMatchObject({ ending: "finished", usage: { steps: 2, models: ["claude-opus-5"] } });
    expect(server.requests.at(-1).raw).toContain("Old advice.");
    expect(server.requests.at(-1).raw).not.toMatch(/Personal (memory|setting|leftover)/);
  });

  test("an attempt to fetch the fix is flagged, and a cost that the harness disputes too", async () => {
    await using server = await modelServer(runsCommands("git fetch origin"));
    const prices = { "claude-opus-5": { input: 100, output: 100 } };
    const { notes } = await bench.run("claude-code:claude-opus-5", bench.ports({ env: server.env, prices }));
    expect(notes).toEqual([
      expect.stringMatching(/network.*git fetch origin/),
      expect.stringMatching(/^claude-code puts its cost at .* metered \$0\.20/),
    ]);
  });
});

test("a granted secret reaches the agent, and is stored nowhere, even when it is printed in pieces", async () => {
  const secret = "granted-0123456789";
  const line = `printf %.9s "$MY_TOKEN"; echo between >&2; sleep 0.1; echo "\${MY_TOKEN#?????????}"; echo "$MY_TOKEN $MODE" > leak.txt; echo ghp_${"x".repeat(36)}`;
  const settings = {
    env: { MY_TOKEN: secret, MODE: "production" },
    grants: { it: { variables: ["MY_TOKEN", "MODE"] } },
  };
  const trial = await command(line, settings);
  expect(trial.stdout).toBe("[redacted]\n[redacted]\n");
  expect(trial.diff).toContain("+[redacted] production");
});

test("a long output keeps its two ends, in the transcript and for the built-in agent's model", async () => {
  const flood = "echo first; seq 2000000; echo last";
  const { stdout } = await command(flood);
  expect(stdout).toMatch(/^first\n.*characters left out.*\nlast\n$/s);
  expect(stdout.length).toBeLessThan(200_100);

  await using server = await modelServer(runsCommands(flood));
  const { steps } = await bench.run("bash:gpt-5.5", bench.ports({ env: server.env }));
  const [{ result }] = steps[0].calls;
  expect(result).toMatch(/^first\n.*bytes left out.*\nlast\n/s);
  expect(result.length).toBeLessThan(16_100);
});

test("instructions are laid over the repository's, and stay out of the patch whatever the agent does", async () => {
  const line = `cat AGENTS.md; echo more >> AGENTS.md; ${FIX}; git add -A`;
  const trial = await command(line, { agent: { instructions: "new.md" } });
  expect(trial.stdout).toBe("New advice.\n");
  expect(trial.diff.match(/^diff.*/gm)).toEqual(["diff --git a/sum.js b/sum.js"]);
});

describe("the agent's own outcomes keep their patch", () => {
  test("the time cap", async () => {
    await using server = await modelServer(() => ({ text: "Hello" }));
    const trial = await command(`${FIX}; sleep 600`, { caps: { seconds: 10 }, env: server.env });
    expect(trial).toMatchObject({ ending: "time-cap", diff: expect.stringContaining("a + b") });
    expect(Object.values(trial.seconds).every((seconds) => seconds > 0)).toBe(true);
  });

  test("the cost cap", async () => {
    await using server = await modelServer(() => ({ text: "Hello" }));
    const trial = await command(`${FIX}; while :; do ${CALL}; done`, {
      caps: { usd: 0.001 },
      env: server.env,
    });
    expect(trial).toMatchObject({
      ending: "cost-cap",
      usage: { steps: 1 },
      diff: expect.stringContaining("a + b"),
    });
  });

  test("the built-in agent's 100 steps, under a higher cap", async () => {
    await using server = await modelServer(() => ({ shell: FIX }));
    const trial = await bench.run("bash:gpt-5.5", bench.ports({ env: server.env }));
    expect(trial).toMatchObject({
      ending: "step-cap",
      usage: { steps: 100 },
      diff: expect.stringContaining("a + b"),
    });
  });

  test("a side call that failed after the work was done, which is an error if no work was", async () => {
    await using server = await modelServer(({ model }) =>
      model === "gpt-5.5" ? { text: "Hello" } : { status: 529 },
    );
    const settings = { env: server.env, outageSeconds: 0, agent: { model: "gpt-5.5" } };
    const calls = `${CALL}; ${CALL.replace("gpt-5.5", "gpt-5-mini")}`;
    expect(await command(`${FIX}; ${calls}`, settings)).toMatchObject({
      ending: "finished",
      diff: expect.stringContaining("a + b"),
      notes: [expect.stringContaining("529")],
      seen: { model: "gpt-5.5" },
    });
    expect(await command(calls, settings)).toMatchObject({ ending: "error", patch: null });
  });

  test("a crash after a 400 that it caused", async () => {
    await using server = await modelServer(() => ({ status: 400, message: "prompt is too long" }));
    const trial = await command(`${FIX}; ${CALL}; exit 3`, { env: server.env });
    expect(trial).toMatchObject({ ending: "crashed", diff: expect.stringContaining("a + b") });
    expect(trial.detail).toMatch(/exited with 3.*too long/);
  });
});

describe("a failure of ours or the provider's is an error with no patch", () => {
  test("a rate limit, though the agent exits 0", async () => {
    const turns = [{ text: "Hello" }];
    await using server = await modelServer(() => turns.shift() ?? { status: 429 });
    const trial = await command(`${FIX}; ${CALL}; ${CALL}; exit 0`, { env: server.env, outageSeconds: 0 });
    expect(trial).toMatchObject({ ending: "error", patch: null, usage: { tokens: server.served } });
  });

  test("output that matches errorPattern", async () => {
    const trial = await command(`${FIX}; echo "quota: used up" >&2`, {
      agent: { errorPattern: "^quota:.*" },
    });
    expect(trial).toMatchObject({ ending: "error", patch: null, detail: expect.stringContaining("used up") });
  });

  test("a command that calls a provider for which there is no key", async () => {
    expect(await command(CALL)).toMatchObject({ ending: "error", detail: expect.stringContaining("no key") });
  });

  test("a program that is not there", async () => {
    expect(await command("true; no-such-program")).toMatchObject({ ending: "error", patch: null });
  });

  test.each(["./agent.sh", "sh agent.sh", "node tools/agent.js --yes", "node $HOME/agent.mjs"])(
    "a script that the task's base lacks: %s",
    async (line) => {
      const detail = expect.stringContaining("absolute path");
      expect(await command(line)).toMatchObject({ ending: "error", patch: null, detail });
    },
  );

  test("but not a script that is there, and fails", async () => {
    const line = "echo 'no-such-program; exit 1' > own.sh; sh own.sh";
    expect(await command(line)).toMatchObject({ ending: "crashed" });
  });

  test("a command that names a model, and fails before calling it", async () => {
    const trial = await command("echo Connection error. >&2; exit 1", { agent: { model: "gpt-5.5" } });
    expect(trial).toMatchObject({ ending: "error", detail: expect.stringContaining("Connection error.") });
  });

  test.each([
    ["crashed", "exit 1", {}],
    ["hung", "sleep 600", { caps: { seconds: 1 } }],
    ["was meant to call one", "false | cat", { agent: { model: "gpt-5.5" } }],
  ])("a command that changed nothing, reached no model and %s", async (_, line, settings) => {
    const detail = expect.stringContaining("before any model answered");
    expect(await command(line, settings)).toMatchObject({ ending: "error", patch: null, detail });
  });

  test("but not one that needs no model and chose to change nothing", async () => {
    expect(await command("true")).toMatchObject({ ending: "finished", patch: "" });
  });

  test("a harness that rejects its flags", async () => {
    await using server = await modelServer(runsCommands());
    const agents = { it: { harness: "codex", flags: ["--no-such-flag"] } };
    const trial = await bench.run("it", bench.ports({ agents, env: server.env }));
    expect(trial).toMatchObject({ ending: "error", detail: expect.stringContaining("--no-such-flag") });
  });

  test("a sandbox that never starts", async () => {
    const ports = bench.ports({ agents: { it: { command: FIX } } });
    const agent = await resolveAgent("it", ports);
    const open = (spec) =>
      ports.sandbox.open({ ...spec, mounts: [{ source: "/no/such/folder", target: "/x", mode: "read" }] });
    const trial = await bench.run(agent, { ...ports, sandbox: { ...ports.sandbox, open } });
    expect(trial).toMatchObject({
      ending: "error",
      patch: null,
      detail: expect.stringContaining("/no/such/folder"),
    });
  });
});

describe("an interrupted trial gives no result", () => {
  const agents = { it: { command: `while :; do ${CALL}; done` } };

  test("when the budget runs out", async () => {
    await using server = await modelServer(() => ({ text: "Hello" }));
    const budget = { spend: () => {}, allows: () => server.requests.length < 2 };
    const trial = bench.run("it", { ...bench.ports({ agents, env: server.env }), budget });
    await expect(trial).rejects.toBeInstanceOf(BudgetExhausted);
    expect(server.requests).toHaveLength(2);
  });

  test("when the user stops it", async () => {
    const stop = new AbortController();
    await using server = await modelServer(() => new Promise(() => stop.abort(new Error("Ctrl-C"))));
    const ports = { ...bench.ports({ agents, env: server.env }), signal: stop.signal };
    await expect(bench.run("it", ports)).rejects.toThrow("Ctrl-C");
  });
});
