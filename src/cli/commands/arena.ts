import type { Command } from "commander";
import { count } from "../flag-values.js";
import { compute } from "../perform.js";

interface Flags {
  top: number;
  leftColumn?: string;
  rightColumn?: string;
  winnerColumn?: string;
  promptColumn?: string;
  sheet?: string;
}

const EXAMPLES = `
Examples:
  mergerate arena votes.csv
  mergerate arena battles.parquet --top 30
  mergerate arena survey.xlsx --left-column First --right-column Second --winner-column Better`;

export function registerArena(program: Command): void {
  program
    .command("arena")
    .description("rate models from pairwise votes, and say which gaps the votes establish")
    .argument("<file>", "a table of votes: CSV, TSV, XLSX, JSON, JSONL or Parquet")
    .option("--top <n>", "how many models the table shows", count, 10)
    .option("--left-column <name>", "the column that names the first model")
    .option("--right-column <name>", "the column that names the second model")
    .option("--winner-column <name>", "the column that holds the vote")
    .option("--prompt-column <name>", "the column that names the prompt")
    .option("--sheet <name>", "the sheet of a workbook")
    .addHelpText("after", EXAMPLES)
    .action((file: string, flags: Flags, command: Command) =>
      compute(command, async (common) => {
        const { arena } = await import("../../app/arena.js");
        const { arenaText } = await import("../../report/arena.js");
        const columns = {
          left: flags.leftColumn,
          right: flags.rightColumn,
          winner: flags.winnerColumn,
          prompt: flags.promptColumn,
        };
        const findings = await arena({ ...common, file, columns, sheet: flags.sheet });
        return { json: findings, text: (terminal) => arenaText(findings, flags.top, terminal) };
      }),
    );
}
