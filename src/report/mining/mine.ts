import { counted, percent } from "../../domain/figures.js";
import { blamesEnvironment, NEVER_FINAL, REASONS, type Reason } from "../../domain/rejection.js";
import type { MinedRepository, MineResult } from "../../mining/summary.js";
import { attentionText } from "../requests/flags.js";
import { paragraph, plainTable, printable, type Terminal, table } from "../terminal.js";
import { rejectionTable, taskTable } from "./tasks.js";

const MOST_REJECTIONS_LISTED = 12;
const FEW_TASKS = 20;
const RETRY = "A change to mergerate.yaml tries them again. After any other mend, add --retry.";

export function miningText(result: MineResult, terminal: Terminal): string {
  const { tasks, rejected, diagnosis } = result;
  const explanation = diagnosis ? diagnosisText(diagnosis, result.validated, terminal) : "";
  const isFirst = diagnosis !== undefined && blamesEnvironment(diagnosis.reason);
  return [
    isFirst ? explanation : "",
    tasks.length > 0 ? taskTable(tasks, terminal) : "",
    attentionText(tasks, terminal),
    rejected.length > 0 && rejected.length <= MOST_REJECTIONS_LISTED
      ? rejectionTable(rejected, terminal)
      : "",
    rejected.length > 0 ? reasonTable(result, terminal) : "",
    ...(result.repositories ? repositoryParts(result.repositories, terminal) : []),
    result.mix && tasks.length > 0 ? mixTable(result.mix, terminal) : "",
    isFirst ? "" : explanation,
    paragraph(conclusion(result), terminal),
  ]
    .filter(Boolean)
    .join("\n\n");
}

function repositoryParts(repositories: MinedRepository[], terminal: Terminal): string[] {
  const figures = ["tasks", "rejected", "untried"].map((title) => ({ title, align: "right" as const }));
  const rows = repositories.map(({ name, tasks, rejected, supply, problem }) =>
    problem === null
      ? [printable(name), String(tasks), String(rejected), String(supply?.untried ?? "")]
      : [printable(name), "not mined", "", ""],
  );
  const troubles = repositories.flatMap(({ name, problem, diagnosis, validated = 0 }) => {
    const text = diagnosis
      ? diagnosisText(diagnosis, validated, terminal)
      : paragraph(printable(problem ?? ""), terminal);
    return text.trim() ? `${terminal.colors.bold(`In ${printable(name)}:`)}\n${text}` : [];
  });
  return [...troubles, table([{ title: "repository" }, ...figures], rows, terminal)];
}

function diagnosisText(
  diagnosis: NonNullable<MineResult["diagnosis"]>,
  validated: number,
  terminal: Terminal,
): string {
  const { reason, lostToEnvironment, error, commitsWithError, advice, example, logTail } = diagnosis;
  const isStored = blamesEnvironment(reason) && !NEVER_FINAL.includes(reason);
  const detail = advice.includes(example.detail) ? "" : printable(example.detail);
  const opening = blamesEnvironment(reason)
    ? `The environment lost ${percent(lostToEnvironment, 0)} of the commits that were tried.`
    : "Little was valid.";
  return [
    terminal.colors.bold(paragraph(`${opening} The typical one ${REASONS[reason]}.`, terminal)),
    error ? `The commonest error, in ${counted(commitsWithError, "commit")}: ${printable(error)}` : detail,
    withWholeCommands(printable(advice), terminal),
    isStored
      ? paragraph(`${validated === 0 ? "These verdicts are from an earlier run. " : ""}${RETRY}`, terminal)
      : "",
    ...(logTail
      ? [`\nFrom ${example.log}:`, terminal.colors.dim(printable(logTail).replace(/^/gm, "  "))]
      : []),
  ]
    .filter(Boolean)
    .join("\n");
}

/** A command that is broken over two lines cannot be pasted. */
function withWholeCommands(text: string, terminal: Terminal): string {
  const joined = text.replace(/`[^`]+`/g, (command) => command.replaceAll(" ", "\u00a0"));
  return paragraph(joined, terminal).replaceAll("\u00a0", " ");
}

function reasonTable({ reasons }: MineResult, terminal: Terminal): string {
  const rows = Object.entries(reasons).map(([reason, count]) => [
    String(count),
    reason,
    REASONS[reason as Reason],
  ]);
  return table(
    [{ title: "rejected", align: "right" }, { title: "reason" }, { title: "the commit" }],
    rows,
    terminal,
  );
}

function mixTable(
  { candidates, history, tasks }: NonNullable<MineResult["mix"]>,
  terminal: Terminal,
): string {
  const rows = (["size", "type", "package"] as const).flatMap((trait) => {
    const values = Object.keys({ ...history[trait], ...tasks[trait] }).sort(
      (a, b) => (history[trait][b] ?? 0) - (history[trait][a] ?? 0),
    );
    if (values.length < 2) return [];
    return values
      .slice(0, 8)
      .map((value, at) => [
        at === 0 ? trait : "",
        value,
        percent(tasks[trait][value] ?? 0, 0),
        percent(history[trait][value] ?? 0, 0),
      ]);
  });
  const titles = ["mix", "", "tasks", `history (${counted(candidates, "candidate")})`];
  return rows.length > 0 ? plainTable(titles, rows, terminal, 2) : "";
}

function conclusion({ tasks, rejected, validated, stoppedBy, supply }: MineResult): string {
  if (tasks.length + rejected.length === 0)
    return "No commit in this search has the makings of a task. Widen it, run `mergerate init` for another language, name unusual tests with `testPaths` in mergerate.yaml, or try --review-only.";
  const untested = tasks.filter((task) => task.untested).length;
  return [
    `${counted(tasks.length, "task")}, ${rejected.length} rejected${validated === 0 ? ", with nothing new to validate" : ""}.`,
    untested > 0
      ? `People grade ${untested} of the tasks in \`mergerate review\`, since the tests pass with the fix's new code alone.`
      : "",
    supply?.untried === 0 ? "Every candidate in this history has been tried." : "",
    supply?.untried ? `The history has ${counted(supply.untried, "more candidate")}.` : "",
    stoppedBy === "limit" && supply?.untried !== 0 ? "A higher --limit finds more." : "",
    stoppedBy === "environment"
      ? "Mining stopped after a long run of commits whose tests do not run here; --since DATE goes on past it."
      : "",
    rejected.length > MOST_REJECTIONS_LISTED
      ? "`mergerate tasks --rejected` lists the rejected commits."
      : "",
    tasks.length > 0 && tasks.length < FEW_TASKS
      ? "So few tasks can show only a very large gap between agents."
      : "",
    tasks.length > 0 ? "Next: `mergerate run --agent NAME...`." : "",
  ]
    .filter(Boolean)
    .join(" ");
}
