import type { Column } from "../../table/column.js";
import type { Table } from "../../table/table.js";
import type { Reading, ReadOptions } from "../reader.js";

/** The names that a column goes by, the likeliest first. docs/formats.md lists them. */
const NAMES = {
  system: "system subject_id submission agent agent_name system_name",
  task: "task task_id instance_id instance example_id task_name problem_id problem sample_id question_id item_id",
  resolved:
    "resolved is_resolved passed pass solved success correct is_correct verdict outcome reward pass1 result score status",
  attempt: "attempt trial run epoch repeat repetition seed run_id",
  cost: "cost cost_usd usd total_cost",
  seconds: "seconds duration_seconds duration_s time_s duration elapsed",
  steps: "steps api_calls turns",
  model: "model model_name model_name_or_path llm",
  harness: "harness scaffold framework",
  date: "date submitted started_at created_at timestamp",
  cause: "cause failure_mode failure_reason exception_type error_type error",
  suite: "benchmark benchmark_id bench suite dataset",
  successes: "successes correct",
  trials: "trials count",
  bestOfSeveral: "best_of_several",
  control: "control",
  repository: "repository repo",
  request: "request problem_statement prompt instruction",
  size: "size fix_lines lines",
  patch: "patch",
  type: "type change_type",
  package: "package",
};

type Role = keyof typeof NAMES;
export type Columns = { [Key in Role]?: Column | undefined };

/** How to read the table, if it has this layout. */
export type TableLayout = (
  table: Table,
  columns: Columns,
  options: ReadOptions,
) => (() => Reading) | undefined;

export function expectedNames(options: ReadOptions): string[] {
  const mapped = Object.values(options.columns ?? {}).flatMap((name) => name ?? []);
  return [...mapped, ...Object.values(NAMES).flatMap((names) => names.split(" "))];
}

/** A column that the user names has that role and no other. */
export function columnsOf(table: Table, options: ReadOptions): Columns {
  const columns: Columns = {};
  for (const [role, name] of Object.entries(options.columns ?? {})) {
    if (name) columns[role as Role] = table.find([name]);
  }
  const taken = new Set(Object.values(columns));
  for (const role of Object.keys(NAMES) as Role[])
    columns[role] ??= firstFree(table, NAMES[role].split(" "), taken);
  return columns;
}

function firstFree(table: Table, names: string[], taken: Set<Column | undefined>): Column | undefined {
  for (const name of names) {
    const column = table.find([name]);
    if (column && !taken.has(column)) return column;
  }
  return undefined;
}
