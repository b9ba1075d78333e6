import type { Command } from "commander";
import type { ReportFileOptions, ReportOptions } from "../../report/on-project.js";
import { withFileFlags } from "../file-flags.js";
import { count, dollars } from "../flag-values.js";
import { compute } from "../perform.js";

type Flags = Omit<ReportOptions, "agents"> &
  ReportFileOptions & { agent?: string[]; all?: boolean; details?: boolean };

const EXAMPLES = `
Examples:
  mergerate report
  mergerate report --html report.html     one page to hand round
  mergerate report --worth 50             one pick, at $50 a solved task
  mergerate report --agent opus codex     these two alone`;

export function registerReport(program: Command): void {
  withFileFlags(program.command("report"))
    .description("say which agent to use, and whether this repository's trials can tell")
    .option("--reviews-csv <file>", "write CSV, a row for each verdict, with its note")
    .option("--transcripts", "put the agents' transcripts into the HTML")
    .option("--agent <name...>", "compare these agents alone")
    .option("--request <variant>", "the variant of the request (default: original)")
    .option("--top <n>", "compare only the highest scores", count)
    .option("--worth <usd>", "what a solved task is worth, for a single pick", dollars)
    .option("--prior <source>", "results or a table of scores that the pick starts from")
    .option("--core <n>", "choose the tasks to give the next release, and validate the choice", count)
    .option("--details", "show the evidence after the answer")
    .option("--all", "with the details, list every agent and task")
    .addHelpText("after", EXAMPLES)
    .action((flags: Flags, command: Command) =>
      compute(command, async (common) => {
        const { report } = await import("../../app/report.js");
        const { outlineOf } = await import("../../report/sections.js");
        const { reportText } = await import("../../report/render/first-screen.js");
        const findings = await report({ ...common, ...flags, agents: flags.agent });
        return { json: findings, text: (terminal) => reportText(outlineOf(findings), terminal, flags) };
      }),
    );
}
