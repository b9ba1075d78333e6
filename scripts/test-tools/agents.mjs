import { symlinkSync } from "node:fs";
import { basename, join } from "node:path";

const PROGRAMS = [
  "claude-code/node_modules/.bin/claude",
  "codex/node_modules/.bin/codex",
  "gemini-cli/node_modules/.bin/gemini",
  "opencode/node_modules/.bin/opencode",
  "copilot/node_modules/.bin/copilot",
  "mini-swe-agent/bin/mini",
  "aider/bin/aider",
];

export default function install({ npm, once, run, system }) {
  npm("claude-code", ["@anthropic-ai/claude-code@2.1.358"]);
  npm("codex", ["@openai/codex@0.177.4"]);
  npm("gemini-cli", ["@google/gemini-cli@0.72.0"]);
  npm("opencode", ["opencode-ai@1.19.5"]);
  npm("opencode-2", ["@opencode/cli@2.2.5"]);
  npm("copilot", ["@github/copilot@1.0.102"]);
  system({ ripgrep: "command -v rg", "python3-venv": "python3 -c 'import ensurepip'" });

  // Compiled as they are installed: the sandbox lends them read-only, so each start would compile them anew.
  const python = { "mini-swe-agent": "mini-swe-agent==2.4.6", aider: "aider-chat==0.86.2" };
  for (const [name, release] of Object.entries(python)) {
    once(name, [release], (folder) => {
      run("python3", ["-m", "venv", folder]);
      run(join(folder, "bin", "pip"), ["install", "--quiet", release]);
    });
  }

  // One folder for PATH, without the Pythons that lie beside two of them.
  once(
    "agents",
    PROGRAMS.map((path) => basename(path)),
    (folder) => {
      for (const path of PROGRAMS) symlinkSync(join("..", path), join(folder, basename(path)));
    },
  );
}
