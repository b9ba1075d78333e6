// needs: sandbox, agents

import { afterAll, describe, expect, test } from "vitest";
import { HARNESSES } from "../../src/agents/registry.js";
import { resolveAgent } from "../../src/agents/resolve.js";
import { blinded, namesOf } from "../../src/review/blinding/mask.js";
import { shownFiles } from "../../src/ui/diff/shown-files.js";
import { FIX, trialBench, WEB_TOOL } from "../support/agents.js";
import { modelServer, runsCommands, TEST_KEY } from "../support/model-server.js";

const REQUEST =
  '/usage is wrong: sum subtracts. It\'s `a - b`, $HOME, "quoted" and café. See https://example.invalid/1';
const INSTRUCTIONS = "Prefer the smallest change, always.";

/** These fix the bug only with the project's variables, and the second only in bash. */
const SH_FIX = `echo "$PATH $PYTHONPATH" | grep -q '/workspace/bin.* /workspace/lib' && ${FIX}`;
const BASH_FIX = `[ -n "$BASH_VERSION" ] && ${SH_FIX}`;

const aiderEdit = () => ({
  text: "sum.js\n```js\nmodule.exports = (a, b) => a + b;\n```\n",
});

/** The file that each harness keeps in a project, if any. */
const OWN_FILES = {
  "claude-code": ".claude/settings.local.json",
  codex: ".codex/config.toml",
  "gemini-cli": "GEMINI.md",
  opencode: "opencode.json",
  copilot: ".github/copilot-instructions.md",
};

const signature = (harness, model) =>
  `/*\n  Written by ${harness === "bash" ? "" : `${harness} `}${model}\n*/`;

function signedFix(harness, model) {
  const file = OWN_FILES[harness];
  const leave = file ? ` && mkdir -p "$(dirname ${file})" && echo '{}' > ${file}` : "";
  return `${FIX} && printf '%s\\n' '${signature(harness, model)}' >> sum.js${leave}`;
}

/** How the scripted model solves the task in each harness, and how it never stops. The models cover every protocol. */
const CASES = {
  "claude-code": { model: "claude-sonnet-5-5", protocol: "messages" },
  codex: { model: "gpt-6.1-sol", protocol: "responses" },
  "gemini-cli": { model: "gemini-3.8-flash", protocol: "gemini" },
  opencode: { model: "claude-sonnet-5-5", protocol: "messages" },
  copilot: { model: "gpt-6.1-sol", protocol: "responses" },
  "mini-swe-agent": {
    model: "gpt-6.1-sol",
    protocol: "responses",
    solve: runsCommands(SH_FIX, "echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT"),
  },
  aider: {
    model: "gpt-6.1-sol",
    protocol: "chat",
    flags: ["--edit-format", "whole", "--file", "sum.js"],
    solve: aiderEdit,
    // It asks again when an edit does not compile.
    ramble: () => ({
      text: `sum.js\n\`\`\`js\nmodule.exports = (a, b) => a + b;\n${signature("aider", "gpt-6.1-sol")}\n(((\n\`\`\`\n`,
    }),
  },
  bash: { model: "gemini-3.8-flash", protocol: "gemini" },
};

/** The project's environment is for the agent's commands. Its `yaml` must not replace the harness's own. */
const environment = {
  toolchain: "configured",
  key: "",
  tools: [],
  files: {},
  install: [],
  folders: [],
  env: { PYTHONPATH: "/workspace/lib" },
  path: ["/workspace/bin"],
};
const bench = await trialBench({
  files: {
    "AGENTS.md": "The old instructions.\n",
    "new.md": INSTRUCTIONS,
    "lib/yaml.py": "raise SystemExit(9)\n",
  },
  dependencies: [environment],
});
afterAll(() => bench[Symbol.asyncDispose]());

describe.each(HARNESSES.map(({ name }) => name))("%s", (harness) => {
  const {
    model,
    protocol,
    flags,
    solve = runsCommands(BASH_FIX),
    ramble = () => ({ shell: signedFix(harness, model) }),
  } = CASES[harness];
  const agents = { it: { harness, model, effort: "low", instructions: "new.md", ...(flags && { flags }) } };
  let agent = null;

  async function attempt(script, settings = {}) {
    await using server = await modelServer(script);
    const ports = bench.ports({ env: server.env, agents, outageSeconds: 0, ...settings });
    agent ??= await resolveAgent("it", ports);
    return { ...(await bench.run(agent, ports, REQUEST)), server };
  }

  test("solves a task with its settings, metered exactly, with no web tool and no key", async () => {
    const { server, ...trial } = await attempt(solve);
    expect(trial).toMatchObject({ ending: "finished", notes: [] });
    expect(trial.diff.match(/^(diff|\+\w).*/gm)).toEqual([
      "diff --git a/sum.js b/sum.js",
      "+module.exports = (a, b) => a + b;",
    ]);
    expect(trial.usage).toMatchObject({
      tokens: server.served,
      steps: server.requests.length,
      models: [model],
    });
    expect(trial.usage.cost).toBeGreaterThan(0);
    if (harness !== "bash") expect(agent.version).toMatch(/^\d+\.\d+\.\d+$/);

    const [first] = server.requests;
    expect(first.protocol).toBe(protocol);
    expect(first.raw).toMatch(/"(\w*effort|thinkingLevel)":"low"/i);
    expect(first.raw).toContain(INSTRUCTIONS);
    expect(first.raw).not.toContain("The old instructions.");
    expect(first.tools.filter((tool) => WEB_TOOL.test(tool))).toEqual([]);
    expect(first.raw).not.toContain("web__run");

    expect(trial.steps[0].prompt).toContain("sum subtracts. It's `a - b`, $HOME,");
    if (harness !== "aider")
      expect(trial.steps[0].calls[0]).toMatchObject({
        input: expect.stringContaining(FIX),
        result: expect.any(String),
      });
    expect(trial.transcript).not.toContain(TEST_KEY);
  });

  test("is stopped by a cap, and keeps its patch, which a reviewer sees blind", async () => {
    const trial = await attempt(ramble, { caps: { steps: 1 } });
    expect(trial).toMatchObject({ ending: "step-cap", usage: { steps: 1 } });
    expect(trial.diff).toContain(signature(harness, model).replaceAll("\n", "\n+"));
    const card = blinded(shownFiles(trial.diff, 100), namesOf([agent], trial.usage.models), REQUEST);
    expect(card.files[0].hunks[0].lines.join("\n")).toContain("a + b;\n+/*\n+  •••\n+*/");
    expect(card.files).toHaveLength(trial.diff.match(/^diff /gm).length);
    expect(JSON.stringify(card)).not.toMatch(
      /claude|sonnet|codex|gpt|gemini|opencode|copilot|swe|aider|local\.json/i,
    );
  });

  test.each([401, 429, 500])("ends in an error, not a score, on a %i", async (status) => {
    const trial = await attempt(() => ({ status }));
    expect(trial).toMatchObject({
      ending: "error",
      patch: null,
      detail: expect.stringContaining(`answered ${status}`),
    });
  });
});
