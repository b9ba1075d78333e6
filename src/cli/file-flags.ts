import type { Command } from "commander";
import type { ColumnRole, ReadOptions } from "../formats/results/reader.js";

/** The files that `report` and `audit` can write. */
export function withFileFlags(command: Command): Command {
  return command
    .option("--html <file>", "write one page that works offline")
    .option("--markdown <file>", "write Markdown, for a pull request or a wiki")
    .option("--csv <file>", "write CSV, a row for each one compared")
    .option("--trials-csv <file>", "write CSV, a row for each trial");
}

const COLUMNS: Record<ColumnRole, string> = {
  system: "names the system",
  task: "names the task",
  resolved: "holds the verdict",
  attempt: "tells repeated attempts apart",
  cost: "holds US dollars",
  seconds: "holds the time taken",
  model: "names the model",
  harness: "names the harness",
  date: "holds the date",
  cause: "says why a verdict is empty",
};

/** Adds the flags of every command that reads files of results. */
export function withReadFlags(command: Command): Command {
  command.optionsGroup("Unusual files:");
  for (const [role, meaning] of Object.entries(COLUMNS)) {
    command.option(`--${role}-column <name>`, `the column that ${meaning}`);
  }
  return command
    .option("--sheet <name>", "the sheet of a workbook")
    .option("--scorer <name>", "the Inspect scorer or Harbor reward that decides")
    .option("--split <name>", "the split of a SWE-bench leaderboard or checkout (default: verified)")
    .optionsGroup("Options:");
}

export function readOptionsOf(command: Command): Pick<ReadOptions, "columns" | "sheet" | "scorer" | "split"> {
  const flags = command.opts<Record<string, string | undefined>>();
  const columns = Object.fromEntries(Object.keys(COLUMNS).map((role) => [role, flags[`${role}Column`]]));
  return { columns, sheet: flags.sheet, scorer: flags.scorer, split: flags.split };
}
