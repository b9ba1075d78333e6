import type { Command } from "commander";
import type { AuditOptions } from "../../app/audit.js";
import { readOptionsOf, withFileFlags, withReadFlags } from "../file-flags.js";
import { count, dollars, fraction } from "../flag-values.js";
import { compute } from "../perform.js";

type Flags = Omit<AuditOptions, "sources"> & { all?: boolean; details?: boolean };

const EXAMPLES = `
Examples:
  mergerate audit results.csv                   columns: system, task, resolved
  mergerate audit experiments/evaluation/verified --top 10
  mergerate audit jobs/a jobs/b --worth 50      one pick, at $50 a solved task
  mergerate audit runs.xlsx --system-column Bot --export-tasks tasks.csv`;

export function registerAudit(program: Command): void {
  const command = program
    .command("audit")
    .description("show what a leaderboard, another harness's logs or a spreadsheet establishes")
    .argument("<source...>", "files or folders of results")
    .option("--top <n>", "compare only the highest scores", count)
    .option("--worth <usd>", "what a solved task is worth, for a single pick", dollars)
    .option("--imbalance <share>", "how far new discordant tasks lean one way (default: 0.2)", fraction)
    .option("--prior <source>", "results or a table of scores that the pick starts from")
    .option("--core <n>", "choose the tasks to give the next release, and validate the choice", count)
    .option("--details", "show the evidence after the answer")
    .option("--all", "with the details, list every system")
    .option("--export-tasks <file>", "write the tasks as CSV, most telling first")
    .option("--export-rerun <file>", "write as CSV the trials that would test the oracle's headroom")
    .addHelpText("after", EXAMPLES);
  withReadFlags(withFileFlags(command)).action((sources: string[], flags: Flags) =>
    compute(command, async (common) => {
      const { audit } = await import("../../app/audit.js");
      const { outlineOf } = await import("../../report/sections.js");
      const { reportText } = await import("../../report/render/first-screen.js");
      const said = new Set<string>();
      const onEvent: typeof common.onEvent = (event) => {
        if (event.type === "notice") said.add(event.message);
        common.onEvent?.(event);
      };
      const findings = await audit({ ...common, onEvent, ...flags, ...readOptionsOf(command), sources });
      // What the readers noticed went to standard error, and one screen need not show it twice.
      const isOneScreen = process.stdout.isTTY && process.stderr.isTTY;
      const notices = findings.notices.filter((notice) => !isOneScreen || !said.has(notice.message));
      return {
        json: findings,
        text: (terminal) => reportText(outlineOf({ ...findings, notices }), terminal, flags),
      };
    }),
  );
}
