import type { Command } from "commander";
import type { LiveOptions } from "../../app/live.js";
import { perform } from "../perform.js";

const EXAMPLES = `
The token comes from GH_TOKEN or GITHUB_TOKEN, or from GITLAB_TOKEN, and needs only to read.

Examples:
  GH_TOKEN=$(gh auth token) mergerate live
  mergerate live --since 2025-01-01 --json
  mergerate live --github-url https://github.example.com --repo platform/api
  mergerate live --gitlab-url https://gitlab.example.com --repo platform/back-end/api`;

export function registerLive(program: Command): void {
  program
    .command("live")
    .description("show how often agents' real pull or merge requests were merged without edits")
    .option("--since <date>", "count pull requests opened since this day (default: the last six months)")
    .option("--repo <owner/name>", "the repository (default: from the git remotes)")
    .option("--github-url <url>", "the address of a GitHub Enterprise host")
    .option("--gitlab-url <url>", "the address of a self-managed GitLab")
    .option("--offline", "call nobody, and report on what is stored")
    .addHelpText("after", EXAMPLES)
    .action((flags: LiveOptions, command: Command) =>
      perform(command, async (common) => {
        const { live } = await import("../../app/live.js");
        const { liveText } = await import("../../report/live.js");
        const findings = await live({ ...common, ...flags });
        return { json: findings, text: (terminal) => liveText(findings, terminal) };
      }),
    );
}
